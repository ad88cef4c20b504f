"""Connections to the server, and its faults in words that never hold the password."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg_pool import ConnectionPool

from wengu.core.errors import StorageError, UsageError
from wengu.home.database import DuplicateKeyError, Row
from wengu.home.postgres.connection import Connection

_WAIT_SECONDS = 10
_DEFAULTS = {"connect_timeout": "5", "tcp_user_timeout": "15000", "keepalives_idle": "10"}
_OUTSIDE_FAULTS = (
    psycopg.OperationalError,
    psycopg.errors.IdleInTransactionSessionTimeout,
    psycopg.errors.InsufficientPrivilege,
    psycopg.errors.ReadOnlySqlTransaction,
)


class Server:
    def __init__(self, url: str) -> None:
        parts = _parts(url)
        self.name = f"{parts.get('dbname', '')} at {parts.get('host', 'localhost')}:{parts.get('port', 5432)}"
        self.conninfo = make_conninfo("", **{**_DEFAULTS, **parts, "client_encoding": "UTF8"})

    @contextmanager
    def connect(self) -> Iterator[Connection]:
        """For one transaction. Unlike a pool, this fails at once, and says why."""
        with self.explaining():
            try:
                connection = Connection.connect(self.conninfo, autocommit=True)
            except (psycopg.ProgrammingError, UnicodeError) as error:  # an option's value, or the host's name
                raise UsageError(f"database_url is not valid: {error}.") from None
            with connection:
                connection.run("BEGIN")
                yield connection

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except psycopg.errors.UniqueViolation as error:
            raise DuplicateKeyError(f"The database refused a {error.diag.message_primary}.") from error
        except _OUTSIDE_FAULTS as error:
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            raise StorageError(
                f"Cannot use the PostgreSQL database {self.name}: {cause}. "
                "Check that the server is running, and that database_url is right."
            ) from error


class Pool:
    def __init__(self, server: Server, size: int, settings: Mapping[str, str]) -> None:
        def configure(connection: Connection) -> None:
            for setting in settings.items():
                connection.run("SELECT set_config(?, ?, false)", setting)

        self._server = server
        self._pool: ConnectionPool[Connection] = ConnectionPool(
            server.conninfo,
            connection_class=Connection,
            kwargs={"autocommit": True},
            configure=configure,
            min_size=1,
            max_size=size,
            reconnect_timeout=_WAIT_SECONDS,  # or the pauses between tries would grow to minutes
            num_workers=2,
            open=True,
        )

    @contextmanager
    def begin_with(self, sql: str, values: Sequence[object] = ()) -> Iterator[tuple[Connection, list[Row]]]:
        """A connection that has run a statement, which must be safe to repeat.

        After a restart of the server every pooled connection is dead, and only using one shows it.
        """
        with self._server.explaining():
            for spare in reversed(range(self._pool.max_size + 1)):
                with self._pool.connection(_WAIT_SECONDS) as connection:
                    try:
                        rows = connection.run(sql, values)
                    except psycopg.OperationalError:
                        if connection.broken and spare:
                            continue
                        raise
                    yield connection, rows
                    return

    def query(self, sql: str, values: Sequence[object] = ()) -> list[Row]:
        with self.begin_with(sql, values) as (_, rows):
            return rows

    def close(self) -> None:
        self._pool.close()


def _parts(url: str) -> dict[str, str]:
    """The driver's own complaint would quote the URL, and so would one about a misread host or port."""
    wrong = UsageError(
        "database_url must look like postgresql://USER:PASSWORD@HOST:5432/DATABASE. "
        "In a password, write @ as %40, / as %2F and % as %25."
    )
    try:
        parts = {name: str(value) for name, value in conninfo_to_dict(url).items()}
    except (psycopg.ProgrammingError, UnicodeError):
        raise wrong from None
    is_misread = "@" in parts.get("host", "") + parts.get("dbname", "")
    if is_misread or not re.match("postgres(ql)?://", url) or re.search(r"[^\d,]", parts.get("port", "")):
        raise wrong
    return parts
