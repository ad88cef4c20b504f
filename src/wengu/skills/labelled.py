"""The values of a text that reads like a form, with one "label: value" on each line, or is a JSON object."""

import json

from wengu.core.language import HAN
from wengu.core.patterns import Pattern
from wengu.skills.words import content_words

MAX_LINES = 200
LABEL = r"[^\W\d_][^\[\]{}\n:：=]{0,39}"

_LONGEST_NOTE = 1000
_CAPTIONED = Pattern(
    r"(?:\b(?P<before>[A-Za-z]{2,30}) #?)?"
    r"(?<![A-Za-z\d.,:/-])(?P<number>\d{1,12}(?:\.\d+)?)(?![\d:/-]|[.,]\d)"
    rf"(?=(?P<unit>[{HAN}])| (?P<after>[a-z]{{2,30}})\b|)"
)
_LABEL = Pattern(LABEL)
_LINE = Pattern(rf"[\s*#>-]*({LABEL})[:：=](?!//)[ \t*]*(\S.{{0,199}})")


def labelled_values(text: str) -> dict[str, str]:
    """By label, in lower case. A label that comes twice names no one value, and is left out."""
    lines = (_LINE.fullmatch(line.rstrip()) for line in text.splitlines()[:MAX_LINES])
    pairs = [(line[1].rstrip(" \t*").casefold(), line[2]) for line in lines if line]
    pairs = _members(text) or pairs
    labels = [label for label, _ in pairs]
    return {label: value for label, value in pairs if labels.count(label) == 1}


def captioned_numbers(text: str) -> dict[str, str]:
    """Those of a short note, by the word that follows each, as in "23 boxes", or else leads to it."""
    pairs = []
    for found in _CAPTIONED.finditer(text) if len(text) <= _LONGEST_NOTE else ():
        words = [word.casefold() for word in (found["unit"], found["after"], found["before"]) if word]
        pairs += [(word, found["number"]) for word in words if content_words(word)][:1]
    words = [word for word, _ in pairs]
    return {word: number for word, number in pairs if words.count(word) == 1}


def _members(text: str) -> list[tuple[str, str]]:
    try:
        found = json.loads(text, parse_float=str, parse_int=str) if text.lstrip().startswith("{") else {}
    except (ValueError, RecursionError):
        return []
    named = ((key.casefold(), value) for key, value in found.items() if _LABEL.fullmatch(key))
    return [(label, value) for label, value in named if value and isinstance(value, str)][:MAX_LINES]
