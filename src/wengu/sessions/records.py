"""An event as a row of the database."""

import json
from datetime import datetime

from wengu.core import clock
from wengu.core.errors import StorageError
from wengu.core.events import Event
from wengu.core.frozen import frozen
from wengu.home.database import Execute
from wengu.sessions.codec import from_json, to_json

_INSERT = """INSERT INTO events (owner, session, seq, time, type, body) VALUES (?, ?, ?, ?, ?, ?)
    ON CONFLICT DO NOTHING RETURNING seq"""


@frozen
class Record:
    seq: int
    """Counts from 1 within a conversation."""
    time: datetime
    event: Event


def insert_record(execute: Execute, owner: str, session: str, record: Record) -> bool:
    """False if another event has its number."""
    data = to_json(record.event)
    # JSON escapes NUL itself, and reads a lone surrogate back from this escape. Neither fits in SQL text.
    body = json.dumps(data, ensure_ascii=False, default=str).encode("utf-8", "backslashreplace").decode()
    return bool(execute(_INSERT, (owner, session, record.seq, clock.stamp(record.time), data["type"], body)))


def select_records(execute: Execute, owner: str, session: str, after: int = 0) -> list[Record]:
    rows = execute(
        "SELECT seq, time, body FROM events WHERE owner = ? AND session = ? AND seq > ? ORDER BY seq",
        (owner, session, after),
    )
    return [Record(seq, datetime.fromisoformat(time), read_event(body, session)) for seq, time, body in rows]


def read_event(body: str, session: str) -> Event:
    try:
        return from_json(json.loads(body))
    except ValueError as error:
        raise StorageError(
            f"Cannot read the conversation {session!r}: {error}. If a newer Wengu wrote it, upgrade."
        ) from error
