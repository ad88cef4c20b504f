"""The smallest query and calculation that come to a figure which the user has stated."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import combinations, islice, product

from wengu.core.frozen import frozen
from wengu.core.messages import JsonObject
from wengu.learning.instructions.arithmetic.operations import rounded_as_told
from wengu.learning.instructions.arithmetic.search import find_expression
from wengu.learning.instructions.arithmetic.terms import agrees, spelled, value_of
from wengu.learning.instructions.brief import Brief
from wengu.learning.instructions.examples.facts import Fact, queried
from wengu.learning.instructions.examples.per_row import total_by_row
from wengu.learning.instructions.examples.reckoning import expression_for, times_at_hand
from wengu.learning.instructions.examples.selections import Selection, selections, table_of
from wengu.learning.instructions.sources import FILE, sources_of
from wengu.learning.phrases import asks_for_writing
from wengu.memory.figures import cues
from wengu.memory.figures.clauses import figures_in
from wengu.tools.tables.table import Table

_WORKING = re.compile(r"[$£€¥]?\d[\d.]*(?: ?[-+] ?\d[\d.]*)+(?: ?= ?\d[\d.]*)?")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_SHARE = re.compile(cues.A_SHARE, re.IGNORECASE)
_MAX_TOTALS = 60
_MAX_WORDED = 6
_MAX_SEARCHED = 12
_MAX_CONSTANTS = 5
_MAX_SEARCHES = 300
_MAX_LOOSE = 4
_UNIT_RATIOS = (7, 12, 24, 60, 100, 1000)


@frozen
class Solution:
    facts: tuple[Fact, ...]
    expression: str | None = None
    """None if the one fact is the figure itself."""


def solve(figure: str, brief: Brief, facts: Sequence[Fact], name: str) -> Solution | None:
    """`facts` are the file's own values, and `name` is for a new step."""
    if times_at_hand(brief, facts) and (timed := expression_for(figure, brief, facts)):
        return Solution((), timed)
    if by_row := total_by_row(figure, brief, name):
        return Solution(by_row[:1], by_row[1])
    own = [fact for fact in facts if fact.is_number and (fact.slot.label or fact.key)]
    is_a_form = sum(bool(fact.slot.label) for fact in facts) > 1 and bool(own)
    totals = [] if is_a_form else list(islice(_totals(brief, name), _MAX_TOTALS))
    if direct := _as_it_is(figure, brief, totals):
        return direct
    said = set(_NUMBER.findall(" ".join(brief.corrections)))
    totals.sort(key=lambda fact: fact.text not in said)  # a subtotal that the user worked out
    found = _reckoned(figure, _without_working(brief), own, totals)
    if found is None:
        return None
    # A subtotal of this file, left in the calculation as a constant, would be wrong for the next.
    constants = set(_NUMBER.findall(found.expression or "")) - {fact.text for fact in found.facts}
    stated = _NUMBER.findall(f"{brief.request} {brief.corrections[0]}")
    return None if any(fact.text in constants.difference(stated) for fact in totals) else found


def _as_it_is(figure: str, brief: Brief, totals: Sequence[Fact]) -> Solution | None:
    """A total that is the figure: rounded as the rule says, as it is, or to the places that were shown."""
    told = rounded_as_told("#", brief.corrections, ("round", "ceil", "floor"))
    places = len(figure.partition(".")[2])
    is_a_share = _SHARE.search(" ".join(brief.messages))
    for way, fact in product([told, "#", *[f"round(#, {places})"] * bool(places or is_a_share)], totals):
        if agrees(value_of(text := way.replace("#", fact.text)), Decimal(figure)):
            return Solution((fact,), None if way == "#" else text)
    return None


def _reckoned(figure: str, brief: Brief, own: list[Fact], totals: list[Fact]) -> Solution | None:
    """As the words explain it, or else by search."""
    has_a_rule = re.search(r"\d", " ".join(brief.corrections).replace(figure, ""))
    if not (has_a_rule or own or _numbers(brief.request)):
        return None
    plain = [own] if own or not totals else []
    for given in [*plain, *([fact] for fact in totals[:_MAX_WORDED])]:
        expression = expression_for(figure, _without_figures(brief, given), given)
        if expression and (not given or any(fact.text in _NUMBER.findall(expression) for fact in given)):
            return Solution(tuple(given), expression)
    fewer = [each for size in (3, 2, 1) if size < len(own) for each in combinations(own[:_MAX_WORDED], size)]
    return _searched(figure, brief, [*plain, *fewer, *([fact] for fact in totals[:_MAX_SEARCHED])])


def _totals(brief: Brief, name: str) -> Iterator[Fact]:
    for path in sources_of(brief)[:1]:
        if (table := table_of(brief, path)) and (table.header or not asks_for_writing(brief.request)):
            picks, (plain, rare) = selections(brief, path), _ways_to_total(table)
            ways = [*product(picks, plain), *product(picks[:3], rare), *_net(picks, plain[0])]
            ways += _shares(picks, plain) if _SHARE.search(" ".join(brief.messages)) else ()
            for rows, total in ways:
                label = " ".join(total[-1].get("column", ["count"]))
                for fact in queried(name, label, path, table, [*rows, *total])[:1]:
                    if fact.is_number:
                        yield replace(fact, is_asked_for=True)


def _net(picks: Sequence[Selection], total: Selection) -> list[tuple[Selection, Selection]]:
    """The sum with one kind of row subtracted."""
    tests = [
        pick[0]["keep"] for pick in picks if len(pick) == 1 and "keep" in pick[0] and "column" in total[0]
    ]
    return [([{"negate": test, "column": total[0]["column"][0]}], total) for test in tests]


def _shares(picks: Sequence[Selection], totals: Sequence[Selection]) -> list[tuple[Selection, Selection]]:
    """The percentage of a sum, or of the count, that the rows of a pick's last test have."""
    columns = [total[0].get("column") for total in totals if len(total) == 1]
    return [
        (pick[:-1], [{"share": pick[-1], **({"column": column} if column else {})}])
        for pick, column in product(picks[:_MAX_WORDED], columns)
        if pick
    ]


def _ways_to_total(table: Table) -> tuple[list[list[JsonObject]], list[list[JsonObject]]]:
    """The usual ones, and the others."""
    if not table.header:
        return [[{"count": True}], [{"figures": True}, {"sum": True}]], []
    columns = list(filter(table.is_numeric, table.header))
    sums = [*([column] for column in reversed(columns)), *map(list, combinations(columns, 2))]
    return (
        [*([{"sum": True, "column": each}] for each in sums), [{"count": True}]],
        [[{kind: True, "column": [each]}] for each in columns for kind in ("average", "max", "min", "range")],
    )


def _without_working(brief: Brief) -> Brief:
    """Less sums of the file's own numbers, as in "24 + 56 = 80", which hold for this file alone."""
    inside = {n for path in sources_of(brief) for n in _NUMBER.findall(brief.read(path) or "")}

    def kept(found: re.Match[str]) -> str:
        written = found[0].partition("=")[0].lstrip("$£€¥").rstrip(". ")
        total = value_of(written)
        return f"{total:f}" if total is not None and {*_NUMBER.findall(written)} <= inside else found[0]

    return replace(brief, messages=(brief.request, *(_WORKING.sub(kept, text) for text in brief.corrections)))


def _without_figures(brief: Brief, facts: Sequence[Fact]) -> Brief:
    """A formula with a bracketed subtotal, "(340) * 0.7", reads better without the brackets."""
    texts = brief.corrections
    for fact in facts:
        texts = tuple(text.replace(f"({fact.text})", fact.text) for text in texts)
    return replace(brief, messages=(brief.request, *texts))


def _searched(figure: str, brief: Brief, choices: Sequence[Sequence[Fact]]) -> Solution | None:
    """Whatever the words, by the numbers alone. The way that uses the most of them is the least by chance."""
    asked = _numbers(brief.request)
    said = [n for n in _numbers(" ".join(brief.corrections)) if n not in (figure, *asked)][:_MAX_CONSTANTS]
    # Enough numbers come to any round figure, so leaving a stated one out takes a telling figure.
    most = min(len(figure.replace(".", "").strip("0")) + 1, _MAX_LOOSE)
    ways = (
        (facts, [*dict.fromkeys([*(fact.text for fact in facts), *asked, *constants])])
        for facts in choices
        for size in range(min(len(said), 3), -1, -1)
        for constants in combinations([n for n in said if not _is_in(n, facts)], size)
        if (facts or asked) and len(facts) + len(asked) + size <= (_MAX_LOOSE if size == len(said) else most)
    )
    for facts, numbers in islice(ways, _MAX_SEARCHES):
        if expression := find_expression(numbers, Decimal(figure)):
            return Solution(tuple(facts), expression)
    return _in_lots(figure, brief, choices[:1]) or _from_one_quantity(figure, asked, said)


def _in_lots(figure: str, brief: Brief, choices: Sequence[Sequence[Fact]]) -> Solution | None:
    """A looser search, in which a part load is rounded. It must use every number of the rule."""
    asked, rule = _numbers(brief.request), brief.corrections[0]
    said = [
        spelled(each) for each in figures_in(rule) if each.value != 1 and each.text not in (figure, *asked)
    ]
    for facts, constants in product(choices, dict.fromkeys([tuple(dict.fromkeys(said)), tuple(said)])):
        numbers = [*(fact.text for fact in facts), *asked, *constants]
        is_small = 0 < len(constants) < len(numbers) <= _MAX_LOOSE
        found = find_expression(numbers, Decimal(figure), in_lots_of=constants) if is_small else None
        if found:
            return Solution(tuple(facts), found)
    return None


def _from_one_quantity(figure: str, asked: Sequence[str], said: Sequence[str]) -> Solution | None:
    """A figure may come from just one of the request's, or be that one in another unit."""
    found = [
        find_expression([each, *said], Decimal(figure)) for each in asked if len(asked) > 1 and len(said) < 3
    ]
    converted = (f"{each} {sign} {ratio}" for each, sign, ratio in product(asked, "*/", _UNIT_RATIOS))
    expressions = list(filter(None, found)) or [
        text for text in converted if not said and value_of(text) == Decimal(figure)
    ]
    return Solution((), expressions[0]) if len(expressions) == 1 else None


def _is_in(number: str, facts: Sequence[Fact]) -> bool:
    """It is the fact, or a limit that picks its rows."""
    return any(number == fact.text or f"'{number}'" in str(fact.step.arguments) for fact in facts)


def _numbers(text: str) -> list[str]:
    text = re.sub(rf"{FILE}|\d{{4}}-\d\d-\d\d", " ", text, flags=re.ASCII)
    digits = set(_NUMBER.findall(re.sub(r"(?<=\d),(?=\d{3})", "", text)))
    written = [spelled(each) for each in figures_in(text) if each.text in digits or each.form != "plain"]
    return list({value_of(each): each for each in reversed(written)}.values())[::-1]
