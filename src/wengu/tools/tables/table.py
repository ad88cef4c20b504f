"""Rows of cells. A text file is a table of one nameless column, unless it is a JSON list of records."""

import csv
import io
import json
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from pathlib import PurePath

from wengu.core.errors import ToolError
from wengu.core.frozen import frozen
from wengu.core.patterns import Pattern
from wengu.home.textfiles import with_line_feeds

Row = list[str]

_MAX_CELLS = 20_000_000
_OPENS_RECORDS = Pattern(r"\s*\[\s*\{")
_AMOUNT = Pattern(r"(-?)[$€£¥￥]?(-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?)元?")
_TOTAL = Pattern(r"(?i)(?:(?P<sure>(?:grand|sub)[ -]?total|[合总小共] ?计)|totals?|sum|汇总)[:：]?")


@frozen
class Table:
    header: Row
    """Empty for plain lines."""
    rows: list[Row]
    separator: str = ","

    def index(self, column: str | None) -> int:
        names = [name.strip().casefold() for name in self.header]
        if not column and len(names) <= 1:
            return 0
        if (column or "").strip().casefold() not in names:
            raise ToolError(
                f"There is no column {column!r}. The columns are: {', '.join(self.header) or 'none'}."
            )
        return names.index((column or "").strip().casefold())

    def cells(self, column: str | None) -> list[str]:
        """With no column, each whole row."""
        if not column:
            return [self.separator.join(row) for row in self.rows]
        index = self.index(column)
        return [row[index].strip() for row in self.rows]

    def is_numeric(self, column: str | None) -> bool:
        cells = list(filter(None, self.cells(column)))
        return bool(cells) and all(amount(cell) is not None for cell in cells)

    def without_totals(self, unless_named_in: str) -> "Table":
        """Less its own rows of totals. A plain "Total" may be a name, so more must show that it is one."""
        labels = [_TOTAL.fullmatch(next(filter(None, map(str.strip, row)), "")) for row in self.rows]
        if not (self.header and any(labels)):
            return self
        named, entries = unless_named_in.casefold().split("'"), _Entries()
        for row, label in zip(self.rows, labels, strict=True):
            may_be_one = label and entries.rows and label[0].casefold() not in named
            if not (label and may_be_one and (label["sure"] or entries.are_totalled_by(row))):
                entries.add(row)
        return replace(self, rows=entries.rows)

    def as_text(self) -> str:
        rows = [self.header, *self.rows] if self.header else self.rows
        if all(len(row) == 1 for row in rows) or len(self.separator) != 1 or self.separator == " ":
            return "\n".join(self.separator.join(row) for row in rows)
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator, lineterminator="\n").writerows(rows)
        return text.getvalue().removesuffix("\n")


class _Entries:
    """The rows so far, with each column's sum and the columns that have a blank."""

    def __init__(self) -> None:
        self.rows: list[Row] = []
        self._sums: dict[int, Decimal] = {}
        self._optional: set[int] = set()

    def add(self, row: Row) -> None:
        self.rows.append(row)
        for n, cell in enumerate(row):
            self._sums[n] = self._sums.get(n, 0) + (amount(cell) or Decimal(0))
            if not cell.strip():
                self._optional.add(n)

    def are_totalled_by(self, row: Row) -> bool:
        """It lacks what every entry has, or it adds up. Beside a lone entry, one equal figure is chance."""
        if any(not cell.strip() and n not in self._optional for n, cell in enumerate(row)):
            return True
        agree = [figure == self._sums.get(n) for n, figure in enumerate(map(amount, row)) if figure]
        return any(agree) and (len(self.rows) > 1 or all(agree))


def is_table(path: str) -> bool:
    return PurePath(path).suffix.lower() in (".csv", ".tsv")


def parse_table(text: str, *, has_header: bool) -> Table:
    if records := _records(text):
        keys = list(dict.fromkeys(key for record in records for key in record))
        _require_room(len(keys), len(records))
        return Table(keys, [[_cell(record.get(key)) for key in keys] for record in records])
    lines = with_line_feeds(text).removesuffix("\n").split("\n") if text else []
    if not has_header or not text.strip():
        return Table([], [[line] for line in lines])
    separator = max(",\t;|", key=next(filter(str.strip, lines)).count)
    if lines[0] == f"sep={separator}" and any(lines[1:]):  # a hint for Excel
        del lines[0]
    try:
        header, *rows = (row for row in csv.reader(io.StringIO("\n".join(lines)), delimiter=separator) if row)
    except csv.Error as error:
        raise ToolError(f"This is not a table: {error}.") from error
    filled = [row for row in rows if any(map(str.strip, row))]
    _require_room(len(header), len(filled))
    return Table(header, [row + [""] * (len(header) - len(row)) for row in filled], separator)


def _require_room(columns: int, rows: int) -> None:
    """Short rows are padded, so a small file can make a vast table."""
    if columns * rows > _MAX_CELLS:
        raise ToolError(f"{columns:,} columns in {rows:,} rows are over the limit of {_MAX_CELLS:,} cells.")


def _records(text: str) -> list[dict[str, object]]:
    try:
        found = json.loads(text, parse_float=str) if _OPENS_RECORDS.match(text) else []
    except (ValueError, RecursionError):
        return []
    return found if all(isinstance(record, dict) for record in found) else []


def _cell(value: object) -> str:
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


@lru_cache(maxsize=4096)
def amount(cell: str) -> Decimal | None:
    found = _AMOUNT.fullmatch(cell.strip())
    return Decimal(found[2].replace(",", "")) * (-1 if found[1] else 1) if found else None
