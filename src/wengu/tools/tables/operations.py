"""What can be done to a table. Each operation is a JSON object, and its first known key names it."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import reduce
from typing import Any

from wengu.core.errors import ToolError
from wengu.core.messages import JsonObject
from wengu.core.patterns import Pattern
from wengu.tools.arithmetic.evaluation import evaluate
from wengu.tools.arithmetic.numbers import to_text
from wengu.tools.tables.table import Row, Table, amount

MAX_OPERATIONS = 30

_LAST_AMOUNT = Pattern(r"(?<![A-Za-z\d.-])(-?\d+(?:,\d{3})*(?:\.\d+)?) ?[^\W\d]{0,5}\s*$")
_TEXT_TESTS: dict[str, Callable[[str, str], bool]] = {
    "equals": operator.eq,
    "contains": operator.contains,
    "starts": str.startswith,
    "ends": str.endswith,
}
_ORDER_TESTS = {"above": operator.gt, "below": operator.lt, "at_least": operator.ge, "at_most": operator.le}
_TOTALS: dict[str, Callable[[list[Decimal]], Decimal]] = {
    "sum": lambda numbers: sum(numbers, Decimal(0)),
    "average": lambda numbers: round(sum(numbers, Decimal(0)) / len(numbers), 10).normalize(),
    "max": max,
    "min": min,
    "range": lambda numbers: max(numbers) - min(numbers),
}
_OF_THE_ENTRIES = ("count", "share", "sort", "keep", "drop", "compute", *_TOTALS)
_COMBINATIONS = {"times": operator.mul, "plus": operator.add, "minus": operator.sub}


def apply(table: Table, operations: Sequence[JsonObject]) -> Table:
    if len(operations) > MAX_OPERATIONS:
        raise ToolError(f"Give at most {MAX_OPERATIONS} operations.")
    first = next((each for each in operations if any(name in each for name in _OF_THE_ENTRIES)), None)
    for operation in operations:
        if operation is first:  # no sooner, since a `skip_last` may be meant for the row of totals
            table = table.without_totals(unless_named_in=str([each.get("keep") for each in operations]))
        name = next((name for name in _OPERATIONS if name in operation), None)
        if name is None:
            raise ToolError(f"{operation} names no operation. They are: {', '.join(_OPERATIONS)}.")
        table = _OPERATIONS[name](table, name, operation)
    return table


def _filter(table: Table, name: str, operation: JsonObject) -> Table:
    test = operation[name]
    kind = next((kind for kind in (*_TEXT_TESTS, *_ORDER_TESTS) if kind in test), None)
    if kind is None or not isinstance(test, dict):
        raise ToolError(f"{name} needs one of: {', '.join([*_TEXT_TESTS, *_ORDER_TESTS])}.")
    values, is_exact = _listed(test[kind]), bool(test.get("match_case"))
    rows = []
    for row, cell in zip(table.rows, table.cells(test.get("column")), strict=True):
        others = [row[table.index(value)] for value in values] if test.get("of_row") else values
        if any(_holds(kind, cell, other, is_exact) for other in others) == (name != "drop"):
            rows.append(row)
    if operation.get("required") and not rows:
        raise ToolError(f"No row matches {' or '.join(values)}.")
    return replace(table, rows=rows)


def _holds(kind: str, cell: str, value: str, is_exact: bool) -> bool:
    left, right = amount(cell), amount(value)
    if kind in _ORDER_TESTS:  # text is in order too, which serves for ISO dates
        pair = (cell, value) if right is None else (left, right)
        return bool(cell) and pair[0] is not None and bool(_ORDER_TESTS[kind](*pair))
    if kind == "equals" and right is not None:
        return left == right
    fold = str if is_exact else str.casefold
    return _TEXT_TESTS[kind](fold(cell.strip()), fold(value))


def _change(table: Table, name: str, operation: JsonObject) -> Table:
    def changed(cell: str) -> str:
        if name == "replace":
            return cell.replace(str(operation[name]), str(operation.get("with", "")))
        if name == "prefix":
            return f"{operation[name]}{cell}"
        return {"trim": cell.strip(), "upper": cell.upper(), "lower": cell.lower(), "title": cell.title()}[
            name
        ]

    only = table.index(operation["column"]) if operation.get("column") else None
    rows = [
        [changed(cell) if only in (None, n) else cell for n, cell in enumerate(row)] for row in table.rows
    ]
    return replace(table, rows=rows)


def _negate(table: Table, name: str, operation: JsonObject) -> Table:
    """Turns the sign of a column in the rows that pass a test, so that a sum subtracts them."""
    index, turned = table.index(operation.get("column")), set(map(id, _filter(table, name, operation).rows))
    rows = [
        [f"{-_number(cell):f}" if n == index and id(row) in turned else cell for n, cell in enumerate(row)]
        for row in table.rows
    ]
    return replace(table, rows=rows)


def _unique(table: Table, name: str, operation: JsonObject) -> Table:
    firsts: dict[str, Row] = {}
    for cell, row in zip(table.cells(operation.get("column")), table.rows, strict=True):
        firsts.setdefault(cell, row)
    return replace(table, rows=list(firsts.values()))


def _words(table: Table, name: str, operation: JsonObject) -> Table:
    return Table([], [[word] for cell in table.cells(operation.get("column")) for word in cell.split()])


def _figures(table: Table, name: str, operation: JsonObject) -> Table:
    """The amount that each row ends with. Rows that end otherwise, such as a title, are left out."""
    found = (_LAST_AMOUNT.search(cell[-80:]) for cell in table.cells(operation.get("column")))
    return Table([], [[each[1]] for each in found if each])


def _sort(table: Table, name: str, operation: JsonObject) -> Table:
    column = operation.get("column")
    is_numeric = table.is_numeric(column)
    keys: list[Any] = [amount(cell) or 0 if is_numeric else cell.casefold() for cell in table.cells(column)]
    order = sorted(range(len(keys)), key=keys.__getitem__, reverse=bool(operation.get("descending")))
    return replace(table, rows=[table.rows[n] for n in order])


def _slice(table: Table, name: str, operation: JsonObject) -> Table:
    if name == "reverse":
        return replace(table, rows=table.rows[::-1])
    if not str(operation[name]).isdecimal():
        raise ToolError(f"{name} needs a number of rows.")
    count, rows = int(operation[name]), table.rows
    cut = max(len(rows) - count, 0)
    return replace(
        table,
        rows={"first": rows[:count], "last": rows[cut:], "skip": rows[count:], "skip_last": rows[:cut]}[name],
    )


def _columns(table: Table, name: str, operation: JsonObject) -> Table:
    indexes = [table.index(column) for column in _listed(operation[name])]
    if name == "without_columns":
        indexes = [n for n in range(len(table.header)) if n not in indexes]
    header, *rows = ([row[n] for n in indexes] for row in [table.header, *table.rows])
    return replace(table, header=header, rows=rows)


def _total(table: Table, name: str, operation: JsonObject) -> Table:
    """One figure, or with `by` a row for each group."""
    columns, by = _listed(operation.get("column") or ""), operation.get("by")
    combine = str(operation.get("combine", "times"))
    if combine not in _COMBINATIONS:
        raise ToolError(f"combine is one of: {', '.join(_COMBINATIONS)}.")
    if not by:
        return Table([], [[_figure(table, name, columns, combine)]])
    groups: dict[str, list[Row]] = {}
    for cell, row in zip(table.cells(by), table.rows, strict=True):
        groups.setdefault(cell, []).append(row)
    rows = [[key, _figure(replace(table, rows=rows), name, columns, combine)] for key, rows in groups.items()]
    return replace(table, header=[by, columns[-1] or name], rows=rows)


def _figure(table: Table, name: str, columns: Sequence[str], combine: str) -> str:
    """Several columns are first combined in each row, as a quantity and a price are."""
    if name == "count":
        return str(len(table.rows))
    rows = filter(all if combine == "times" else any, zip(*map(table.cells, columns), strict=True))
    numbers = [reduce(_COMBINATIONS[combine], map(_number, cells)) for cells in rows]
    if not numbers and name != "sum":
        raise ToolError(f"No row is left to take the {name} of.")
    return format(_TOTALS[name](numbers), "f")


def _share(table: Table, name: str, operation: JsonObject) -> Table:
    """The percentage of the rows, or of a column's sum, that is left after a `keep` or a `drop`."""
    if not (isinstance(test := operation[name], dict) and test.keys() & {"keep", "drop"}):
        raise ToolError("share needs a keep or a drop.")
    columns = _listed(operation.get("column") or "")
    part, whole = (
        _figure(rows, "sum" if any(columns) else "count", columns, "times")
        for rows in (_filter(table, "keep" if "keep" in test else "drop", test), table)
    )
    return Table([], [[to_text(evaluate(f"100 * {part} / {whole}"))]])


def _number(cell: str) -> Decimal:
    if (number := amount(cell or "0")) is None:
        raise ToolError(f"{cell[:80]!r} is not a number.")
    return number


def _each(table: Table, name: str, operation: JsonObject) -> Table:
    """A line for each row, with its cell in place of each `<column>`, and its number for `<#>`."""
    cells = {f"<{column}>": table.cells(column) for column in table.header}
    cells.setdefault("<#>", [str(n + 1) for n in range(len(table.rows))])
    pieces = re.split(r"(<[^<>]+>)", str(operation[name]))
    rows = range(len(table.rows))
    return Table([], [["".join(cells[p][n] if p in cells else p for p in pieces)] for n in rows])


def _compute(table: Table, name: str, operation: JsonObject) -> Table:
    """A new column, from a formula with `<column>` for each of the row's numbers."""
    formulas = _each(table, name, operation).cells(None)
    rows = [[*row, to_text(evaluate(formula))] for row, formula in zip(table.rows, formulas, strict=True)]
    return replace(table, header=[*table.header, str(operation.get("as", "result"))], rows=rows)


def _add_line(table: Table, name: str, operation: JsonObject) -> Table:
    lines = [str(operation[name]), *([table.as_text()] if table.header or table.rows else [])]
    return Table([], [[line] for line in (lines if name == "heading" else reversed(lines))])


def _lay_out(table: Table, name: str, operation: JsonObject) -> Table:
    if name == "numbered":
        return Table([], [[f"{n}. {line}"] for n, line in enumerate(table.cells(None), 1)])
    if name == "join":
        return Table([], [[str(operation[name]).join(table.cells(None))]])
    return (
        replace(table, header=[]) if name == "no_header" else replace(table, separator=str(operation[name]))
    )


def _listed(value: object) -> list[str]:
    return [str(item) for item in value] if isinstance(value, list) else [str(value)]


_OPERATIONS: dict[str, Callable[[Table, str, JsonObject], Table]] = {
    **dict.fromkeys(("keep", "drop"), _filter),
    **dict.fromkeys(("replace", "prefix", "trim", "upper", "lower", "title"), _change),
    "negate": _negate,
    "unique": _unique,
    "words": _words,
    "figures": _figures,
    "sort": _sort,
    **dict.fromkeys(("first", "last", "skip", "skip_last", "reverse"), _slice),
    **dict.fromkeys(("columns", "without_columns"), _columns),
    **dict.fromkeys(("count", *_TOTALS), _total),
    **dict.fromkeys(("no_header", "separator", "numbered", "join"), _lay_out),
    "share": _share,
    "each": _each,
    "compute": _compute,
    **dict.fromkeys(("heading", "footing"), _add_line),
}
