"""Every way to pick a file's rows by the words and numbers that the user has said."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import combinations, islice, product

from wengu.core.errors import ToolError
from wengu.core.language import HAN
from wengu.core.messages import JsonObject
from wengu.learning.instructions.brief import Brief
from wengu.learning.instructions.plan import Plan, UnclearError
from wengu.learning.instructions.tables.columns import may_name, word_pattern
from wengu.learning.instructions.tables.conditions import COMPARISONS
from wengu.learning.instructions.tables.reader import read_query
from wengu.skills.values import QUOTED
from wengu.tools.tables.operations import apply
from wengu.tools.tables.table import Table, amount, is_table, parse_table

_MAX_ROWS = 500
_MAX_COLUMNS = 12
_MAX_TESTS = 40
_MAX_SELECTIONS = 60
_WORD = re.compile(rf"{QUOTED}|[A-Z][A-Z\d_-]+|[A-Za-z][\w-]{{3,}}|(?=([{HAN}]{{2}}))|[#!*]", re.ASCII)
_COMPARISONS = {
    kind: re.compile(pattern.replace("N", r"\D{0,12}\d[\d.]*"), re.I) for kind, pattern in COMPARISONS.items()
}

Selection = list[JsonObject]


def table_of(brief: Brief, path: str) -> Table | None:
    """None if it is too large to search."""
    try:
        table = parse_table(brief.read(path) or "", has_header=is_table(path))
    except ToolError:
        return None
    return table if 0 < len(table.rows) <= _MAX_ROWS and len(table.header) <= _MAX_COLUMNS else None


def selections(brief: Brief, path: str) -> list[Selection]:
    """One for each set of rows. What the words ask for comes first, then whatever needs the fewest tests."""
    return list(brief.once(_selections, path))


def _selections(brief: Brief, path: str) -> list[Selection]:
    if (table := table_of(brief, path)) is None:
        return []
    keys = list(_keys(brief.request.replace(path, " "), table))[:1]
    tests = list(islice(_tests(" ".join(brief.corrections).replace(path, " "), table), _MAX_TESTS))
    ways = [[], *([test] for test in tests), *map(list, combinations(tests, 2))]
    found: dict[str, Selection] = {}
    for way in [*_as_said(brief, table), *([*keys, *way] for way in ways), *ways[: len(tests) + 1]]:
        try:
            found.setdefault(str(apply(table, way).rows), way)
        except ToolError:
            continue
    found.pop("[]", None)
    return list(found.values())[:_MAX_SELECTIONS]


def _as_said(brief: Brief, table: Table) -> Iterator[Selection]:
    """The tests that the words come to, and then each alone, since one may be a misreading."""
    try:
        filters = read_query(brief, Plan(), table).picking()
    except UnclearError:
        return
    if filters:
        yield filters
        yield from ([each] for each in filters)


def _keys(request: str, table: Table) -> Iterator[JsonObject]:
    for column in (column for column in table.header if not table.is_numeric(column)):
        for cell in (cell for cell in dict.fromkeys(table.cells(column)) if may_name(request, cell)):
            if len(cell) > 1 and (found := re.search(word_pattern(cell), request, re.I | re.A)):
                yield {
                    "keep": {"column": column, "equals": [found[0] if len(found[0]) == len(cell) else cell]},
                    "required": True,
                }


def _tests(said: str, table: Table) -> Iterator[JsonObject]:
    tests = [*(_by_cell(said, table) if table.header else _by_word(said, table))]
    yield from ({verb: test} for test in tests for verb in ("keep", "drop"))
    numbers = dict.fromkeys(re.findall(r"(?<![\w.])\d+(?:\.\d+)?(?![\d%]|\.\d)", said, re.ASCII))
    flags = ["0", *re.findall(r"-?\b9{2,}\b|-1\b", said)]  # numbers that stand for "none"
    for column, flag, verb in product(table.header, flags, ("keep", "drop")):
        if flag in table.cells(column):
            yield {verb: {"column": column, "equals": [flag]}}
    # No row may be on the limit itself, so the words decide that, and else a mark that is reached counts.
    spoken = [kind for kind, pattern in _COMPARISONS.items() if pattern.search(said)]
    kinds = dict.fromkeys([*spoken, "at_least", "below", "above", "at_most"])
    for column in filter(table.is_numeric, table.header):
        cells = [amount(cell) or 0 for cell in table.cells(column)]
        limits = [n for n in numbers if min(cells) < Decimal(n) <= max(cells)]
        limits = [n for n in limits if said.count(n) > 1 or Decimal(n) not in cells or spoken]
        yield from ({"keep": {"column": column, kind: [n]}} for n in limits for kind in kinds)


def _by_cell(said: str, table: Table) -> Iterator[JsonObject]:
    """Only values that are shared by rows, or that few rows have: a row's own name is no rule."""
    for column in (column for column in table.header if not table.is_numeric(column)):
        cells = dict.fromkeys(filter(None, table.cells(column)))
        named = [c for c in cells if may_name(said, c) and re.search(word_pattern(c), said, re.I | re.A)]
        if len(cells) < len(table.rows) or len(named) == 1:
            yield from ({"column": column, "equals": [cell]} for cell in named)
            yield from ({"column": column, "equals": list(pair)} for pair in combinations(named[:4], 2))


def _by_word(said: str, table: Table) -> Iterator[JsonObject]:
    words = dict.fromkeys(found[1] or found[0].strip("\"'`“”「」") for found in _WORD.finditer(said))
    for word in sorted(words, key=str.islower):
        holds = sum(re.search(word_pattern(word), line, re.ASCII) is not None for line in table.cells(None))
        if 0 < holds < len(table.rows):
            yield {"contains": [word], "match_case": True}
