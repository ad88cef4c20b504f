"""The query that gives a list which the user has shown: its rows, their order and the layout of each."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import combinations, product

from wengu.core.errors import ToolError
from wengu.core.messages import JsonObject
from wengu.learning.instructions.arithmetic.search import find_expression
from wengu.learning.instructions.brief import Brief
from wengu.learning.instructions.examples.facts import Fact, queried
from wengu.learning.instructions.examples.selections import Selection, selections, table_of
from wengu.learning.instructions.sources import sources_of
from wengu.learning.instructions.tables.lines import traced
from wengu.tools.tables.operations import apply
from wengu.tools.tables.table import Table

_FIGURE = re.compile(r"(?<![\w.<])\d+(?:\.\d+)?(?![\d>])|(?<=[x×])\d+", re.ASCII)
_JOINTS = ("\n", "; ", ", ", "；", "，", "、", " / ", "/", " | ", "|")
_MAX_SELECTIONS = 20
_MAX_STATUSES = 3
_COMPUTED = "result"


def listing_in(text: str, brief: Brief) -> Fact | None:
    """The longest stretch of the text that a query gives, if that is several rows."""
    path = next(iter(sources_of(brief)), "")
    table = table_of(brief, path) if path and re.search("|".join(_JOINTS), text) else None
    if table is None:
        return None
    # A test explains which rows are there better than their number does.
    queries = sorted(_queries(text, brief, path, table), key=lambda query: any("first" in op for op in query))
    facts = (fact for query in queries for fact in queried("listed", "rows", path, table, query))
    return max((f for f in facts if _is_whole_in(f.text, text)), key=lambda f: len(f.text), default=None)


def row_in(text: str, brief: Brief) -> list[Fact]:
    """The cells of the one row that the text names, if that row is the highest, the lowest or the last."""
    path = next(iter(sources_of(brief)), "")
    table = table_of(brief, path) if path else None
    if table is None or not table.header:
        return []
    figures = list(filter(table.is_numeric, table.header))
    names = {cell for column in table.header if column not in figures for cell in table.cells(column)}
    brief = replace(brief, messages=tuple(message.replace(text, " ") for message in brief.messages))
    said = " ".join(brief.messages)
    shown = {name for name in names if name not in said and _is_whole_in(name, text)}
    orders: list[Selection] = [
        [{"sort": True, "column": column, "descending": is_down}, {"first": 1}]
        for column, is_down in product(figures, (True, False))
    ]
    picks = selections(brief, path)[:_MAX_SELECTIONS] if shown else []
    for row in ([*picked, *order] for picked, order in product(picks, [*orders, [{"last": 1}]])):
        if shown <= {cell.strip() for cells in apply(table, row).rows for cell in cells}:
            return [
                fact
                for n, column in enumerate(table.header, 1)
                for fact in queried(
                    f"top{n}", column, path, table, [*row, {"columns": [column]}, {"no_header": True}]
                )
            ]
    return []


def _is_whole_in(part: str, text: str) -> bool:
    return re.search(rf"(?<![A-Za-z\d]){re.escape(part)}(?![A-Za-z\d])", text) is not None


def _queries(text: str, brief: Brief, path: str, table: Table) -> Iterator[list[JsonObject]]:
    for picked in [*selections(brief, path)[:_MAX_SELECTIONS], *_by_status(table)]:
        for arranged in _arrangements(text, picked, table):
            try:
                rows = apply(table, arranged)
            except ToolError:
                continue
            if len(rows.rows) > 1:
                yield from ([*arranged, *layout] for layout in _layouts(text, brief, rows))


def _by_status(table: Table) -> Iterator[Selection]:
    """A column of two or three words tells which rows are meant, though nobody spoke of it."""
    for column in (column for column in table.header if not table.is_numeric(column)):
        kinds = dict.fromkeys(table.cells(column))
        if 1 < len(kinds) <= min(_MAX_STATUSES, len(table.rows) - 2):
            yield from ([{"keep": {"column": column, "equals": [kind]}}] for kind in kinds)


def _arrangements(text: str, picked: Selection, table: Table) -> Iterator[list[JsonObject]]:
    """The rows as they are or totalled by a column, in each order, and perhaps only the first few."""
    figures = list(filter(table.is_numeric, table.header))
    shown = [c for c in table.header if c not in figures and sum(x in text for x in {*table.cells(c)}) > 1]
    groups: list[JsonObject] = [{"sum": True, "column": [f], "by": by} for by in shown for f in figures]
    groups += [{"count": True, "by": by} for by in shown]
    for group in [[], *([each] for each in groups)] if shown or not table.header else ():
        rows = apply(table, [*picked, *group])
        count = sum(any(cell in text for cell in row if not cell[:1].isdigit()) for row in rows.rows)
        yield [*picked, *group]
        for column, is_down in product(rows.header or [""], (False, True)):
            order = [*picked, *group, {"sort": True, "column": column, "descending": is_down}]
            yield order
            if column in figures and 1 < count < len(rows.rows):
                yield [*order, {"first": count}]


def _layouts(text: str, brief: Brief, rows: Table) -> Iterator[list[JsonObject]]:
    """Each is taken from the piece of the text that shows the first row."""
    if not rows.header:
        yield from ([*case, *_joined(joint)] for joint in _JOINTS for case in ([], [{"upper": True}]))
        return
    yield []
    for joint, case in product((joint for joint in _JOINTS if joint in text), ([], [{"upper": True}])):
        cells = dict(zip(apply(rows, case).rows[0], rows.header, strict=False))
        pieces = (piece for line in text.split("\n") for piece in line.split(joint))
        for count, layout in (traced(piece, cells) for piece in pieces):
            layout = re.sub(r"^(\D?)1(?![\d.]\d)(?=\D)", r"\1<#>", layout)
            bare = layout[layout.find("<") :]  # a caption before the first of a line's items
            for each in dict.fromkeys([layout, bare][: 1 + (joint != "\n")]) if count else ():
                yield [*case, {"each": each}, *_joined(joint)]
                yield from ([*case, *way, *_joined(joint)] for way in _computed(each, brief, rows))


def _joined(joint: str) -> list[JsonObject]:
    return [] if joint == "\n" else [{"join": joint}]


def _computed(layout: str, brief: Brief, rows: Table) -> Iterator[list[JsonObject]]:
    """A figure that no cell holds may come from the row's cells and a number or two of the corrections."""
    cells = {rows.cells(column)[0]: f"<{column}>" for column in filter(rows.is_numeric, rows.header)}
    said = dict.fromkeys(re.findall(r"\d+(?:\.\d+)?%?", " ".join(brief.corrections)))
    numbers = [*cells, *[number for number in said if number not in cells][:4]]
    for figure in list(_FIGURE.finditer(layout))[-1:]:
        for chosen in (each for size in (2, 3) for each in combinations(numbers, size) if each[0] in cells):
            found = None if figure[0] in chosen else find_expression(chosen, Decimal(figure[0]))
            if found:
                formula = re.sub(r"[\d.]+%?", lambda number: cells.get(number[0], number[0]), found)
                each = f"{layout[: figure.start()]}<{_COMPUTED}>{layout[figure.end() :]}"
                yield [{"compute": formula, "as": _COMPUTED}, {"each": each}]
