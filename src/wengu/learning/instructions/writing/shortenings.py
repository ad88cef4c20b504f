"""The ways in which a code cuts a value short: "KES" for Kestrel, "14:00" for 2pm."""

import re
from collections.abc import Iterator
from itertools import product

from wengu.core.language import HAN
from wengu.core.numbers import NUMBER, plain_number
from wengu.learning.induction.forms import Way, written_as
from wengu.learning.induction.tracing import Source
from wengu.skills.values import Kind

_CASES = ("upper", "lower")
_OF_A_WORD = (("upper", ".3"), ("lower", ".3"), ("capital", ".3"), ("upper", ".2"))
_OF_A_FULL_NAME = (
    ("last.upper", ".3"),
    ("initials.lower", None),
    *((f"login.{case}", None) for case in _CASES),
)
_OF_A_TIME = (("clock", None), ("clock.joined", None))
_INITIAL = tuple((case, ".1") for case in _CASES)
_OF_ANY_WORD = tuple(f"{word}{case}" for word in ("", "last.") for case in (*_CASES, "capital"))
_LETTERS = re.compile(rf"(?i)({NUMBER}) ?(?:letters|characters|个字母)")
_LONG_NUMBER = 7


def as_a_word(text: str) -> str:
    """A pattern for it. Codes run words together, so capitals may show its edges: "FitSpring", "HIANNA"."""
    if re.fullmatch("[A-Z]{4,}", text):
        return text
    if re.fullmatch("[A-Z][a-z]{2,}", text):
        return rf"{text}(?![a-z])"
    if re.fullmatch("[A-Z]", text):
        return rf"(?<![A-Z]){text}(?![A-Za-z])"
    return rf"(?<![A-Za-z]){re.escape(text)}(?![A-Za-z])"


def shortenings(name: str, kind: Kind, text: str, said: str) -> Iterator[Source]:
    """One letter may match by chance, so it counts only if the corrections speak of an initial."""
    ways: list[Way] = [*_OF_A_TIME] if kind == "word" else []
    if re.fullmatch(f"[{HAN}]{{2,3}}", text) and re.search("姓(?!名)|[首头一]个?字", said):
        ways.append((None, ".1"))
    if re.fullmatch(r"[A-Za-z]{3}[A-Za-z ]+", text):
        ways += _OF_A_WORD + (_OF_A_FULL_NAME if " " in text else ())
        sizes = [f".{plain_number(count)}" for count in _LETTERS.findall(said)]
        ways += product(_OF_ANY_WORD, (size for size in sizes if len(size) == 2))
        ways += _INITIAL if re.search(r"(?i)\binitial\b|first letter|首字母", said) else ()
    if kind != "path" and sum(map(str.isdigit, text)) >= _LONG_NUMBER:
        ways.append(("last4", None))
    if kind == "number" and re.fullmatch(r"(?:19|20)\d\d", text):
        ways.append(("last2", None))
    return written_as(ways, name, kind, text)
