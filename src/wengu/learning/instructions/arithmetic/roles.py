"""What a rule is for, where only the request's quantities or the neighbouring rules can tell."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from wengu.learning.instructions.arithmetic.rules import Kind, Rule
from wengu.learning.instructions.arithmetic.terms import Term, named, value_of
from wengu.memory.figures import cues
from wengu.memory.figures.units import OCCASIONS, SIZES, Keys, keys_of

_SOUGHT = re.compile(r"how many (\w+)|(?:几|多少)[个辆只台]?(\w{1,2})")
_TIME = frozenset(["minute", "hour", "day"])
_PERIODS = frozenset(["week", "month", "year"])


def with_roles(
    rules: Sequence[Rule], earlier: Sequence[Rule], given: Sequence[Term], request: str
) -> list[Rule]:
    """`rules` are those of one message, and `earlier` those of the messages before it."""
    counted = frozenset().union(*(term.unit or term.label for term in given))
    sought = keys_of(" ".join(a or b for a, b in _SOUGHT.findall(request.lower()))) - counted
    sought |= _TIME - counted if re.search(r"(?i)how long|多久|多长时间", request) else frozenset()
    found: list[Rule] = []
    for rule in (_as_first_said(rule, [*earlier, *rules]) for rule in rules):
        last = found[-1] if found else None
        prices = [other for other in (*earlier, *rules) if other.is_price and other.operand != rule.operand]
        if prices and _is_charged_once(rule, counted):
            found.append(replace(rule, kind="add", rate=None))
        elif _is_capacity(rule, sought, counted):
            found.append(replace(rule, kind="divide", rate=None))
        elif rule.kind == "round" and any(
            rule.operand == o.operand for o in (*earlier, *rules) if o.is_price
        ):
            found.append(replace(rule, operand="", figure=None))  # "fewer than 12 need one too"
        elif _is_a_minimum(rule) and not any(rule.operand in _stated(other) for other in prices):
            found.append(replace(rule, kind="least", how=""))
        elif last and (joined := _joined(last, rule, given)):
            found[-1:] = joined
        else:
            found.append(rule)
    return _without_repeats(found)


def in_the_given_unit(rule: Rule, others: Sequence[Rule], given: Sequence[Term]) -> Rule:
    """ "Less 45 minutes" for hours, and "never fewer than 25" for what is priced by the head."""
    if not rule.figure or rule.kind not in ("least", "most", "free", "add", "subtract", "round", "condition"):
        return rule
    units = frozenset().union(*(term.unit for term in given))
    made = frozenset().union(*(other.unit for other in others if other.rate))
    if rule.clause.says(r"\bfewer\b") and len(given) == 1 and not (rule.unit or made):
        return replace(rule, figure=replace(rule.figure, unit=units))
    for (small, large), size in SIZES.items():
        for own, theirs, sign in ((small, large, "/"), (large, small, "*")):
            if own in rule.unit - units - made and theirs in units and rule.operand == rule.figure.text:
                figure = replace(rule.figure, unit=frozenset([theirs]))
                operand = f"({rule.operand} {sign} {size})"
                return replace(rule, figure=figure, operand=operand, subject=rule.subject | figure.unit)
    return rule


def _as_first_said(rule: Rule, others: Sequence[Rule]) -> Rule:
    """After "15% off", "times 0.85" says the same again."""
    if rule.kind not in ("multiply", "bare") or not rule.figure or rule.figure.form != "plain":
        return rule
    for other in others:
        if other.figure and other.figure.form != "plain" and (share := value_of(other.operand)):
            factors: dict[Decimal, Kind] = {1 + share: "raise", 1 - share: "lower", share: other.kind}
            if kind := factors.get(rule.figure.value):
                return replace(other, kind="multiply" if kind == "bare" else kind)
    return rule


def _is_charged_once(rule: Rule, counted: Keys) -> bool:
    """ "6 per trip" is a fee when it is miles that are counted."""
    per = rule.per if rule.is_price else frozenset()
    if not per or per & counted or any(rule.band):
        return False
    is_periodic = per & _PERIODS and not counted & {"day", *_PERIODS}
    return bool(per & OCCASIONS or is_periodic or rule.clause.says(r"\b(?:flat|fixed)\b|固定"))


def _stated(rule: Rule) -> list[str]:
    return [figure.text for figure in rule.figures]


def _is_a_minimum(rule: Rule) -> bool:
    """不足10人按10人算 is one, unless the price is for lots of that size, or they are lots of time."""
    is_a_lot = "minute" in rule.unit or not rule.figure or rule.figure.value <= 1
    return rule.kind == "round" and not is_a_lot and bool(rule.clause.says("不[足满到够] ?#.{0,5}按"))


def _is_capacity(rule: Rule, sought: Keys, counted: Keys) -> bool:
    """ "Our coaches seat 53" divides, when the request asks how many coaches."""
    is_about_them = rule.subject & sought and not (rule.unit & sought or rule.per & counted)
    holds = rule.clause.says(cues.HOLDS) or (rule.per & sought and not rule.unit)
    return bool(rule.is_price and is_about_them and holds and len(rule.figures) == 1)


def _joined(last: Rule, rule: Rule, given: Sequence[Term]) -> list[Rule] | None:
    """Two rules that were cut from one phrase."""
    if last.kind in ("add", "subtract") and not (last.operand or last.how) and rule.rate:
        cue = cues.ADD if last.kind == "add" else cues.SUBTRACT
        if rule.clause.says(cue) and (len(given) == 1 or not named(last.object, given)):
            return [rule]  # 还得扣筐皮，每筐扣3斤
    if rule.kind == "subtract" and not rule.operand and last.operand:
        return _with_subtraction(last, rule, given)
    if last.kind == "subtract" and not (last.operand or last.how) and rule.clause.says(cues.THAT_IS):
        return [replace(rule, kind="subtract")]  # "take off the petrol, that's 4"
    is_a_cost = rule.clause.says(r"^(?:and )?(?:then )?(?:another|(?:i|we) pay)\b|^and #") and not rule.rate
    if last.kind in ("lower", "subtract") and rule.kind in ("bare", "add") and rule.figure and is_a_cost:
        return [last, replace(rule, kind="subtract" if rule.figure.form == "plain" else "lower")]
    if rule.kind == "multiply" and not rule.figure and rule.operand and last.is_price and last.rate:
        term = named(rule.subject, given)
        if term and term is not named(last.subject, given):  # "14 an adult, and half that for kids"
            rate = replace(last.rate, per=(term.unit or term.label,))
            return [last, replace(rule, kind="rate", rate=rate, operand=f"{last.operand} * {rule.operand}")]
    return None


def _with_subtraction(last: Rule, rule: Rule, given: Sequence[Term]) -> list[Rule] | None:
    if last.is_price and rule.clause.says(r"\b(?:that|it|those|them)(?: off)?$|[扣减去]掉$"):
        clause = replace(last.clause, shape=f"{last.clause.shape} off")  # "a crate is 2 kg, take that off"
        return [replace(last, kind=last.kind if last.rate else "subtract", clause=clause)]
    first, second = named(last.subject, given), named(rule.object, given)
    first = named(rule.subject, given) or first
    if last.kind == "rate" and first and second and first is not second and first.unit == second.unit:
        return [replace(rule, subject=first.label), last]  # "0.25 a unit for end minus start"
    if last.kind == "shortfall" or (last.kind == "bare" and not last.rate):
        return [replace(last, kind="shortfall")]  # "48 minus the stock"
    return None


def _without_repeats(rules: Sequence[Rule]) -> list[Rule]:
    """People sum up what they have just said, and mean it once."""
    kept: list[Rule] = []
    for rule in rules:
        twin = next((other for other in kept if _repeats(rule, other)), None)
        if twin is None:
            kept.append(rule)
        elif rule.kind == "bare":
            continue
        elif twin.kind in ("add", "subtract"):  # a summary has the fee in its right place
            kept.append(kept.pop(kept.index(twin)))
        elif twin.kind == "bare":
            kept[kept.index(twin)] = rule
    return kept


def _repeats(rule: Rule, other: Rule) -> bool:
    if not (rule.figure and other.figure) or (rule.operand, rule.band) != (other.operand, other.band):
        return False
    if rule.rate and other.rate and rule.rate.per != other.rate.per:
        return False
    is_further = rule.kind == "add" and rule.clause.says(cues.ANOTHER)
    is_share = rule.figure.form == "percent" and rule.kind in ("bare", "multiply")
    is_weight = is_share and rule.clause is not other.clause
    kinds = {rule.kind, other.kind}
    return (len(kinds) == 1 or "bare" in kinds or kinds == {"rate", "multiply"}) and not (
        is_further or is_weight
    )
