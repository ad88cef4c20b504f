"""Creating and upgrading the tables. The homes', the cluster's and the service's are numbered apart."""

import re

from wengu.core.errors import UsageError
from wengu.home.database import Migrations
from wengu.home.migrations import MIGRATIONS
from wengu.home.postgres import dialect
from wengu.home.postgres.connection import Connection
from wengu.home.postgres.server import Server
from wengu.home.versions import newer_wengu

_CLUSTER: Migrations = (
    (
        """CREATE TABLE leases (
            owner TEXT NOT NULL,
            name TEXT NOT NULL,
            token TEXT NOT NULL UNIQUE,
            expires TIMESTAMPTZ NOT NULL,
            PRIMARY KEY (owner, name)
        )""",
        """CREATE TABLE home_heads (
            owner TEXT PRIMARY KEY,
            head TEXT NOT NULL,
            era TEXT NOT NULL,
            version INTEGER NOT NULL,
            mask_key BLOB NOT NULL,
            purges TEXT NOT NULL
        )""",
        """CREATE TABLE home_objects (
            owner TEXT NOT NULL,
            id TEXT NOT NULL,
            version INTEGER NOT NULL,
            data BLOB NOT NULL,
            PRIMARY KEY (owner, id)
        )""",
        "CREATE INDEX home_objects_by_version ON home_objects (owner, version)",
    ),
)
# Without those of extensions, which some hosts put into every database.
_TABLES = """
    SELECT relname::text FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
    WHERE relkind IN ('r', 'p') AND nspname = current_schema
    AND NOT EXISTS (SELECT 1 FROM pg_depend WHERE objid = pg_class.oid AND deptype = 'e')
"""


def migrate(server: Server, service: Migrations) -> None:
    """One transaction, for which processes that start together queue."""
    with server.connect() as connection:
        connection.run("SET LOCAL idle_in_transaction_session_timeout = '5s'")
        connection.run("SELECT pg_advisory_xact_lock(0, 0)")
        if not (versions := usable_versions(server, connection, service)):
            connection.run("CREATE TABLE migrations (list TEXT NOT NULL, version INTEGER NOT NULL)")
        for name, steps in _lists(service).items():
            _apply(connection, name, steps, versions.get(name, 0))


def usable_versions(server: Server, connection: Connection, service: Migrations) -> dict[str, int]:
    """How far each list has been applied. Refuses a database that this Wengu could not use."""
    what = f"PostgreSQL database {server.name}"
    if connection.run("SHOW server_encoding") != [("UTF8",)]:
        raise UsageError(f"The {what} must be created with the encoding UTF8.")
    tables = {name for (name,) in connection.run(_TABLES)}
    if not {"migrations", "home_heads"} <= tables:
        if tables:
            raise UsageError(
                f"The {what} is not empty: it has tables that are not Wengu's, such as {min(tables)}. "
                "Give Wengu a database of its own."
            )
        return {}
    rows = connection.run("SELECT list, MAX(version) FROM migrations GROUP BY list")
    versions: dict[str, int] = dict(rows)
    for name, steps in _lists(service).items():
        if steps and versions.get(name, 0) > len(steps):
            raise newer_wengu(f"the {what}", name, versions[name], len(steps))
    return versions


def _lists(service: Migrations) -> dict[str, Migrations]:
    return {"home": [_with_row_ids(step) for step in MIGRATIONS], "cluster": _CLUSTER, "service": service}


def _apply(connection: Connection, name: str, steps: Migrations, current: int) -> None:
    for version, statements in enumerate(steps[current:], start=current + 1):
        for statement in statements:
            connection.run(dialect.definition(statement))
        connection.run("INSERT INTO migrations (list, version) VALUES (?, ?)", (name, version))


def _with_row_ids(statements: tuple[str, ...]) -> list[str]:
    """As SQLite's tables have. An owner's writers take turns, so its rows appear in this order."""
    added = []
    for table in re.findall(r"CREATE TABLE (\w+)", " ".join(statements)):
        added.append(f"ALTER TABLE {table} ADD COLUMN rowid INTEGER GENERATED ALWAYS AS IDENTITY")
        added.append(f"CREATE INDEX {table}_by_rowid ON {table} (owner, rowid)")
    return [*statements, *added]
