"""Carrying out the rules on the request's quantities."""

from collections.abc import Sequence
from dataclasses import replace

from wengu.learning.instructions.arithmetic.operations import applied, measure_of, test_of, with_bounded_share
from wengu.learning.instructions.arithmetic.pricing import priced
from wengu.learning.instructions.arithmetic.rules import Rule, opposite
from wengu.learning.instructions.arithmetic.terms import Term, factor, named, product, value_of
from wengu.learning.instructions.plan import UnclearError
from wengu.memory.figures import cues
from wengu.memory.figures.rates import read_rate
from wengu.memory.figures.units import MONEY

_ON_A_QUANTITY = ("least", "most", "free", "round", "add", "subtract")
_ON_THE_PRICE = ("add", "subtract", "least", "most", "base")
_SIDES = frozenset(["metre", "cm", "foot", "inch"])


class Working:
    """`terms` are the parts of the result so far: worked ones add up, and mere counts multiply."""

    def __init__(self, given: Sequence[Term], rules: Sequence[Rule]) -> None:
        self._given = list(given)
        self._terms = list(given)
        self._spent: list[Term] = []
        self._charges: list[tuple[Rule, str]] = []
        """Each rate so far, and what it came to."""
        self._rules = _in_working_order(_with_fees(rules, given))
        self._has_weights = sum(r.kind in ("bare", "multiply") and r.operand.endswith("%") for r in rules) > 1

    def result(self) -> str:
        self._find_divisor()
        self._adjust_quantities()
        while self._rules:
            self._follow(self._rules.pop(0))
        return self._total().text

    def _find_divisor(self) -> None:
        """With two quantities, "split it evenly" and "as a percentage" need not name them."""
        divisions = [rule for rule in self._rules if rule.kind == "divide"]
        if len(self._terms) != 2:
            return
        if not divisions and [rule.how for rule in self._rules if rule.kind != "round"] == ["percentage"]:
            part, whole = sorted(self._terms, key=lambda term: value_of(term.text) or 0)
            self._terms = [part.becomes(f"{part.text} / {whole.text}")]
        elif divisions and not (rule := divisions[0]).operand and not named(rule.object, self._terms):
            shared = named(rule.subject, self._terms) or max(self._terms, key=lambda term: term.is_money)
            self._spent += [term for term in self._terms if term is not shared]
            self._rules[self._rules.index(rule)] = replace(rule, operand=self._spent[-1].text)
            self._terms = [shared]

    def _adjust_quantities(self) -> None:
        """ "A minimum of 2 hours" is about the hours, wherever it is said."""
        for rule in list(self._rules):
            words = rule.subject if rule.kind == "round" else rule.unit
            term = named(words, [replace(t, label=frozenset()) for t in self._terms if not t.is_money])
            target = next(
                (t for t in self._terms if term and t.text == term.text and t.unit == term.unit), None
            )
            if target and rule.operand + rule.how and rule.kind in _ON_A_QUANTITY and self._awaits_rate(rule):
                self._rules.remove(rule)
                self._swap([target], target.becomes(applied(rule, target.text, rule.operand)))

    def _awaits_rate(self, rule: Rule) -> bool:
        """It waits its turn behind an operation that was said first, such as adding waste."""
        earlier = self._rules[: self._rules.index(rule)]
        is_priced = any(other.kind in ("rate", "bare") for other in self._rules)
        return is_priced and not any(
            other.kind in ("raise", "lower", "multiply", "divide") or other.operand.endswith("%")
            for other in earlier
        )

    def _follow(self, rule: Rule) -> None:
        if rule.kind == "bare":
            rule = self._interpreted(rule)
        if rule.kind == "rate":
            self._price(rule)
        elif rule.kind == "base":
            self._terms.append(Term(rule.operand, frozenset([MONEY]), is_worked=True))
        elif rule.how in ("sum", "difference"):
            self._combine(rule)
        elif not (rule.kind in ("least", "most") and self._bound_one_charge(rule)):
            self._operate(rule)

    def _bound_one_charge(self, bound: Rule) -> bool:
        """ "The km charge is capped at 90" and "never more than 20 off" are not about the total."""
        for rate, text in self._charges:
            is_taken_off = rate.clause.says(cues.SUBTRACT) and bound.clause.says(cues.SUBTRACT)
            is_named = len(self._charges) > 1 and rate.per & (bound.subject - bound.unit) and not bound.rate
            term = next((term for term in self._terms if text in term.text), None)
            if term and (is_taken_off or is_named):
                self._swap([term], term.becomes(term.text.replace(text, applied(bound, text, bound.operand))))
                return True
        return False

    def _combine(self, rule: Rule) -> None:
        """ "Add the width and the height", and "the difference between the readings"."""
        terms = [term for term in self._terms if not term.is_worked]
        if rule.how == "difference":
            terms.sort(key=lambda term: -(value_of(term.text) or 0))
        if len(terms) > 1:
            sign = " + " if rule.how == "sum" else " - "
            self._swap(terms, terms[0].becomes(sign.join(factor(term.text) for term in terms)))

    def _interpreted(self, rule: Rule) -> Rule:
        """A number with no verb is a rate while there is something to price, and a fee after that."""
        if rule.figure and rule.figure.form == "percent":
            return replace(rule, kind="multiply")
        unworked = [term for term in self._terms if not term.is_worked]
        is_a_rate = read_rate(rule.clause) is not None
        if any(rule.unit & term.unit for term in self._terms if term.is_worked) and not is_a_rate:
            return replace(rule, kind="add")  # more of what the result counts
        if named(rule.subject, unworked if rule.rate is None else self._terms) or (
            unworked and len(unworked) == len(self._terms)
        ):
            return replace(rule, kind="rate")
        if rule.subject - {MONEY} or rule.clause.says(r"^(?:that|it|which)\b"):
            return replace(rule, kind="add", rate=None)
        raise UnclearError

    def _price(self, rule: Rule) -> None:
        found = priced(rule, self._terms, self._spent)
        if found is None:
            return  # a price list may name things that this request has none of
        term, used = found
        if (outer := used[0].within) and all(each.text != outer for each in used):
            term = term.becomes(product([outer, term.text]))
            used += [each for each in self._terms if each.text == outer]
        if rule.band[0] and not rule.band[1]:
            self._stop_open_rate(used[0], rule.band[0])
        if rule.condition:
            term = term.becomes(
                product([term.text, test_of(rule.condition, measure_of(rule.condition, self._given))])
            )
        rest = [other for other in self._terms if other not in used]
        if rule.clause.says(cues.ADD) and (base := named(rule.unit, rest)) and not base.is_worked:
            self._swap([base], replace(base, is_worked=True))  # "add 4 minutes a head" to the minutes
        self._charges.append((rule, term.text))
        if rule.clause.says(cues.SUBTRACT) and (rest or used[0].is_money):
            total = self._total(keeping=used)
            self._swap([total, *used], total.becomes(f"{total.text} - {factor(term.text)}"))
            return
        self._spent += [each for each in used if each not in self._spent]
        self._swap(used, term)
        self._adjust_quantities()
        self._finish_quantity(term)

    def _stop_open_rate(self, quantity: Term, edge: str) -> None:
        """In "20 an hour, and 30 beyond 40", the first rate ends where the second begins."""
        start = f"{quantity.text} * "
        for term in self._terms:
            if term.is_worked and term.text.startswith(start):
                self._swap(
                    [term], term.becomes(f"min({quantity.text}, {edge}) * {term.text.removeprefix(start)}")
                )

    def _finish_quantity(self, term: Term) -> None:
        """A rounding that ends the explanation is for the boxes, not for their price."""
        last = self._rules[-1] if self._rules else None
        if (
            last
            and last.kind == "round"
            and not term.is_money
            and term in self._terms
            and (last.subject & term.unit or (last.how == "ceil" and not last.clause.says(r"\bround|取整")))
            and self._awaits_rate(last)
        ):
            self._swap([term], term.becomes(applied(self._rules.pop(), term.text, last.operand)))

    def _operate(self, rule: Rule) -> None:
        operand = rule.operand
        if not operand and rule.kind != "round":
            other = named(rule.object, self._terms) or named(rule.object, self._spent)
            is_counted = rule.kind == "multiply" and other in self._spent  # "3 a post, times the posts"
            if other is None or is_counted or (len(self._terms) == 1 and other in self._terms):
                return
            self._terms = [term for term in self._terms if term is not other]
            self._spent.append(other)
            operand = other.text
        unworked = [term for term in self._terms if not term.is_worked]
        target = named(rule.subject, unworked) if len(self._terms) > 1 and rule.kind != "round" else None
        is_weight = self._has_weights and target is not None
        if target is None or (rule.kind in _ON_THE_PRICE and rule.operand and not rule.unit & target.unit):
            target = self._total()
        test = (
            test_of(rule.condition, measure_of(rule.condition, self._given, target)) if rule.condition else ""
        )
        text = self._bounded_share(rule, target) or applied(rule, target.text, operand, test)
        is_price = rule.kind == "multiply" and rule.figure is not None and rule.figure.form == "plain"
        is_last = len(self._terms) == 1 and bool(rule.operand)
        is_worked = target.is_worked or is_price or is_weight or is_last
        self._swap([target], replace(target, text=text, is_worked=is_worked))

    def _bounded_share(self, rule: Rule, target: Term) -> str | None:
        is_bounded = self._rules and self._rules[0].kind in ("least", "most")
        if rule.kind not in ("raise", "lower") or rule.condition or not is_bounded:
            return None
        if text := with_bounded_share(rule, self._rules[0], target.text):
            del self._rules[0]
        return text

    def _total(self, keeping: Sequence[Term] = ()) -> Term:
        """Fold the terms into one, except those that a later rule names."""
        awaited = [*keeping, *(named(_wanted(rule), self._terms) for rule in self._rules)]
        terms = [term for term in self._terms if term.is_worked or term not in awaited] or self._terms[:1]
        if not terms:
            raise UnclearError
        worked = [term for term in terms if term.is_worked]
        amounts = [term for term in terms if not term.is_worked and term.is_money]
        counts = [term for term in terms if not term.is_worked and not term.is_money]
        if (
            not worked
            and not amounts
            and len({term.unit for term in counts}) == 1
            and counts[0].unit
            and not counts[0].unit & _SIDES
        ):
            amounts, counts = counts, []
        summed = " + ".join(term.text for term in worked or amounts)
        text = product([*([summed] if summed else []), *(term.text for term in counts)])
        text = " + ".join([text, *(term.text for term in amounts if worked)])
        main = (worked or amounts or counts)[0]
        total = Term(text, main.unit, main.label, bool(worked))
        self._swap(terms, total)
        return total

    def _swap(self, old: Sequence[Term], new: Term) -> None:
        places = [index for index, term in enumerate(self._terms) if any(term is each for each in old)]
        self._terms = [term for index, term in enumerate(self._terms) if index not in places]
        self._terms.insert(places[0] if places else len(self._terms), new)


def _wanted(rule: Rule) -> frozenset[str]:
    if rule.rate and rule.kind == "rate":
        return rule.per
    return rule.object if rule.operand == "" else rule.subject if rule.kind == "multiply" else frozenset()


def _in_working_order(rules: Sequence[Rule]) -> list[Rule]:
    """A fee or a cap that is said before the rate still applies to the price."""
    rules = _with_waivers(rules)
    last = max((index for index, rule in enumerate(rules) if rule.kind == "rate"), default=-1)
    early = [
        rule
        for rule in rules[: max(last, 0)]
        if rule.kind in _ON_THE_PRICE
        and rule.operand
        and (rule.kind != "subtract" or rule.clause.says(cues.FEE))
        and not any(
            rule.unit & (unit | other.unit) for other in rules if other.rate for unit in other.rate.per
        )
    ]
    return [*(rule for rule in rules[: last + 1] if rule not in early), *early, *rules[last + 1 :]]


def _with_fees(rules: Sequence[Rule], given: Sequence[Term]) -> list[Rule]:
    """Once the only quantity has a rate, a figure with no verb is a fee, even if it comes first."""
    is_priced = len(given) == 1 and any(rule.kind == "rate" and rule.per & given[0].unit for rule in rules)
    return [
        replace(rule, kind="add")
        if is_priced
        and rule.kind == "bare"
        and rule.is_price
        and not (rule.rate or rule.unit & given[0].unit)
        else rule
        for rule in rules
    ]


def _with_waivers(rules: Sequence[Rule]) -> list[Rule]:
    """ "Free over 50" turns a fee into one that is charged up to 50."""
    kept = [rule for rule in rules if rule.kind != "waive"]
    fees = [index for index, rule in enumerate(kept) if rule.kind == "add"]
    fees = fees or [index for index, rule in enumerate(kept) if rule.kind == "rate" and not rule.condition]
    for rule in rules:
        if rule.kind == "waive" and rule.condition and fees:
            condition = replace(rule.condition, how=opposite(rule.condition.how))
            kept[fees[-1]] = replace(kept[fees[-1]], condition=condition)
    return kept
