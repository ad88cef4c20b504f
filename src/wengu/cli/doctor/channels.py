"""Whether each chat platform has answered lately, and has taken what was sent."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from wengu.cli.doctor.patient import Finding, Patient, Status
from wengu.core.errors import StorageError
from wengu.core.language import Phrase
from wengu.home.database import Execute
from wengu.home.opening import needing_driver

_UNUSED = Phrase("None is set up.", "没有配置任何渠道。")


def channels(patient: Patient) -> Finding:
    if not patient.settings.channels.configured:
        return patient.finds("ok", _UNUSED)
    from wengu.channels.records.health import read_health

    with _reading(patient) as query:
        found = read_health(query, patient.settings.channels)
    status: Status = "ok" if all(each.is_well for each in found) else "warning"
    return patient.finds(
        "failed" if any(each.state == "failed" for each in found) else status,
        " ".join(f"{each.channel}: {each.summary(patient.language)}" for each in found),
    )


@contextmanager
def _reading(patient: Patient) -> Iterator[Execute]:
    """Where no server has made the tables yet, they read as empty."""
    if url := patient.settings.database_url:
        with needing_driver():
            from wengu.home.postgres.server import Server
        with Server(url.get_secret_value()).connect() as server:
            [(is_made,)] = server.run("SELECT to_regclass('channel_health') IS NOT NULL")
            yield lambda sql, values=(): server.run(sql, values) if is_made else []
        return
    path = patient.root / "service.db"
    place = f"{path.as_uri()}?mode=ro" if path.exists() else ":memory:"
    try:
        with closing(sqlite3.connect(place, uri=True)) as file:
            is_made = file.execute("SELECT 1 FROM sqlite_master WHERE name = 'channel_health'").fetchall()
            yield lambda sql, values=(): file.execute(sql, values).fetchall() if is_made else []
    except sqlite3.DatabaseError as error:
        raise StorageError(f"Cannot read {path}: {error}.") from error
