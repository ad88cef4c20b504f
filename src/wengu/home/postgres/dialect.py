"""Making PostgreSQL take the SQL and the values that SQLite takes, and answer alike."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from itertools import count

from wengu.home.database import Row

_TYPES = {"TEXT": 'TEXT COLLATE "C"', "INTEGER": "BIGINT", "REAL": "DOUBLE PRECISION", "BLOB": "BYTEA"}
_ESCAPE = "\ufdd0"
"""PostgreSQL's text cannot hold NUL, so this noncharacter and a letter stand for it, or for itself."""


@lru_cache(maxsize=1024)
def statement(sql: str) -> bytes:
    numbers = count(1)
    numbered = re.sub(r"'[^']*'|\?", lambda found: f"${next(numbers)}" if found[0] == "?" else found[0], sql)
    return numbered.replace(" NOT INDEXED", "").encode()


def definition(sql: str) -> str:
    """Columns as wide as SQLite's, with text that sorts as its does, whatever the server's locale."""
    return re.sub(rf"\b({'|'.join(_TYPES)})\b", lambda found: _TYPES[found[0]], sql)


def stored(values: Iterable[object]) -> list[object]:
    return [_stored(value) for value in values]


def loaded(rows: Iterable[Row]) -> list[Row]:
    return [tuple(map(_loaded, row)) for row in rows]


def _stored(value: object) -> object:
    if isinstance(value, str):
        return value.replace(_ESCAPE, f"{_ESCAPE}e").replace("\0", f"{_ESCAPE}0")
    return int(value) if isinstance(value, bool) else value


def _loaded(value: object) -> object:
    if isinstance(value, str):
        return value.replace(f"{_ESCAPE}0", "\0").replace(f"{_ESCAPE}e", _ESCAPE)
    if isinstance(value, Decimal):  # a sum or an average
        return int(value) if value.as_tuple().exponent == 0 else float(value)
    return value
