"""Text with `{{name}}`, `{{name.part}}` and `{{date:%Y}}` in it. `{{"{{"}}` stands for two real braces."""

import re
from collections.abc import Callable, Collection, Mapping
from datetime import date
from decimal import ROUND_HALF_UP, Decimal, InvalidOperation
from functools import reduce
from pathlib import PurePosixPath

from wengu.core.errors import WenguError
from wengu.core.frozen import frozen
from wengu.core.patterns import Pattern
from wengu.skills.dates import span_of
from wengu.skills.labelled import LABEL, captioned_numbers, labelled_values
from wengu.skills.times import CLOCK_FORMAT, MOVE, as_a_time, minutes_of, moved
from wengu.skills.values import find_values

MAX_FILLED_CHARACTERS = 20_000_000

_BRACES = '{{"{{"}}'
_PLACEHOLDER = Pattern(
    re.escape(_BRACES) + r"|\{\{ *(\w+)" + rf"(?:\[({LABEL})\])?" + r"(?:\.(\w+(?:\.\w+){0,3}))?"
    r"(?::([^{}%\n]{0,20}%[^{}\n]{1,60}?|0\d|,?\.\df|,|\.-?\d))? *\}\}"
)


class UnfitValueError(WenguError):
    """A value cannot go where the recipe wants it."""


def _only_number(text: str) -> str:
    numbers = [value.text for value in find_values(text) if value.kind == "number"]
    if len(numbers) != 1:
        raise UnfitValueError(f"expected one number in {text[:80]!r}")
    return numbers[0]


def _only_digits(text: str) -> str:
    runs: list[str] = re.findall(r"\d+", text)
    if len(runs) != 1:
        raise UnfitValueError(f"expected one run of digits in {text[:80]!r}")
    return runs[0]


def _under(label: str, text: str) -> str:
    value = (captioned_numbers(text) | labelled_values(text)).get(label.casefold())
    if value is None:
        raise UnfitValueError(f"expected one line that starts with {label + ':'!r}")
    return value


def _only_value(text: str) -> str:
    values = list(labelled_values(text).values())
    if len(values) != 1:
        raise UnfitValueError(f"expected one `label: value` line in {text[:80]!r}")
    return values[0]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+(?:'[^\W_]+)*", text) or [text]


PARTS: dict[str, Callable[[str], str]] = {
    "name": lambda path: PurePosixPath(path).name,
    "stem": lambda path: PurePosixPath(path).stem,
    "number": _only_number,
    "value": _only_value,
    "digits": _only_digits,
    "head": lambda text: re.split("[-_@]", text)[0],
    "tail": lambda text: re.split("[-_@]", text)[-1],
    "upper": str.upper,
    "lower": str.lower,
    "title": lambda text: " ".join(word.capitalize() for word in text.split(" ")),
    "capital": lambda text: text[:1].upper() + text[1:],
    "slug": lambda text: "-".join(_words(text)),
    "snake": lambda text: "_".join(_words(text)),
    "joined": lambda text: "".join(_words(text)),
    "initials": lambda text: "".join(word[:1] for word in _words(text)),
    "login": lambda text: text[:1] + _words(text)[-1],
    "last2": lambda text: "".join(_words(text))[-2:],
    "last4": lambda text: "".join(_words(text))[-4:],
    "clock": lambda text: as_a_time(str(minutes_of(text)), "%H:%M"),
    "serial": lambda text: str(_day(text, []).toordinal()),
    "minutes": lambda text: str(minutes_of(text)),
    "first": lambda text: (text.split() or [""])[0],
    "last": lambda text: (text.split() or [""])[-1],
}
DATE_PARTS = ("start", "end", "date")


def _day(resolved: str, parts: list[str]) -> date:
    try:
        start, end = span_of(date.fromordinal(int(resolved)).isoformat() if "date" in parts else resolved)
        return reduce(moved, filter(MOVE.fullmatch, parts), end if "end" in parts else start)
    except (ValueError, OverflowError) as error:
        raise UnfitValueError(f"{resolved[:80]!r} is not a date") from error


def _formatted(day: date, form: str) -> str:
    """One directive at a time, since not every system has `%-d` or takes Chinese in a format."""

    def write(found: re.Match[str]) -> str:
        text = day.strftime(f"%{found[2]}")
        return {"-": text.lstrip("0"), "^": text.upper()}.get(found[1], text)

    return re.sub(r"%([-^]?)([aAbBdGjmuVyY%])", write, form)


def _sized(text: str, form: str) -> str:
    """`04` pads with zeros, `.3` keeps three characters, `.-2` drops two; `,` and `.2f` write an amount."""
    if form.startswith("0"):
        return text.zfill(int(form))
    if form[-1].isdigit():
        return text[: int(form[1:])]
    try:
        number = Decimal(text)
        if form.endswith("f"):
            number = number.quantize(Decimal(10) ** -int(form[-2]), ROUND_HALF_UP)
    except InvalidOperation as error:
        raise UnfitValueError(f"{text[:80]!r} is not a number") from error
    return format(number, form)


@frozen
class Slot:
    name: str
    part: str | None = None
    """One part, or several with dots between, which apply in turn."""
    format: str | None = None
    """How a number is written, or a date, as for `strftime`. A span gives its first day."""
    label: str | None = None
    """Only the value on the line with this label is meant, as in `{{step1[total]}}`."""

    @property
    def parts(self) -> list[str]:
        return self.part.split(".") if self.part else []

    @property
    def moves_a_date(self) -> bool:
        """As `.plus21` and `.plus1months.day25` do."""
        return bool(self.part) and all(map(MOVE.fullmatch, self.parts))

    def __str__(self) -> str:
        part = f".{self.part}" if self.part else ""
        label = f"[{self.label}]" if self.label else ""
        return "{{" + self.name + label + part + (f":{self.format}" if self.format else "") + "}}"

    def value(self, values: Mapping[str, str]) -> str:
        text = _under(self.label, values[self.name]) if self.label else values[self.name]
        form = self.format or ""
        is_a_time = CLOCK_FORMAT.search(form)
        if ("%" in form and not is_a_time) or self.part in DATE_PARTS or self.moves_a_date:
            return _formatted(_day(text, self.parts), form or "%Y-%m-%d")
        try:
            for part in self.parts:
                text = PARTS[part](text)
            return as_a_time(text, form) if is_a_time else _sized(text, form) if form else text
        except ValueError as error:
            raise UnfitValueError(str(error)) from error


def parse(template: str) -> list[str | Slot]:
    pieces: list[str | Slot] = []
    position = 0
    for found in _PLACEHOLDER.finditer(template):
        name, label, part, form = found.groups()
        pieces += [template[position : found.start()], Slot(name, part, form, label) if name else "{{"]
        position = found.end()
    return [piece for piece in (*pieces, template[position:]) if piece]


def slots(template: str) -> list[Slot]:
    return [piece for piece in parse(template) if isinstance(piece, Slot)]


def fixed_text(template: str) -> str:
    return " ".join(piece for piece in parse(template) if isinstance(piece, str))


def build(text: str, replacements: Mapping[tuple[int, int], Slot]) -> str:
    """Turn text into a template, with a slot in place of each (start, end) span."""
    pieces, position = [], 0
    for (start, end), slot in sorted(replacements.items(), key=lambda item: item[0]):
        pieces += [text[position:start].replace("{{", _BRACES), str(slot)]
        position = end
    return "".join(pieces) + text[position:].replace("{{", _BRACES)


def spread(template: str, values: Mapping[str, str], lists: Collection[str]) -> tuple[str, dict[str, str]]:
    """The template and its values, with a slot for each item in place of a list's, and spaces between."""
    items = {name: values[name].split("\n") for name in lists}

    def each(found: re.Match[str]) -> str:
        name, _, part, form = found.groups()
        count = len(items.get(name, ()))
        return " ".join(str(Slot(f"{name}__{n}", part, form)) for n in range(count)) or found[0]

    named = {f"{name}__{n}": item for name in items for n, item in enumerate(items[name])}
    return _PLACEHOLDER.sub(each, template), {**values, **named}


Quote = Callable[[str, str], str]
"""Takes a value and the text before it, and returns the value as it must be written there."""


def fill(template: str, values: Mapping[str, str], quote: Quote | None = None) -> str:
    text = ""
    for piece in parse(template):
        if isinstance(piece, Slot):
            text += quote(piece.value(values), text) if quote else piece.value(values)
        else:
            text += piece
        if len(text) > MAX_FILLED_CHARACTERS:
            raise UnfitValueError(f"a filled template has at most {MAX_FILLED_CHARACTERS:,} characters")
    return text


def unfill(template: str, text: str) -> dict[str, str]:
    """What stands in each slot's place, if the text was made from the template."""
    pieces, found, position = parse(template.strip()), {}, 0
    text = text.strip()
    for piece, following in zip(pieces, [*pieces, None][1:], strict=True):
        if isinstance(piece, str):
            if not text.startswith(piece, position):
                return {}
            position += len(piece)
            continue
        find = text.rfind if following is pieces[-1] else text.find
        end = (
            find(following, position) if isinstance(following, str) else position if following else len(text)
        )
        if end < 0:
            return {}
        found[piece.name], position = text[position:end], end
    return found
