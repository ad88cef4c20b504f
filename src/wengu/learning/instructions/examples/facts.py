"""What the request's file says, and the step that will look it up next time."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from wengu.core.errors import ToolError
from wengu.core.frozen import frozen
from wengu.core.messages import JsonObject
from wengu.learning.instructions.brief import Brief
from wengu.learning.instructions.plan import Plan, UnclearError, literal
from wengu.learning.instructions.tables.reader import read_query
from wengu.skills.labelled import captioned_numbers, labelled_values
from wengu.skills.recipe import Step
from wengu.skills.template import Slot
from wengu.skills.values import find_values
from wengu.tools.tables.operations import apply
from wengu.tools.tables.table import Table, amount, is_table, parse_table

OUTER_LINE = "outer line"
_IS_PROSE = re.compile(r"[a-z][.?!]\s|[。！？]")
_MAX_ROWS = 2000
_MAX_COLUMNS = 20


@frozen
class Fact:
    label: str
    text: str
    slot: Slot
    step: Step
    """With the request's values written out."""
    key: str = ""
    """The words of the request that pick its row."""
    is_asked_for: bool = False
    """The corrections describe it, as in "add up the paid ones"."""
    reading: Step | None = None
    """The step that reads the file, if a model is to find the fact in it."""

    @property
    def keys(self) -> list[str]:
        """Whatever its rows are looked up by."""
        tests = [each["keep"] for each in self.step.arguments.get("operations", ()) if each.get("required")]
        return [self.key, *(text for test in tests for text in test.get("equals", ()))]

    @property
    def is_number(self) -> bool:
        return re.fullmatch(r"-?\d+(?:\.\d+)?", self.text) is not None


def facts_in(brief: Brief, path: str) -> list[Fact]:
    text = brief.read(path) or ""
    try:
        table = parse_table(text, has_header=is_table(path))
    except ToolError:
        return []
    if not table.header:
        labelled = [*_looked_up(brief, path, table), *_labelled(text, path)]
        return [*_described(brief, path, table), *(labelled or _unlabelled(text, path, table))]
    if len(table.rows) > _MAX_ROWS or len(table.header) > _MAX_COLUMNS:
        return []
    cells = list(_cells(brief, path, table))
    return [*cells, *_described(brief, path, table), *(() if cells else _totals(path, table))]


def reading_of(path: str) -> Step:
    return Step(id="material", tool="read_file", arguments={"path": literal(path)}, expect="text")


def _labelled(text: str, path: str) -> Iterator[Fact]:
    step = reading_of(path)
    for label, value in labelled_values(text).items():
        slot, found = Slot(step.id, label=label), find_values(value)
        is_number = len(found) == 1 and found[0].kind == "number" and bool(re.match(r"\W?\d", value))
        if is_number:
            yield Fact(label, found[0].text, replace(slot, part="number"), step)
        if not is_number or found[0].text != value:
            yield Fact(label, value, slot, step)


def _looked_up(brief: Brief, path: str, lines: Table) -> Iterator[Fact]:
    """In a list that the rule refers to, the line that the request names is another one each time."""
    for label, value in labelled_values(lines.as_text()).items() if path not in brief.request else ():
        if key := re.search(rf"(?i)(?<![a-z]){re.escape(label)}(?![a-z])", brief.request):
            row: list[JsonObject] = [{"keep": {"starts": key[0]}, "required": True}]
            for fact in queried("entry", label, path, lines, row):
                yield replace(fact, text=value, slot=replace(fact.slot, part="value"), key=key[0])


def _unlabelled(text: str, path: str, lines: Table) -> Iterator[Fact]:
    """Its first line or title, its last line, and the numbers in its sentences."""
    title: list[JsonObject] = [{"replace": "# ", "with": ""}] if text.startswith("# ") else []
    yield from queried("opening", OUTER_LINE, path, lines, [{"first": 1}, *title])
    if len(lines.rows) > 1:
        yield from queried("closing", OUTER_LINE, path, lines, [{"last": 1}])
    step = reading_of(path)
    for word, number in captioned_numbers(text).items() if _IS_PROSE.search(text) else ():
        yield Fact(word, number, Slot(step.id, label=word), step)


def _cells(brief: Brief, path: str, table: Table) -> Iterator[Fact]:
    """Those of the one row that the request names, or of the only row."""
    request = brief.request.replace(path, "").casefold()
    keys = [
        (column, cell)
        for column in table.header
        for cell in table.cells(column)
        if len(cell) > 1 and amount(cell) is None and cell.casefold() in request
        if table.cells(column).count(cell) == 1
    ]
    by, key = max(keys, key=lambda pair: len(pair[1]), default=("", ""))
    if not key and len(table.rows) != 1:
        return
    start = brief.request.casefold().find(key.casefold())
    key = brief.request[start : start + len(key)]
    row: list[JsonObject] = [{"keep": {"column": by, "equals": key}}] if key else []
    for n, column in enumerate(table.header, 1):
        operations = [*row, {"columns": [column]}, {"no_header": True}]
        for fact in queried(f"cell{n}", column, path, table, operations) if column != by else ():
            yield replace(fact, key=key)


def _described(brief: Brief, path: str, table: Table) -> Iterator[Fact]:
    """The total that the corrections ask for. If they leave open of what, there is one for each column."""
    query = read_query(brief, Plan(), table)
    query.total = query.total or ("sum" if query.filters and table.header else None)
    is_open = query.total != "count" and not query.figures
    columns = [[column] for column in table.header if is_open and table.is_numeric(column)]
    for n, figures in enumerate(columns or [query.figures]):
        with suppress(UnclearError):
            operations = replace(query, figures=figures).operations()
            facts = queried(f"figure{n or ''}", " ".join(figures) or "total", path, table, operations)
            yield from (replace(fact, is_asked_for=True) for fact in facts if operations and fact.is_number)


def _totals(path: str, table: Table) -> Iterator[Fact]:
    for n, column in enumerate(table.header, 1):
        if table.is_numeric(column):
            yield from queried(f"total{n}", column, path, table, [{"sum": True, "column": column}])
    yield from queried("rows", "count", path, table, [{"count": True}])


def queried(name: str, label: str, path: str, table: Table, operations: list[JsonObject]) -> list[Fact]:
    try:
        text = apply(table, operations).as_text()
    except ToolError:
        return []
    arguments = {"path": literal(path), "operations": operations}
    step = Step(id=name, tool="query_table", arguments=arguments, expect="text")
    if (number := amount(text)) is not None and f"{number:f}" != text:
        return [Fact(label, f"{number:f}", Slot(name, "number"), step), Fact(label, text, Slot(name), step)]
    return [Fact(label, text, Slot(name), step)] if text else []
