"""The database on a PostgreSQL server, which many processes and owners share."""

import copy
import hashlib
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from weakref import WeakValueDictionary

from psycopg.pq import TransactionStatus

from wengu.core.errors import StorageError, WenguError
from wengu.home.database import Database, Execute, Migrations, Row
from wengu.home.locks import PATIENCE_SECONDS
from wengu.home.postgres.connection import Connection
from wengu.home.postgres.leases import Leases
from wengu.home.postgres.schema import migrate
from wengu.home.postgres.server import Pool, Server

_CONNECTIONS = 10
_HOME_COLUMNS = """
    SELECT attrelid::regclass::text, attname::text FROM pg_attribute
    WHERE attnum > 0 AND NOT attisdropped AND attname != 'rowid' AND attrelid IN (
        SELECT attrelid FROM pg_attribute
        WHERE attname = 'rowid' AND attidentity = 'a' AND pg_table_is_visible(attrelid)
    ) ORDER BY attrelid, attnum
"""


class _Current(threading.local):
    connection: Connection | None = None
    """Set while this thread is in a transaction."""


class PostgresDatabase(Database):
    """Its own handle is the service's, whose owner is the empty name."""

    def __init__(self, url: str, migrations: Migrations, lease_seconds: float) -> None:
        self.owner = ""
        self._server = Server(url)
        migrate(self._server, migrations)
        limits = {
            "idle_in_transaction_session_timeout": f"{lease_seconds * 800:.0f}ms",
            "lock_timeout": f"{PATIENCE_SECONDS}s",
            "default_transaction_isolation": "read committed",
        }
        self._pool = Pool(self._server, _CONNECTIONS, limits)
        self._leases = Leases(self._server, lease_seconds)
        self._current = _Current()
        self._queues: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._joining = threading.Lock()
        self._is_borrowed = False

    def query(self, sql: str, values: Sequence[object] = ()) -> list[Row]:
        if self._current.connection is not None:
            with self._server.explaining():
                return self._current.connection.run(sql, values)
        if sql.lstrip()[:6].upper() == "SELECT":
            return self._pool.query(sql, values)
        with self.transaction() as execute:
            return execute(sql, values)

    @contextmanager
    def transaction(self) -> Iterator[Execute]:
        """One that is begun inside another, for any owner, becomes part of it."""
        key = int.from_bytes(hashlib.sha256(self.owner.encode()).digest()[:7])
        take_turn = f"SELECT pg_advisory_xact_lock({key})"
        if self._current.connection is not None:
            self.query(take_turn)
            yield self.query
            return
        fence = self._leases.fence()
        with self._queue(), self._pool.begin_with(f"BEGIN; {take_turn}; {fence.sql}") as (connection, found):
            fence.require_held(found)
            self._current.connection = connection
            try:
                yield self.query
            finally:
                self._current.connection = None
            if connection.info.transaction_status != TransactionStatus.INTRANS:
                raise StorageError(f"A transaction in {self._server.name} failed. None of it was written.")
            connection.run("COMMIT")

    def unflushed(self) -> AbstractContextManager[None]:
        return nullcontext()  # The server already flushes the commits of many clients together.

    def lock(
        self, name: str, *, busy: WenguError, wait: float = PATIENCE_SECONDS
    ) -> AbstractContextManager[None]:
        return self._leases.hold(self.owner, name, busy, wait)

    def for_owner(self, owner: str) -> "PostgresDatabase":
        handle = copy.copy(self)
        handle.owner, handle._is_borrowed = owner, True
        return handle

    def tables(self) -> dict[str, list[str]]:
        columns: dict[str, list[str]] = {}
        for table, column in self.query(_HOME_COLUMNS):
            columns.setdefault(table, []).append(column)
        return columns

    def scrub(self) -> None:
        """Frees the space for reuse. Only VACUUM FULL overwrites it, and that would stop every user."""
        self._pool.query(f"VACUUM (SKIP_LOCKED) {', '.join([*self.tables(), 'home_objects'])}")

    def close(self) -> None:
        if not self._is_borrowed:
            self._leases.close()
            self._pool.close()

    def _queue(self) -> threading.Lock:
        """Were a frozen process's threads all queued at the server, each would hold it up for a timeout."""
        with self._joining:
            return self._queues.setdefault(self.owner, threading.Lock())
