"""Writing one operation in the calculator's notation."""

import re
from collections.abc import Sequence
from decimal import Decimal

from wengu.learning.instructions.arithmetic.rules import Rule, read_rules
from wengu.learning.instructions.arithmetic.terms import Term, divisor, factor, named, product, value_of
from wengu.memory.figures import cues
from wengu.memory.figures.clauses import clauses_of
from wengu.memory.figures.units import MONEY


def applied(rule: Rule, text: str, operand: str, test: str = "") -> str:
    """With a `test`, the operation counts only where that holds."""
    step = product([operand, test]) if test else operand
    step = f"({step})" if step.endswith("%") and rule.kind in ("add", "subtract") else step
    match rule.kind:
        case "add":
            return f"{text} + {step}"
        case "subtract":
            return f"{text} - {factor(step)}"
        case "raise" | "lower":
            return f"{factor(text)} * (1 {'+' if rule.kind == 'raise' else '-'} {step})"
        case "multiply" | "divide":
            step = f"{divisor(operand)} ^ {test}" if test else operand
            return product([text, step]) if rule.kind == "multiply" else f"{factor(text)} / {divisor(step)}"
        case "least" | "most":
            return f"{'max' if rule.kind == 'least' else 'min'}({text}, {operand})"
        case "shortfall":
            return f"max({operand} - {factor(text)}, 0)"
        case "free":
            return f"max({text} - {operand}, 0)"
    return _rounded(rule.how, text, operand)


def test_of(condition: Rule, measure: str) -> str:
    return f"({measure} {'<=' if condition.how == 'first' else condition.how} {condition.operand})"


def measure_of(condition: Rule, given: Sequence[Term], total: Term | None = None) -> str:
    """What a threshold is compared with. Where no word tells, its size does."""
    counts = [term for term in given if not term.is_money]
    term = named(condition.unit, given) or named(condition.subject, given)
    term = term or (counts[0] if condition.unit and counts else None)
    if term or not total or not counts:
        return (term or (given[0] if len(given) == 1 else total) or given[0]).text
    if condition.figure and MONEY in condition.figure.unit:
        return total.text
    return nearest(condition.operand, counts[0].text, total.text)


def nearest(limit: str, *texts: str) -> str:
    """The one whose value is most like it in size."""
    sizes = {text: abs(value_of(text) or Decimal(1)).ln() for text in (limit, *texts)}
    return min(texts, key=lambda text: abs(sizes[text] - sizes[limit]))


def with_bounded_share(rule: Rule, bound: Rule, text: str) -> str | None:
    """For "15% off, at most 50", if the bound is on the share and not on what is left."""
    share = product([text, rule.operand])
    is_on_it = bound.clause.says(cues.SUBTRACT) or (rule.kind, bound.kind) == ("lower", "most")
    if not (is_on_it or nearest(bound.operand, share, applied(rule, text, rule.operand)) == share):
        return None
    return f"{text} {'+' if rule.kind == 'raise' else '-'} {applied(bound, share, bound.operand)}"


def rounded_as_told(text: str, corrections: Sequence[str], ways: Sequence[str]) -> str:
    """With the last rounding that was asked for, if that is in one of these ways and the text has none."""
    rules = (rule for said in corrections for clause in clauses_of(said) for rule in read_rules(clause))
    told = [rule for rule in rules if rule.kind == "round"]
    is_due = told and told[-1].how in ways and not re.search("round|ceil|floor", text)
    return applied(told[-1], text, told[-1].operand) if is_due else text


def _rounded(how: str, text: str, step: str) -> str:
    if step.endswith(" places"):
        places = int(float(step.split()[0]))
        if how == "round":
            return f"round({text}, {places})"
        step = f"0.{'1':0>{places}}" if places else ""
    return f"{how}({factor(text)} / {step}) * {step}" if step else f"{how}({text})"
