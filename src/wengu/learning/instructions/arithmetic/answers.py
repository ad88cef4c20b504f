"""Figures in an explanation that are results, and so no part of the method."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import permutations

from wengu.learning.instructions.arithmetic.rules import Rule, read_rules
from wengu.learning.instructions.arithmetic.terms import agrees
from wengu.memory.figures import cues
from wengu.memory.figures.clauses import clauses_of

_AMOUNT = r"[$£€¥]?(?<![\d.])(?<!\d:)(?P<figure>\d{1,12}(?:,\d{3})*(?:\.\d{1,12})?)(?![\d%]|[.:]\d)"
_LEADS_TO_A_RESULT = (
    r"(?:\b(?:is|are|be|been|makes?|making|gives?|giving|equals?|so|gets?|total(?: of)?|expected|want|say"
    r"|comes? to|owe \w+|(?:which|that|it) is)|['’]s|=|→|等于|得到?|[就该]?是|为|一?共|合计|所以)[ :：]*"
)
_RESULT = re.compile(rf"(?:{_LEADS_TO_A_RESULT}|^(?:no|nope|wrong|不对)\W+){_AMOUNT}", re.IGNORECASE)
_NO_RESULT_BEFORE = re.compile(r" ?(?:(?:an?|per|each|for each|times|x)\b|[/*×乘每]|[元块]?[一每/])")


def possible_answers(corrections: Sequence[str]) -> Iterator[tuple[Decimal, list[str]]]:
    """Each figure that may be the answer, the latest first, and the corrections without any results."""
    steps = {value for text in corrections for value in _worked_steps(text)}
    said = [_value(found) for text in corrections for found in _results(text)]
    for answer in dict.fromkeys(reversed(said)):
        yield answer, [_without({answer, *steps}, text) for text in corrections]


def lone_figure(messages: Sequence[str]) -> list[Decimal]:
    """The one new number of a later correction, if nothing there makes it a part of the method."""
    *earlier, last = messages
    if re.search(cues.A_SHARE, " ".join(earlier).lower()):
        last = last.replace("%", " ")
    known = {_value(found) for text in earlier for found in re.finditer(_AMOUNT, text)}
    new = {_value(found) for found in re.finditer(_AMOUNT, last)} - known
    rules = [rule for clause in clauses_of(last) for rule in read_rules(clause) if rule.figure]
    is_bare = all(_is_no_method(rule) for rule in rules if rule.figure and rule.figure.value in new)
    return list(new) if len(earlier) > 1 and len(new) == 1 and is_bare else []


def _is_no_method(rule: Rule) -> bool:
    return rule.kind == "bare" or bool(
        rule.kind == "rate" and rule.clause.says(r"^(?:so [^#]*)?# each$|^每人")
    )


def _results(text: str) -> list[re.Match[str]]:
    return [found for found in _RESULT.finditer(text) if not _NO_RESULT_BEFORE.match(text, found.end())]


def _worked_steps(text: str) -> Iterator[Decimal]:
    """The 110 of "5 hours at 22 is 110, plus 35"."""
    for found in _results(text):
        before = [_value(each) for each in re.finditer(_AMOUNT, text[: found.start()])][-2:]
        values = (value for a, b in permutations(before, 2) if b for value in (a * b, a / b, a + b, a - b))
        if 1 not in before and any(agrees(value, _value(found)) for value in values):
            yield _value(found)


def _without(values: set[Decimal], text: str) -> str:
    pattern = rf"(?:{_LEADS_TO_A_RESULT})?{_AMOUNT}:?"
    return re.sub(pattern, lambda m: "," if _value(m) in values else m[0], text, flags=re.IGNORECASE)


def _value(found: re.Match[str]) -> Decimal:
    return Decimal(found["figure"].replace(",", ""))
