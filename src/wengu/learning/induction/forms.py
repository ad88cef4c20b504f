"""The other ways in which a layout may write a value: in capitals, padded, as an amount."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from wengu.core.language import HAN
from wengu.learning.induction.tracing import Source
from wengu.skills.template import Slot, UnfitValueError
from wengu.skills.values import Kind

Way = tuple[str | None, str | None]
"""A slot's part and format."""

_CASES = ("", "upper", "lower", "capital", "title")
_SHAPES = ("", "slug", "snake", "joined", "first", "last")


def forms_of(slot: Slot, kind: Kind, text: str) -> list[Source]:
    """The value itself and each form that looks different, under the likeliest slot that gives it."""
    forms: dict[str, Source] = {}
    for part, form in _ways(kind, text):
        written = Slot("value", part or None, form).value({"value": text})
        whole = Slot(slot.name, ".".join(filter(None, [slot.part, part])) or None, form)
        if written == text or len(written) > 1:
            forms.setdefault(written, Source(whole, kind, written))
    return list(forms.values())


def pieces_of(name: str, kind: Kind, text: str, request: str) -> Iterator[Source]:
    """The 36 of ticket-36.txt, or the Ana of hours-Ana.csv. A word that the request also says is no value."""
    if kind not in ("path", "word", "email"):
        return
    stem = "stem." * (kind == "path")
    whole = Slot(name, stem.rstrip(".")).value({name: text})
    ways: list[Way] = [(f"{stem}digits", form) for form in (None, "03", "04", "05")]
    ways += [(f"{stem}{end}{case}", None) for end in ("tail", "head") for case in ("", ".upper", ".capital")]
    if kind == "path" and re.fullmatch(f"[{HAN}]+", whole):  # a name, and then what kind of file it is
        ways += [("stem", f".-{size}") for size in (2, 3, 4) if 2 <= len(whole) - size <= 3]
    others = request.replace(text, " ").casefold()
    for piece in written_as(ways, name, "word", text):
        is_telling = piece.text.isdigit() or (len(piece.text) > 1 and piece.text.casefold() not in others)
        if is_telling and piece.text.casefold() != whole.casefold():
            yield piece


def written_as(ways: Iterable[Way], name: str, kind: Kind, text: str) -> Iterator[Source]:
    """In those of the ways that suit the value."""
    for way in ways:
        with suppress(UnfitValueError):
            yield Source(Slot(name, *way), kind, Slot(name, *way).value({name: text}))


def _ways(kind: Kind, text: str) -> Iterator[tuple[str, str | None]]:
    if kind == "number":
        yield from (("", form) for form in _number_formats(text))
    elif kind == "path":
        yield from ((part, None) for part in ("", "name", "stem", "stem.upper", "stem.capital", "name.upper"))
    else:
        shapes = _SHAPES if kind in ("word", "text") and len(text.split()) <= 4 else ("",)
        yield from ((f"{shape}.{case}".strip("."), None) for shape in shapes for case in _CASES)
        if kind == "word" and text.isascii() and text[:1].isalpha():  # 18:30 has no initials
            yield from (("initials.upper", None), ("upper", ".3"), ("upper", ".4"))


def _number_formats(text: str) -> Iterator[str | None]:
    if re.fullmatch(r"-?\d+\.\d\d", text):
        yield ".2f"
    yield from (None, ",", ".2f", ",.2f", ".1f")
    if text.isdigit():
        yield from (f"0{width}" for width in range(len(text) + 1, 10))
