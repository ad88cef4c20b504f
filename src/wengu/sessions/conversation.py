"""One open conversation: the log that a turn writes to."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext

from wengu.core import clock
from wengu.core.errors import UsageError
from wengu.core.events import Event, LiveEvent
from wengu.core.language import Phrase
from wengu.core.model import Reply, TextDelta
from wengu.home.database import Database
from wengu.home.locks import conversation_lock
from wengu.sessions.records import Record, insert_record, select_records

Listener = Callable[[LiveEvent], object]
_BUSY = Phrase(
    "The conversation {name!r} is busy with another turn. Wait, or use another.",
    "对话 {name!r} 正在处理另一条消息。请稍候，或换一个对话。",
)


class BusyError(UsageError):
    """Another turn has the conversation."""


class Conversation:
    def __init__(self, database: Database, owner: str, name: str) -> None:
        self.name = name
        self._database = database
        self._owner = owner
        self._records: list[Record] = []
        self._events: list[Event] = []
        self._listener: Listener | None = None
        self._appending = threading.Lock()
        self._catch_up()

    @property
    def events(self) -> Sequence[Event]:
        return self._events.copy()

    def emit(self, event: LiveEvent) -> None:
        """Store the event durably, unless it is a delta, and only then show it."""
        if not isinstance(event, TextDelta):
            self._append(event)
        if self._listener is not None:
            self._listener(event)

    @contextmanager
    def exclusive(self, listener: Listener | None = None) -> Iterator[None]:
        """Keep other turns out, load what they added, and show each new event to `listener`."""
        busy = BusyError(_BUSY.both(name=self.name))
        with self._database.lock(conversation_lock(self._owner, self.name), busy=busy, wait=0):
            self._catch_up()
            self._listener = listener
            try:
                yield
            finally:
                self._listener = None

    def is_busy(self) -> bool:
        """Whether a turn is running in it, in any process."""
        try:
            with self.exclusive():
                return False
        except BusyError:
            return True

    @property
    def last_seq(self) -> int:
        return self._records[-1].seq if self._records else 0

    def _catch_up(self) -> None:
        with self._appending:
            self._extend(select_records(self._database.query, self._owner, self.name, self.last_seq))

    def _append(self, event: Event) -> None:
        # A reply is flushed with the event after it: a tool's start, or the turn's end.
        flushing = self._database.unflushed() if isinstance(event, Reply) else nullcontext()
        with self._appending, flushing:
            with self._database.transaction() as execute:
                missed, record = [], Record(self.last_seq + 1, clock.now(), event)
                if not insert_record(execute, self._owner, self.name, record):  # another writer got there
                    missed = select_records(execute, self._owner, self.name, self.last_seq)
                    record = Record(missed[-1].seq + 1, clock.now(), event)
                    insert_record(execute, self._owner, self.name, record)
            self._extend([*missed, record])

    def _extend(self, records: Sequence[Record]) -> None:
        self._records += records
        self._events += [record.event for record in records]
