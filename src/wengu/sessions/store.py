"""One owner's conversations."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import date, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from wengu.core.errors import NotFoundError, UsageError
from wengu.core.events import Delegated, Event, Imported, Spent, TurnEnded, TurnStarted
from wengu.core.frozen import frozen
from wengu.core.language import Phrase
from wengu.core.messages import JsonObject
from wengu.core.model import Reply
from wengu.core.text import abridged_line
from wengu.home.database import Database
from wengu.home.settings import Settings
from wengu.models.prices import Pricer
from wengu.sessions.archive import Hit
from wengu.sessions.codec import TAGS
from wengu.sessions.conversation import Conversation
from wengu.sessions.names import JOB_RUN_PREFIX, checked_name, new_name
from wengu.sessions.records import Record, read_event, select_records
from wengu.sessions.usage import GROUPINGS, UsageRow, add_up, select_spending

if TYPE_CHECKING:
    from wengu.recall.embedding import Embedder
    from wengu.sessions.export import ExportFormat
    from wengu.sessions.search import ArchiveSearch
    from wengu.sessions.steps import Step

_TITLE_CHARACTERS = 80

_SUMMARIES = """
    SELECT summary.session, opening.body, summary.time, summary.turns
    FROM (
        SELECT session, MAX(time) AS time, COUNT(*) FILTER (WHERE role = 'user') AS turns,
            COALESCE(MIN(CASE WHEN role IN ('user', 'assistant') THEN seq END), MIN(seq)) AS first_seq
        FROM (
            SELECT session, seq, time, CASE
                WHEN body LIKE '{"type": "imported", "role": "assistant"%' THEN 'assistant'
                WHEN body LIKE '{"type": "imported", "role": "user"%' OR type != 'imported' THEN 'user'
                ELSE 'other'
            END AS role
            FROM events WHERE owner = ? AND type IN (?, ?)
        ) AS said GROUP BY session
    ) AS summary
    JOIN events AS opening
        ON opening.owner = ? AND opening.session = summary.session AND opening.seq = summary.first_seq
    ORDER BY summary.time DESC, summary.session DESC
"""
_UNKNOWN = Phrase(
    "No conversation is named {name!r}. `wengu sessions list` shows their names.",
    "没有名为 {name!r} 的对话。可用 `wengu sessions list` 查看。",
)


@frozen
class SessionInfo:
    session: str
    title: str
    """The start of the first request."""
    time: datetime
    """When the latest turn began."""
    turns: int


class SessionStore:
    def __init__(
        self,
        database: Database,
        owner: str,
        settings: Settings | None = None,
        *,
        mask: Callable[[str], str] = str,
        index: Path | None = None,
        embedder: "Embedder | None" = None,
    ) -> None:
        """`settings` give the time zone, and the prices of calls that were stored without a cost.

        `mask` hides the secrets in imported text. With no `index` file, the search index is kept in memory.
        """
        self._mask = mask
        self._index = index
        self._embedder = embedder
        self._database = database
        self._owner = owner
        self._settings = settings or Settings()

    def open(self, name: str | None) -> Conversation:
        """Continue or begin a conversation. Nothing is stored until its first event."""
        return Conversation(self._database, self._owner, new_name() if name is None else checked_name(name))

    def exists(self, name: str) -> bool:
        sql = "SELECT 1 FROM events WHERE owner = ? AND session = ? LIMIT 1"
        return bool(self._database.query(sql, (self._owner, checked_name(name))))

    def latest(self) -> str | None:
        """The conversation in which a turn last began or ended. A scheduled job's work does not count."""
        rows = self._database.query(
            "SELECT session FROM events WHERE owner = ? AND type IN (?, ?) AND session NOT LIKE ? "
            "ORDER BY time DESC LIMIT 1",
            (self._owner, TAGS[TurnStarted], TAGS[TurnEnded], f"{JOB_RUN_PREFIX}%"),
        )
        return rows[0][0] if rows else None

    def newest(self, kinds: Collection[type[Event]], limit: int) -> Iterator[tuple[str, Event]]:
        """The latest events of some kinds in any conversation, each with that conversation's name."""
        rows = self._database.query(
            f"SELECT session, body FROM events WHERE owner = ? AND type IN ({', '.join('?' * len(kinds))}) "
            "ORDER BY time DESC, seq DESC LIMIT ?",
            (self._owner, *(TAGS[kind] for kind in kinds), limit),
        )
        return ((session, read_event(body, session)) for session, body in rows)

    def records(self, name: str) -> list[Record]:
        return select_records(self._database.query, self._owner, checked_name(name))

    def show(self, name: str) -> list[Record]:
        """The records of a conversation that must exist."""
        if records := self.records(name):
            return records
        raise NotFoundError(_UNKNOWN.both(name=name))

    def priced(self, name: str) -> Iterator[Record]:
        """As `show`, with each model call's cost where a price is known."""
        pricer = Pricer(self._settings)
        return (_priced(record, pricer) for record in self.show(name))

    def replay(self, name: str) -> "list[Step]":
        """What happened, step by step. Nothing runs."""
        from wengu.sessions.steps import split_steps

        return split_steps(self.priced(name))

    def export(self, name: str | None = None, *, format: "ExportFormat" = "jsonl") -> Iterator[JsonObject]:
        """One JSON object for each line of an export. With no name, every conversation, oldest first."""
        from wengu.sessions.export import EXPORTERS

        if format not in EXPORTERS:
            raise UsageError(f"The format must be {' or '.join(EXPORTERS)}, not {format!r}.")
        rows_of = EXPORTERS[format]
        if name is not None:
            return iter(rows_of(name, self.replay(name)))
        names = [info.session for info in reversed(self.list())]
        return (row for session in names for row in rows_of(session, self.replay(session)))

    def usage(self, *, by: Collection[str] = GROUPINGS, since: date | None = None) -> list[UsageRow]:
        """Every model call, added up."""
        groups = [by] if isinstance(by, str) else by
        spending = select_spending(self._database.query, self._owner, since, Pricer(self._settings))
        return add_up(spending, groups)

    def spending(self, since: date | None = None) -> Iterator[Spent]:
        """Every model call, one by one."""
        calls = select_spending(self._database.query, self._owner, since, Pricer(self._settings))
        return (call for _, call in calls)

    def import_messages(self, rows: Iterable[Mapping[str, object]]) -> int:
        """Store rows of session, role, text, and optionally name and time. Returns how many were new."""
        from wengu.sessions.archive_import import import_rows

        return import_rows(self._database, self._owner, rows, self._settings.timezone, self._mask)

    def withdraw_messages(self, spans: Mapping[str, tuple[int, int]]) -> None:
        """Remove imported messages, given the numbers of the first and the last in each conversation."""
        from wengu.sessions.archive_import import withdraw_rows

        withdraw_rows(self._database, self._owner, spans)
        self.close()
        vars(self).pop("_search", None)
        if self._index:  # without its file, a search in any process reads the log anew
            for file in self._index.parent.glob(f"{self._index.name}*"):
                file.unlink(missing_ok=True)

    def search(self, query: str, limit: int = 10, *, skip_from: tuple[str, int] | None = None) -> list[Hit]:
        """Users' and assistants' messages, best first.

        A running turn gives its conversation and first event's number as `skip_from`, to be left out.
        """
        return self._search.search(query, limit, skip_from)

    def close(self) -> None:
        if "_search" in vars(self):
            self._search.close()

    @cached_property
    def _search(self) -> "ArchiveSearch":
        from wengu.sessions.search import ArchiveSearch

        return ArchiveSearch(
            self._database, self._owner, self._index, self._embedder, self._settings.timezone
        )

    def list(self) -> list[SessionInfo]:
        """Newest first."""
        values = (self._owner, TAGS[TurnStarted], TAGS[Imported], self._owner)
        rows = self._database.query(_SUMMARIES, values)
        return [
            SessionInfo(session, _title(body, session), datetime.fromisoformat(time), turns)
            for session, body, time, turns in rows
        ]


def _priced(record: Record, pricer: Pricer) -> Record:
    match record.event:
        case Reply(message, _, usage) if message.model:
            usage = pricer.priced(usage, message.model, message.issuer, record.time)
        case Spent(_, model, usage):
            usage = pricer.priced(usage, model, None, record.time)
        case Delegated(event=inner):
            inner = _priced(replace(record, event=inner), pricer).event
            return replace(record, event=replace(record.event, event=inner))
        case _:
            return record
    return replace(record, event=replace(record.event, usage=usage))


def _title(body: str, session: str) -> str:
    event = read_event(body, session)
    return abridged_line(event.text, _TITLE_CHARACTERS) if isinstance(event, TurnStarted | Imported) else ""
