"""Applying a rate to the quantities that its units name."""

from collections.abc import Sequence

from wengu.learning.instructions.arithmetic.rules import Rule
from wengu.learning.instructions.arithmetic.terms import Term, divisor, factor, named, product
from wengu.memory.figures.rates import CHARGE
from wengu.memory.figures.units import MEASURES, MONEY, SIZES, Keys

_WHOLE_BATCHES = r"每满|\b(?:full|whole) #"


def priced(rule: Rule, free: Sequence[Term], spent: Sequence[Term]) -> tuple[Term, list[Term]] | None:
    """The result, and the terms that went into it. A `spent` term may serve a second rate."""
    per = rule.rate.per if rule.rate else ()
    size = rule.rate.size.text if rule.rate and rule.rate.size else ""
    unit = rule.unit - CHARGE
    used = _counted(rule, per, free) or _counted(rule, per, spent)
    used = used or (list(spent[-1:]) if rule.band[0] and not per else [])  # the next band of the same
    if len(used) < len(per):  # the other unit of "per person per night" may have served already
        used = _counted(rule, per, [*free, *spent]) or used
    held = _held(rule, per, free)
    if held and (not used or (used == [held] and not _has(held, per))):
        text = f"{factor(held.text)} / {divisor(rule.operand)}" + (f" * {size}" if size else "")
        text = f"floor({text})" if rule.clause.says(_WHOLE_BATCHES) and not size else text
        return Term(text, per[0] if per else frozenset(), is_worked=True), [held]
    texts = [term.text for term in used]
    is_priced = per and (used or _in_another_size(per, free))
    if not is_priced and (converted := _in_another_size([unit], free)):
        text = f"{converted[0]} / {divisor(rule.operand)}" + (f" * {size}" if size else "")
        return Term(text, per[0] if per else frozenset(), is_worked=True), [converted[1]]
    if not used and (converted := _in_another_size(per, free)):
        texts, used = [converted[0]], [converted[1]]
    if not used:
        used = _unnamed(per, free)
        texts = [term.text for term in used]
    if not used:
        return None
    texts[0] = _within(texts[0], *rule.band) + (f" / {size}" if size else "")
    if size and rule.clause.says(_WHOLE_BATCHES):
        texts[0] = f"floor({texts[0]})"
    return Term(product([*texts, rule.operand]), unit or frozenset([MONEY]), is_worked=True), used


def _held(rule: Rule, per: Sequence[Keys], free: Sequence[Term]) -> Term | None:
    """The quantity that the rate's own amount counts, and so divides: 150 bottles, at 24 bottles a case."""
    has_size = rule.rate is not None and rule.rate.size is not None
    counts = [term for term in free if term.unit - {MONEY} or not has_size]
    # The "grams" of "how many grams is 9 scoops" is what is sought, and not what the 9 counts.
    if held := named(rule.unit - CHARGE, [t for t in counts if not t.unit - {MONEY} or t.unit & rule.unit]):
        return held
    if has_size or not (per and rule.figure and len(free) == 1):
        return None
    is_spent = MONEY in rule.figure.unit and free[0].is_money and not free[0].is_worked
    return free[0] if is_spent or rule.clause.says(r"(?:\b(?:every|each|per)(?: full)?|每满?) ?#") else None


def _has(term: Term, per: Sequence[Keys]) -> bool:
    return any(unit & term.unit for unit in per)


def _counted(rule: Rule, per: Sequence[Keys], terms: Sequence[Term]) -> list[Term]:
    """Among terms of one unit, the clause's other words decide: "overtime is 30 an hour"."""
    found: list[Term] = []
    for unit in per:
        alike = [term for term in terms if unit & (term.unit | term.label) and term not in found]
        found += [term] if (term := named(rule.subject | unit, alike) or named(unit, alike)) else alike[:1]
    if not found and (term := named(rule.subject - rule.unit, terms)):
        return [term] if not (term.unit & MEASURES and any(unit & MEASURES for unit in per)) else []
    return found


def _in_another_size(per: Sequence[Keys], terms: Sequence[Term]) -> tuple[str, Term] | None:
    for (small, large), size in SIZES.items():
        for term in terms:
            if small in term.unit and any(large in unit for unit in per):
                return f"{factor(term.text)} / {size}", term
            if large in term.unit and any(small in unit for unit in per):
                return f"{factor(term.text)} * {size}", term
    return None


def _unnamed(per: Sequence[Keys], terms: Sequence[Term]) -> list[Term]:
    """People change nouns, from "guests" to "a head", but not from miles to hours."""
    fitting = [
        term
        for term in terms
        if not (term.unit & MEASURES and per and all(unit & MEASURES for unit in per))
        and not (term.is_worked and term.is_money and per)
    ]
    for narrower in (
        [term for term in fitting if not term.is_worked],
        [term for term in fitting if not term.is_worked and not term.is_money],
        [term for term in fitting if not term.is_worked and not term.is_money and not term.unit & MEASURES],
    ):
        fitting = narrower or fitting
    return fitting[:1]


def _within(text: str, low: str, high: str) -> str:
    text = f"min({text}, {high})" if high else text
    return f"max({text} - {low}, 0)" if low else text
