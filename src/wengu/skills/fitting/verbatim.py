"""A request in the very words of a confirmed wording. This needs no dictionary and no model."""

import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import cast

from wengu.core.language import HAN
from wengu.core.patterns import Pattern
from wengu.skills.dates import DATE_PHRASE
from wengu.skills.fitting.fit import Fit, Verdict
from wengu.skills.fitting.mentions import LIST_SEPARATOR, NAME, is_file
from wengu.skills.recipe import Parameter
from wengu.skills.template import Slot, parse
from wengu.skills.values import PATH_IN_ANY_SCRIPT, PATTERNS, QUOTED, Kind, canonical, find_values

_WORD = rf"(?-i:{NAME}(?: {NAME}){{1,3}})|[^\W_{HAN}](?:[^\W{HAN}]|['-])*|[{HAN}]{{1,8}}?"
_SLOT_PATTERNS: dict[Kind, str] = PATTERNS | {
    "path": f"{PATTERNS['path']}|{PATH_IN_ANY_SCRIPT}",
    "date": DATE_PHRASE,
    "word": _WORD,
    "text": ".+?",
}
_MAX_UNTIMED_TEXTS = 2
_MAX_SECONDS = 1.0
_POLITE_START = r"(?:(?:please|now|can you|could you|请|麻烦|帮我|再)[\s,，]*)*?"
_POLITE_END = r"[\s,，]*(?:please|thanks|谢谢|吧|呢)?[\s.?!。？！]*"
_SEPARATOR = r"[\s,，:：、]"
# Unquoted free text can swallow a second instruction, and a bare word can stand for something else.
_DOUBTFUL_VALUE = Pattern(
    r"\b(?:then|but|except|unless|if|not|don't|and also)\b|然后|但是|除了|如果|不要|[并别]"
    r"|^(?:it|that|this|them|me|(?-i:us)|all|every\w*|nobody|none|[它他她我你]们?|[这那].*|.*(?:所有|全部).*)$",
    re.IGNORECASE,
)
# Chinese has no spaces, so a word or a second file can run into a file's name.
_DOUBTFUL_PATH = Pattern(rf"^(?:一下|文件|这个|所有|全部)|\.[A-Za-z]+[{HAN}]")
_CONTINUES = Pattern(
    r"(?:to|for|about|of|in|into|from|with|telling|asking|who|what|which|why|how)\b|[给到向谁]|关于",
    re.IGNORECASE,
)
_DOUBTS = {"word": _DOUBTFUL_VALUE, "text": _DOUBTFUL_VALUE, "path": _DOUBTFUL_PATH}


def is_doubtful(kind: Kind, spelled: str) -> bool:
    return kind in _DOUBTS and bool(_DOUBTS[kind].search(spelled))


def is_unlike(parameter: Parameter, spelled: str) -> bool:
    """Free text takes in anything, such as the rest of another task: "Post | a.txt to the wiki"."""
    if parameter.type != "text" or not parameter.example:
        return False
    return bool(_traits(spelled) - _traits(parameter.example))


def _traits(text: str) -> set[str]:
    kinds = {value.kind for value in find_values(text) if value.kind in ("path", "url", "email")}
    return {*kinds, *(["continues"] if _CONTINUES.match(text) else [])}


def fit_verbatim(
    wording: str, parameters: Mapping[str, Parameter], request: str, workspace: Path | None
) -> Fit | None:
    pieces, words = _parsed(wording)
    folded = request.casefold()
    if not all(word in folded for word in words):  # spares compiling a pattern for every skill
        return None
    pattern = "".join(_pattern_of(piece, parameters) for piece in pieces)
    texts = sum(isinstance(piece, Slot) and parameters[piece.name].type == "text" for piece in pieces)
    fullmatch = re.fullmatch if texts <= _MAX_UNTIMED_TEXTS else _timed_fullmatch
    found = fullmatch(_POLITE_START + pattern + _POLITE_END, request.strip(), re.IGNORECASE)
    if found is None:
        return None
    values, is_sure = {}, True
    names = [piece.name for piece in pieces if isinstance(piece, Slot)]
    for at, (name, spelled) in enumerate(zip(names, found.groups(), strict=True), 1):
        kind = parameters[name].type
        items = _items(spelled) if parameters[name].many else [spelled.strip()]
        if kind == "number" and not all(re.fullmatch(PATTERNS[kind], item) for item in items):
            return None
        if kind == "path" and any(_runs_into_a_file(item, workspace) for item in items):
            return None
        values[name] = "\n".join(canonical(kind, item) for item in items)
        bare = [item for item in items if not re.fullmatch(QUOTED, item)]
        is_sure &= all(not is_doubtful(kind, item) or is_file(workspace, item) for item in bare)
        is_set_off = found.string[: found.start(at)].rstrip().endswith((":", "："))
        is_sure &= is_set_off or not any(is_unlike(parameters[name], item) for item in bare)
    return Fit(values, Verdict.CONFIRMED) if is_sure else Fit(values, Verdict.UNSURE, wording=folded.strip())


def _timed_fullmatch(pattern: str, request: str, flags: int) -> re.Match[str] | None:
    """Each free text multiplies the ways to cut a request, and `re` would try them all for hours."""
    import regex

    try:
        return cast(re.Match[str] | None, regex.fullmatch(pattern, request, flags, timeout=_MAX_SECONDS))
    except TimeoutError:
        return None


def _runs_into_a_file(name: str, workspace: Path | None) -> bool:
    """In 实验记录a.txt the Chinese is a word of the request, if only a.txt exists."""
    rest = re.sub(f"^[{HAN}]+", "", name)
    return is_file(workspace, rest) and not is_file(workspace, name)


@lru_cache(maxsize=8192)
def _parsed(wording: str) -> tuple[list[str | Slot], list[str]]:
    pieces = parse(wording.strip().rstrip(".?!。？！"))
    fixed = " ".join(piece for piece in pieces if isinstance(piece, str))
    return pieces, re.split(f"{_SEPARATOR}+", fixed.casefold())


def _pattern_of(piece: str | Slot, parameters: Mapping[str, Parameter]) -> str:
    if isinstance(piece, str):
        return "(?:{})".format(f"{_SEPARATOR}*+".join(map(re.escape, re.split(f"{_SEPARATOR}+", piece))))
    parameter = parameters[piece.name]
    item = f"(?:{QUOTED}|{_SLOT_PATTERNS[parameter.type]})"
    if parameter.many and parameter.type != "text":
        # Atomic, since Chinese items and their separators can be cut in countless ways.
        return f"({item}(?:(?>{LIST_SEPARATOR}{item}(?={LIST_SEPARATOR})))*(?:{LIST_SEPARATOR}{item})?)"
    return f"({item})"


def _items(spelled: str) -> list[str]:
    item = rf"\s*({QUOTED}|(?:\d,\d{{3}}(?!\d)|.)+?)(?:{LIST_SEPARATOR}|$)"
    return re.findall(item, spelled)
