"""The values that a request can carry, and how each kind is recognised."""

import re
from decimal import Decimal
from typing import Literal, cast

from wengu.core.frozen import frozen
from wengu.core.language import HAN
from wengu.core.numbers import NUMBER, plain_number
from wengu.core.patterns import Pattern

Kind = Literal["number", "path", "date", "url", "email", "word", "text"]

_QUOTE_PAIRS = list(zip("\"'`“‘「『《", "\"'`”’」』》", strict=True))
QUOTED = "(?:{})".format(
    "|".join(rf"(?<![A-Za-z\d]){a}[^{b}\n]{{1,1000}}{b}(?![A-Za-z\d])" for a, b in _QUOTE_PAIRS)
)

_NAME = r"[A-Za-z\d_.~@+-]"
EXTENSION = r"\.[A-Za-z][A-Za-z\d]{0,7}(?![A-Za-z\d_/]|\.[A-Za-z\d])"
_PATH = (
    rf"(?<!{_NAME})(?:[A-Za-z]:\\)?(?:{_NAME}|[/\\]){{0,255}}[A-Za-z\d_]{EXTENSION}"
    rf"|(?<!{_NAME})(?=[\d/.~]*[A-Za-z])(?:{_NAME}{{0,255}}/)+(?:{_NAME}{{0,255}}[A-Za-z\d_])?"
)
# Chinese has no spaces, so this also takes in the words before the name; callers trim them.
_HAN_PATH = rf"(?:[{HAN}/\\]|{_NAME}){{0,255}}[{HAN}]{EXTENSION}"
PATH_IN_ANY_SCRIPT = rf"[\w.~@+/\\-]{{1,255}}{EXTENSION}"
"""Only for a place whose neighbouring words are known."""

PATTERNS: dict[Kind, str] = {
    "url": r"https?://[!-~]*[A-Za-z\d/=]",
    "email": r"[A-Za-z\d_.+-]{1,64}@[A-Za-z\d-]+(?:\.[A-Za-z\d-]+)+",
    "date": r"(?<!\d)\d{4}[-/](?:0?[1-9]|1[0-2])(?:[-/]\d{1,2})?(?!\d)",
    "path": f"(?:{_PATH}|{_HAN_PATH})",
    "number": NUMBER,
}
_LITERAL = Pattern(
    "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in {"text": QUOTED, **PATTERNS}.items())
)


@frozen
class Value:
    """A value, and where it stands in its text."""

    kind: Kind
    text: str
    start: int
    end: int


def find_values(text: str) -> list[Value]:
    """The values that their form gives away: numbers, paths, dates, addresses and quotations."""
    values = []
    for found in _LITERAL.finditer(text):
        kind, spelled = cast(Kind, found.lastgroup), found[0]
        if kind == "text":
            spelled = spelled[1:-1]
            kind = _kind_of_quotation(spelled)
        values.append(Value(kind, canonical(kind, spelled), found.start(), found.end()))
    return values


def canonical(kind: Kind, spelled: str) -> str:
    """The value as a tool should get it."""
    if re.fullmatch(QUOTED, spelled):
        spelled = spelled[1:-1]
    return plain_number(spelled) if kind == "number" else spelled


def find_numbers(text: str) -> list[Value]:
    return [Value("number", plain_number(m[0]), m.start(), m.end()) for m in re.finditer(NUMBER, text)]


def same_number(a: str, b: str) -> bool:
    return Decimal(a) == Decimal(b)


def _kind_of_quotation(text: str) -> Kind:
    if text.isalpha():
        return "text"
    kinds = (kind for kind, pattern in PATTERNS.items() if re.fullmatch(pattern, text))
    return next(kinds, "path" if re.search(EXTENSION + "$", text) else "text")
