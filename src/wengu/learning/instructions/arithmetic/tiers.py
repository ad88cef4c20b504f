"""Prices by size: "3.10 under 500 g, else 5.40", and "1.85 each, but 1.40 from 100 copies up"."""

from collections.abc import Sequence
from dataclasses import replace

from wengu.learning.instructions.arithmetic.operations import measure_of, test_of
from wengu.learning.instructions.arithmetic.rules import Rule
from wengu.learning.instructions.arithmetic.terms import Term, factor, value_of


def flat_tiers(given: Sequence[Term], rules: Sequence[Rule]) -> str | None:
    """Where one of the prices is the whole result."""
    tiers = [*map(_with_its_test, rules)]
    is_flat = all(r.kind in ("bare", "base") and r.rate is None and "%" not in r.operand for r in tiers)
    return _chosen(tiers, given) if is_flat and len(given) == 1 else None


def with_one_rate(given: Sequence[Term], rules: Sequence[Rule]) -> Sequence[Rule]:
    """A rate with a test takes the place of its like, for the whole quantity."""
    tested = next((rule for rule in rules if rule.condition and _sort(rule)), None)
    alike = [rule for rule in rules if tested and _sort(rule) == _sort(tested) and _is_alike(rule, tested)]
    worded = [rule for rule in alike if rule.kind != "bare" or not rule.is_price]
    # A bare figure is the usual price only if no rate is, since it may be a fee.
    alike = [r for r in alike if r in worded or r.condition or all(each.condition for each in worded)]
    text = _chosen([*map(_with_its_test, alike)], given) if worded else None
    if text is None:
        return rules
    one = replace(worded[0], operand=f"({text})", condition=None, band=("", ""))
    return [one if rule is alike[0] else rule for rule in rules if rule is alike[0] or rule not in alike]


def _sort(rule: Rule) -> str:
    """That of a rule which another may replace, and else nothing."""
    if rule.figure is None or (rule.kind, rule.figure.form) in (("add", "plain"), ("subtract", "plain")):
        return "reduction" if rule.kind == "subtract" and rule.condition else ""
    if rule.figure.form == "plain":
        return "price" if rule.is_price else ""
    return rule.kind if rule.condition or rule.kind in ("multiply", "bare") else ""


def _is_alike(rule: Rule, other: Rule) -> bool:
    return not (rule.per and other.per) or rule.per == other.per


def _with_its_test(rule: Rule) -> Rule:
    """Among tiers, "up to 100" is a test and not a band."""
    test = Rule("condition", rule.clause, operand=rule.band[1], subject=rule.subject, how="<=")
    return replace(rule, condition=test) if rule.band[1] else rule


def _chosen(tiers: Sequence[Rule], given: Sequence[Term]) -> str | None:
    """The narrowest test comes first. The price with no test is for the rest, if the tests leave any."""
    tested = [(rule.operand, rule.condition) for rule in tiers if rule.condition]
    if not 1 < len(tiers) <= len(tested) + 1:
        return None
    tested.sort(key=lambda tier: (value_of(tier[1].operand) or 0) * (-1 if ">" in tier[1].how else 1))
    text = next((rule.operand for rule in tiers if not rule.condition), "")
    if not text and all(">" in condition.how for _, condition in tested) and not tiers[0].is_price:
        text = "1" if tiers[0].kind == "multiply" and "%" not in tiers[0].operand else "0"
    text = text or tested.pop()[0]
    for price, condition in reversed(tested):
        test = test_of(condition, measure_of(condition, given))
        text = f"{price} * {test} + {factor(text)} * (1 - {test})"
    return text
