"""From a request and the corrections of it to the expression that they describe."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from itertools import chain, islice

from wengu.learning.instructions.arithmetic.answers import possible_answers
from wengu.learning.instructions.arithmetic.formulas import find_formula
from wengu.learning.instructions.arithmetic.guessing import by_numbers_alone, misreadings
from wengu.learning.instructions.arithmetic.quantities import quantities_in
from wengu.learning.instructions.arithmetic.reading import Explanation, read_explanation
from wengu.learning.instructions.arithmetic.rules import Rule, read_rules
from wengu.learning.instructions.arithmetic.terms import Term, agrees, factor, named, spelled, value_of
from wengu.learning.instructions.arithmetic.tiers import flat_tiers, with_one_rate
from wengu.learning.instructions.arithmetic.working import Working
from wengu.learning.instructions.plan import UnclearError
from wengu.memory.figures import cues
from wengu.memory.figures.clauses import clauses_of, figures_in
from wengu.memory.figures.units import MONEY, keys_of

MAX_CHARACTERS = 1000
_MAX_RULES = 12
_MAX_ANSWERS = 4
_POINTS_AT_MEMORY = re.compile(
    r"(?i)\b(?:our|my|usual|standard|told|remember|know|forgot)\b|我们|按|之前|说过|忘"
)


def derive_expression(
    request: str,
    corrections: Sequence[str],
    *,
    memories: Sequence[str] = (),
    read: Sequence[Term] = (),
    rejected: Collection[Decimal] = (),
    answer: Decimal | None = None,
) -> str | None:
    """`read` are numbers from outside the request, and `rejected` the results that the user turned down."""
    if any(len(text) > MAX_CHARACTERS for text in (request, *corrections)):
        return None
    given = _that_matter([*read, *quantities_in(request)], corrections)
    if not given:
        return None
    if answer is not None:
        return _reaching(answer, request, given, corrections, memories)
    said = _explained(request, given, corrections, memories)
    if _is_new_request(said.rules, given, request):
        return None
    for stated, texts in islice(possible_answers(corrections), _MAX_ANSWERS):
        is_sure = stated == said.answer
        if stated not in rejected and (text := _reaching(stated, request, given, texts, memories, is_sure)):
            return text
    if said.answer is not None:
        return _reaching(said.answer, request, given, corrections, memories)
    values = ((text, value_of(text)) for text in _readings(request, given, corrections, said.rules))
    return next((t for t, v in values if v is not None and not any(agrees(v, r) for r in rejected)), None)


def _that_matter(terms: list[Term], corrections: Sequence[str]) -> list[Term]:
    """Not the guests, in "80 a night, however many guests"."""
    said = re.search(cues.REGARDLESS, "\n".join(c.shape for text in corrections for c in clauses_of(text)))
    idle = named(keys_of(said[0]), terms) if said else None
    return [term for term in terms if term is not idle] or terms


def _explained(
    request: str, given: Sequence[Term], corrections: Sequence[str], memories: Sequence[str]
) -> Explanation:
    said = read_explanation(request, given, corrections)
    rules = [*_remembered(memories, corrections, said.rules), *said.rules]
    return Explanation(rules if len(rules) <= _MAX_RULES else [], said.answer)


def _is_new_request(rules: Sequence[Rule], given: Sequence[Term], request: str) -> bool:
    """ "The same, but 25 days" gives a quantity anew, and explains nothing."""
    asked = keys_of(request.lower())
    return bool(rules) and all(
        rule.kind == "bare"
        and rule.rate is None
        and any(rule.unit & term.unit for term in given)
        and not (rule.subject - rule.unit) & asked
        for rule in rules
    )


def _reaching(
    answer: Decimal,
    request: str,
    given: Sequence[Term],
    corrections: Sequence[str],
    memories: Sequence[str],
    is_sure: bool = True,
) -> str | None:
    """The plain readings first. Only a figure that is surely the answer can vouch for a guess."""
    rules = _explained(request, given, corrections, memories).rules
    guesses = _guesses(given, _own_rules(rules, given, request), answer) if is_sure else ()
    texts = chain(_readings(request, given, corrections, rules), guesses)
    return next((text for text in texts if agrees(value_of(text), answer)), None)


def _readings(
    request: str, given: Sequence[Term], corrections: Sequence[str], rules: Sequence[Rule]
) -> Iterator[str]:
    """The latest formula, and then the rules in the order in which they were said."""
    constants = [
        Term(r.operand, label=r.subject, is_worked=True)
        for r in rules
        if r.figure and len(r.clause.figures) == 1 and not r.clause.says("[*×÷+]")
    ]
    shares = [Term(spelled(f), f.unit, f.label) for f in figures_in(request) if f.form != "plain"]
    for index in reversed(range(len(corrections))):
        if formula := find_formula(corrections[index], [*given, *shares, *constants]):
            later = read_explanation(request, given, [formula.rest, *corrections[index + 1 :]]).rules
            used = set(re.findall(r"[\d.]+", formula.text))
            is_whole = any(term.text in used for term in given)
            if is_whole or not any(rule.kind == "rate" for rule in rules):
                more = [r for r in later if r.kind != "bare" and not (r.figure and r.figure.text in used)]
                yield from _worked([Term(formula.text, is_worked=True)], more)
            break
    if _without_echoes(rules, given):
        yield from _worked(given, _own_rules(rules, given, request))


def _guesses(given: Sequence[Term], rules: Sequence[Rule], answer: Decimal) -> Iterator[str]:
    """The nearest to what was said come first."""
    for text in _worked(given, rules):  # it may be what comes off the amount, or on top of it
        yield from (f"{term.text} {sign} {factor(text)}" for term in given[:1] for sign in "-+")
        yield text.removeprefix(f"{given[0].text} + ")  # or only the fee was asked for
    for terms, others in misreadings(given, rules):
        yield from _worked(terms, others)
    yield from by_numbers_alone(given, rules, answer)


def _own_rules(rules: Sequence[Rule], given: Sequence[Term], request: str) -> list[Rule]:
    return _with_own_percentages(_without_echoes(rules, given), request)


def _worked(given: Sequence[Term], rules: Sequence[Rule]) -> Iterator[str]:
    with suppress(UnclearError):
        text = flat_tiers(given, rules) or Working(given, with_one_rate(given, rules)).result()
        is_product = len(given) > 1 and text == " * ".join(term.text for term in given)
        is_unexplained = is_product and not any(rule.kind == "multiply" for rule in rules)
        if re.search(r"[ (]", text) and not is_unexplained:
            yield _told_apart(text, given)


def _told_apart(text: str, given: Sequence[Term]) -> str:
    """Beside a mark of 60, a weight of 60% is written 0.60, so that a recipe knows which is which."""
    asked = {term.text for term in given}
    return re.sub(r"([\d.]+)%", lambda m: f"{Decimal(m[1]).scaleb(-2):f}" if m[1] in asked else m[0], text)


def _without_echoes(rules: Sequence[Rule], given: Sequence[Term]) -> list[Rule]:
    """A number of the request that a correction repeats is that quantity, and no new constant."""
    asked = {term.text: term for term in given}
    kept = []
    for rule in rules:
        echo = asked.get(rule.figure.text) if rule.figure and rule.figure.form == "plain" else None
        if echo is None or rule.kind not in ("bare", "add", "subtract", "multiply", "divide"):
            kept.append(rule)
        elif rule.kind != "bare":
            kept.append(
                replace(rule, operand="", object=echo.unit | echo.label, subject=frozenset())
                if len(asked) > 1
                else rule
            )
    return kept


def _with_own_percentages(rules: list[Rule], request: str) -> list[Rule]:
    """The request's own "15% off" goes where a correction mentions it, or else after the rates."""
    stated = {rule.operand for rule in rules}
    own = [
        r
        for clause in clauses_of(request)
        for r in read_rules(clause)
        if r.figure and r.figure.form != "plain"
    ]
    for rule in (rule for rule in own if rule.operand not in stated):
        mention = next((r for r in rules if not r.operand and r.object & rule.subject), None)
        after_rates = max((i + 1 for i, r in enumerate(rules) if r.kind in ("rate", "bare")), default=0)
        rules.insert(rules.index(mention) if mention else after_rates, replace(rule, subject=frozenset()))
    return rules


def _remembered(memories: Sequence[str], corrections: Sequence[str], rules: Sequence[Rule]) -> list[Rule]:
    """The figure of a memory that a correction names without giving it: "use our day rate"."""
    known = [
        found[0]
        for text in memories
        if len(found := [r for c in clauses_of(text) for r in read_rules(c) if r.figure]) == 1
    ]
    stated = {rule.operand for rule in rules}
    terms = [
        Term(str(index), label=rule.subject) for index, rule in enumerate(known) if rule.operand not in stated
    ]
    found = []
    for clause in (clause for text in corrections for clause in clauses_of(text) if not clause.figures):
        is_pointer = _POINTS_AT_MEMORY.search(clause.text) or any(not r.operand for r in read_rules(clause))
        if is_pointer and (term := named(clause.keys, terms)):
            rule = known[int(term.text)]
            if len(clause.keys & rule.subject) >= min(2, len(rule.subject - {MONEY})) and rule not in found:
                found.append(rule)
    return found
