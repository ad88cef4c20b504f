"""One connection, on which a statement is one call of libpq.

A cursor would give up the GIL several times for each statement, and in a busy service wait each time to get
it back.
"""

from collections.abc import Sequence
from functools import cached_property

import psycopg
from psycopg import adapt
from psycopg.abc import Transformer
from psycopg.errors import error_from_result
from psycopg.pq import ExecStatus
from psycopg.pq.abc import PGresult

from wengu.home.database import Row
from wengu.home.postgres import dialect

_MOST_PREPARED = 256


class Connection(psycopg.Connection[Row]):
    """Open it with `autocommit`, since `run` begins no transaction."""

    def run(self, sql: str, values: Sequence[object] = ()) -> list[Row]:
        """Statements that take no values may be several. The rows are then the last one's."""
        statement = dialect.statement(sql)
        result = self._checked(self._bound(statement, values) if values else self.pgconn.exec_(statement))
        if not result.ntuples:
            return []
        self._transformer.set_pgresult(result)
        rows = self._transformer.load_rows(0, result.ntuples, tuple)
        result.clear()  # or a whole journal could stay in memory until the next statement
        return dialect.loaded(rows)

    def _bound(self, statement: bytes, values: Sequence[object]) -> PGresult:
        transformer = self._transformer
        dumped = transformer.dump_sequence(dialect.stored(values), [adapt.PyFormat.AUTO] * len(values))
        key = (statement, transformer.types)
        if key not in self._names and len(self._names) < _MOST_PREPARED:
            name = f"wengu_{len(self._names)}".encode()
            self._checked(self.pgconn.prepare(name, statement, transformer.types))
            self._names[key] = name
        if key not in self._names:
            return self.pgconn.exec_params(statement, dumped, transformer.types, transformer.formats)
        return self.pgconn.exec_prepared(self._names[key], dumped, transformer.formats)  # type: ignore[arg-type]

    def _checked(self, result: PGresult) -> PGresult:
        if result.status in (ExecStatus.COMMAND_OK, ExecStatus.TUPLES_OK):
            return result
        error = error_from_result(result)
        raise psycopg.OperationalError(str(error)) if self.broken else error

    @cached_property
    def _transformer(self) -> Transformer:
        return adapt.Transformer(self)

    @cached_property
    def _names(self) -> dict[tuple[bytes, tuple[int, ...] | None], bytes]:
        """Of the statements that the server has prepared, each for the types of its values."""
        return {}
