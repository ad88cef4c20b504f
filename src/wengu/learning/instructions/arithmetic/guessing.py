"""Other ways to take an explanation, for when its plain reading misses the answer that was stated."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise, permutations

from wengu.learning.instructions.arithmetic.operations import applied
from wengu.learning.instructions.arithmetic.rules import Kind, Rule
from wengu.learning.instructions.arithmetic.search import MAX_NUMBERS, find_expression
from wengu.learning.instructions.arithmetic.terms import Term, spelled, value_of

_MAX_PAIRED = 3
_FOR_A_NUMBER: dict[Kind, tuple[Kind, ...]] = {
    "bare": ("divide", "add", "free"),
    "rate": ("divide", "add"),
    "add": ("subtract", "multiply"),
    "multiply": ("divide",),
    "subtract": ("add",),
}
_FOR_A_SHARE: tuple[Kind, ...] = ("multiply", "raise", "lower")


def misreadings(
    given: Sequence[Term], rules: Sequence[Rule]
) -> Iterator[tuple[Sequence[Term], Sequence[Rule]]]:
    """Each changes one thing: a verb, how two quantities go together, the order, or what counts at all."""
    yield from ((given, others) for others in _with_another_verb(rules))
    for rate, bound in pairwise(rules):  # a cap may be on the charge before it alone
        if rate.per and bound.kind in ("least", "most"):
            yield given, [replace(bound, subject=rate.per) if rule is bound else rule for rule in rules]
    yield from ((terms, rules) for terms in _paired(given) if rules)
    yield from ((given, order) for order in _reordered(rules))
    for term in given if len(given) > 1 and rules else ():
        yield [other for other in given if other is not term], rules
    for rule in rules if len(rules) > 2 else ():  # a later figure may have taken it in
        yield given, [other for other in rules if other is not rule]


def by_numbers_alone(given: Sequence[Term], rules: Sequence[Rule], answer: Decimal) -> Iterator[str]:
    figures = [spelled(figure) for rule in rules for figure in rule.figures]
    asked = [term.text for term in given]
    constants = [text for text in dict.fromkeys(figures) if text not in asked]
    rounding = next((applied(r, "#", r.operand) for r in rules if r.kind == "round" and not r.figure), "")
    # One figure may have been said in passing, but it is never the request's only one.
    numbers = [*asked, *constants]
    fewer = [numbers[:n] + numbers[n + 1 :] for n in range(0 if len(asked) > 1 else 1, len(numbers))]
    fewer = [] if rounding else fewer  # too much would round to the answer
    for choices in ([numbers], fewer) if len(numbers) <= MAX_NUMBERS else ():
        found = [text for each in choices if (text := find_expression(each, answer, rounding))]
        if len(found) == 1:
            yield found[0]


def _with_another_verb(rules: Sequence[Rule]) -> Iterator[list[Rule]]:
    for rule in (rule for rule in rules if rule.figure and not any(rule.band)):
        kinds = _FOR_A_SHARE if rule.operand.endswith("%") else _FOR_A_NUMBER.get(rule.kind, ())
        for kind in (kind for kind in kinds if kind != rule.kind):
            yield [replace(rule, kind=kind, rate=None) if other is rule else other for other in rules]


def _paired(given: Sequence[Term]) -> Iterator[list[Term]]:
    """Two quantities as one: a difference of readings, or a bill for each head."""
    for first, second in permutations(given, 2) if len(given) <= _MAX_PAIRED else ():
        rest = [term for term in given if term is not first and term is not second]
        for sign in "-/+" if (value_of(first.text) or 0) > (value_of(second.text) or 0) else "/":
            yield [first.becomes(f"{first.text} {sign} {second.text}"), *rest]


def _reordered(rules: Sequence[Rule]) -> Iterator[list[Rule]]:
    """With one rule moved. Not a bound, since an example that does not reach it would agree with any."""
    for old, new in permutations(range(len(rules)), 2):
        low, high = sorted((old, new))
        if new != old - 1 and all(rule.kind not in ("least", "most") for rule in rules[low : high + 1]):
            order = list(rules)
            order.insert(new, order.pop(old))
            yield order
