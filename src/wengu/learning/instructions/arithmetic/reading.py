"""From all the corrections to one list of rules, and the right answer if it was stated."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from wengu.learning.instructions.arithmetic.choices import by_name
from wengu.learning.instructions.arithmetic.roles import in_the_given_unit, with_roles
from wengu.learning.instructions.arithmetic.rules import Rule, read_rules
from wengu.learning.instructions.arithmetic.terms import Term
from wengu.memory.figures import cues
from wengu.memory.figures.clauses import Clause, Figure, clauses_of, read_clause
from wengu.memory.figures.rates import read_rate
from wengu.memory.figures.units import MONEY, Keys, keys_of

_SIGNS_OF_A_RULE = (
    *(cues.FEE, cues.LEAST, cues.MOST, cues.ADD, cues.MULTIPLY, cues.DIVIDE),
    r"\brate|率|价是|价应|off\b|(?:minus|subtract|减|扣)[^#]{0,3}#|# \w+ (?:long|wide)\b",
)
_SLIP = r"^(?:sorry )?i meant #$|^说错了?是? ?#$"
_ORDER = re.compile(r"(.+?)\b(before|after)\b(.+)|(.*?)([之以]?[前后])(?:再|才)?(.+)")


@dataclass(slots=True)
class Explanation:
    rules: list[Rule] = field(default_factory=list)
    answer: Decimal | None = None


def read_explanation(request: str, given: Sequence[Term], corrections: Sequence[str]) -> Explanation:
    explanation = Explanation()
    for correction in corrections:
        clauses, denied = _without_denials(clauses_of(correction))
        if any(clause.says(_SLIP) for clause in clauses):
            denied |= {rule.figure.value for rule in explanation.rules[-1:] if rule.figure}
        said = []
        for before, clause, after in zip([None, *clauses], clauses, [*clauses[1:], None], strict=False):
            is_operand = _is_left_out(before, clause) or _is_worked_on(clause, after)
            if (answer := _answer(clause, given)) and not is_operand:
                explanation.answer = answer.value
            else:
                said += read_rules(clause)
        said = [in_the_given_unit(rule, [*explanation.rules, *said], given) for rule in said]
        rules = by_name(with_roles(list(_connected(said)), explanation.rules, given, request), given, request)
        explanation.rules = _reordered(_merged(explanation.rules, rules, denied), clauses)
    return explanation


def _without_denials(clauses: Sequence[Clause]) -> tuple[list[Clause], set[Decimal]]:
    kept, denied = [], set()
    for clause in clauses:
        found = clause.says(cues.DENIED)
        if found and (figure := clause.figure_after(found.start())):
            denied.add(figure.value)
            cut = re.split(r"(?i)\bnot\b|n't|instead of|rather than|而?不是|不按|而非", clause.text)[0]
            kept.append(read_clause(cut))
        elif clause.figures or not clause.says(r"^(?:\w+ )?(?:don't|do not|never)\b|^(?:不要|别|不用)"):
            kept.append(clause)
    return kept, denied


def _is_left_out(before: Clause | None, clause: Clause) -> bool:
    """The 35 of "you left out the cleaning, that's 35" is no answer."""
    names_a_fee = before and not before.figures and any(map(before.says, (cues.ADD, cues.SUBTRACT, cues.FEE)))
    return bool(names_a_fee and clause.says(cues.THAT_IS))


def _is_worked_on(clause: Clause, after: Clause | None) -> bool:
    """Nor is the 48 of "it's 48 minus the stock"."""
    goes_on = after and after.says(r"^(?:minus|less|times|plus|divided|with$|and then|[乘减除]|再?加)")
    return bool(goes_on and clause.says(r"^(?:(?:it|that)(?:'s| is)|就?是) ?#"))


def _answer(clause: Clause, given: Sequence[Term]) -> Figure | None:
    """Also the end of a worked example, as in "so 3 cases are 72"."""
    if not clause.figures or clause.figures[-1].form != "plain" or read_rate(clause):
        return None
    *earlier, last = clause.figures
    if earlier:
        is_example = {figure.value for figure in earlier} <= {Decimal(term.text) for term in given}
        return (
            last
            if is_example and clause.says(r"(?:\b(?:is|are|be|makes?|comes? to)|[是=共]|等于) ?#[^#]*$")
            else None
        )
    is_rule = any(clause.says(cue) for cue in _SIGNS_OF_A_RULE)
    return last if clause.says(cues.ANSWER) and not is_rule else None


def _connected(rules: Sequence[Rule]) -> Iterator[Rule]:
    """Give each threshold to the rule that it governs, and each elliptical clause its verb."""
    condition: Rule | None = None
    last: Rule | None = None
    edge = ""
    for index, rule in enumerate(rules):
        if rule.kind == "condition":
            condition = rule
            if index == len(rules) - 1 and last:  # "10% off, if it is over 200"
                yield replace(last, condition=rule)
            continue
        if rule.kind == "bare" and last:
            rule = _completed(rule, last, is_banded=bool(edge or condition))
        if condition:
            rule, edge = _governed(rule, condition, edge, last)
        elif edge and (
            rule.kind == "rate" or (rule.clause.says(cues.BEYOND) and rule.kind in ("multiply", "bare"))
        ):
            subject = rule.subject | (last.subject if last else frozenset())
            rule, edge = replace(rule, kind="rate", subject=subject, band=(edge, "")), ""
        elif rule.kind == "add" and rule.clause.says("起步") and rule.figure:
            rule = replace(rule, kind="base")
        condition, last = None, rule
        if not (index + 2 == len(rules) and rules[-1].kind == "condition"):
            yield rule


def _completed(rule: Rule, last: Rule, *, is_banded: bool) -> Rule:
    """A bare figure is of the same kind as the one before it: "20 a box, and 15 after that"."""
    if not (last.figure and rule.figure and last.figure.form == rule.figure.form):
        return rule
    if last.kind == "rate" and is_banded and not (rule.rate or last.rate):
        return replace(rule, kind="rate")
    if last.kind == "rate" and rule.rate is None and last.rate:
        per = last.rate.per if is_banded or not last.subject & rule.subject else ()
        rule = replace(rule, rate=replace(last.rate, amount=rule.figure, per=per))
        return replace(rule, kind="rate") if is_banded else rule
    is_another_bound = last.kind in ("least", "most") and rule.clause.says(r"\bat #")
    return replace(rule, kind=last.kind) if last.figure.form == "percent" or is_another_bound else rule


def _governed(rule: Rule, condition: Rule, edge: str, last: Rule | None) -> tuple[Rule, str]:
    """A rate with a threshold holds for a band of the quantity; anything else, when the threshold is met."""
    is_share = rule.kind in ("multiply", "bare") and rule.figure is not None and rule.figure.form == "percent"
    subject = rule.subject | condition.unit | (last.subject if last and edge else frozenset())
    is_whole = not edge and any(each.clause.says(cues.FOR_THE_WHOLE) for each in (rule, condition))
    if condition.how == "first" and rule.clause.says(cues.THE_REST) and (is_share or rule.kind == "rate"):
        return replace(rule, kind="rate", subject=subject, band=(condition.operand, "")), ""
    if condition.how in ("first", "next", "<=") and not (is_whole and condition.how == "<="):
        end = f"({edge} + {condition.operand})" if edge and condition.how == "next" else condition.operand
        if rule.kind == "rate" or is_share or (rule.kind == "bare" and rule.clause.says(r"\bat #")):
            return replace(rule, kind="rate", subject=subject, band=(edge, end)), end
        if rule.kind in ("bare", "add", "base"):
            return replace(rule, kind="base", subject=subject, band=(edge, end)), end
    is_overtime = (
        rule.kind == "multiply"
        and last is not None
        and last.kind == "rate"
        and rule.clause.says(r"倍|times|time|x\b")
    )
    if is_overtime and last and last.rate:
        rule = replace(rule, kind="rate", operand=f"{last.operand} * {rule.operand}", rate=last.rate)
    is_part = is_share and (
        edge or (condition.clause.says(r"部分|\b(?:anything|everything|on|of|part|portion|excess)\b"))
    )
    is_marginal = bool(edge) if condition.how == ">=" else not is_whole
    is_marginal &= not (condition.clause.says("及以上") and not condition.clause.says(cues.BEYOND))
    if condition.how.startswith(">") and (is_part or (rule.kind == "rate" and is_marginal)):
        return replace(rule, kind="rate", subject=subject, band=(condition.operand, "")), ""
    return replace(rule, condition=condition), edge


def _merged(earlier: Sequence[Rule], later: Sequence[Rule], denied: set[Decimal]) -> list[Rule]:
    """A later rule takes the place of the one that it restates or amends."""
    rules, added = list(earlier), []
    restates_all = all(any(_amends(new, old) for new in later) for old in earlier)
    for new in later:
        wrong = [old for old in rules if old.figure and old.figure.value in denied]
        old = next((old for old in rules if _amends(new, old)), wrong[0] if wrong else None)
        if old is None:
            added.append(new)
            continue
        keeps_role = new.kind == "bare" and new.rate is None
        amended = replace(old, figure=new.figure, operand=new.operand) if keeps_role else new
        rules[rules.index(old) : rules.index(old) + 1] = [] if restates_all and not keeps_role else [amended]
        added += [amended] if restates_all and not keeps_role else []
    rules = [rule for rule in rules if not (rule.figure and rule.figure.value in denied)]
    # A rounding that was asked for earlier still comes last.
    ending = [rules.pop()] if rules and rules[-1].kind == "round" and rules[-1].how == "round" else []
    return [*rules, *added, *ending]


def _amends(new: Rule, old: Rule) -> bool:
    if (
        new.figure
        and old.figure
        and (new.figure.value, new.figure.form) == (old.figure.value, old.figure.form)
    ):
        return True
    if new.kind == old.kind == "rate" and new.rate and old.rate:
        return new.band == old.band and _names(new) <= _names(old) and new.rate.per == old.rate.per
    if new.kind == old.kind and new.kind in ("round", "least", "most", "free"):
        return new.unit == old.unit
    if not (new.operand or old.operand):
        return (new.kind, new.object) == (old.kind, old.object)
    return new.kind in (old.kind, "bare") and bool(_names(new)) and _names(new) == _names(old)


def _names(rule: Rule) -> Keys:
    return rule.subject - {MONEY} - keys_of("wrong actually sorry rate 对错")


def _reordered(rules: list[Rule], clauses: Sequence[Clause]) -> list[Rule]:
    """ "The discount comes before the shipping", and 运费不打折."""
    for clause in clauses:
        if found := re.search(
            r"(.+?)不(?:参与|参加)?(打折|[计收含算]税)|no (tax|vat|discount) on (.+)"
            r"|(.+?) (?:is not|isn't) (taxed|discounted)",
            clause.shape,
        ):
            first, second = found[2] or found[3] or found[6], found[1] or found[4] or found[5]
        elif found := _ORDER.fullmatch(clause.shape):
            first, link, second = (group for group in found.groups() if group is not None)
            first, second = (second, first) if link == "after" or link.endswith("前") else (first, second)
        else:
            continue
        early, late = (_meant(words, rules) for words in (first, second))
        if early and late and rules.index(early) > rules.index(late):
            rules.remove(late)
            rules.insert(rules.index(early) + 1, late)
    return rules


def _meant(words: str, rules: Sequence[Rule]) -> Rule | None:
    is_discount = re.search("discount|折", words)
    found = [
        rule
        for rule in rules
        if keys_of(words) & rule.subject
        or (is_discount and (rule.kind == "lower" or (rule.figure and rule.figure.form == "discount")))
    ]
    return found[0] if len(found) == 1 else None
