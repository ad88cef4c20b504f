"""What is to go out. A row keeps its words only until it is delivered or given up."""

import json
from dataclasses import asdict
from datetime import timedelta
from itertools import takewhile

from wengu.channels.records.rows import BELL, KEPT, ChannelTable, id_of, read_address, stamp, write_address
from wengu.channels.values import Address, Button
from wengu.core.frozen import frozen
from wengu.core.language import Language

_HEADS = """SELECT id, chat FROM channel_outbox WHERE channel = ? AND due <= ? AND position IN (
    SELECT MIN(position) FROM channel_outbox WHERE channel = ? AND state = 'waiting' GROUP BY chat
) ORDER BY position"""


@frozen
class Content:
    markdown: str = ""
    buttons: tuple[Button, ...] = ()
    replaces: str = ""
    """The platform's id of a draft, which becomes this message."""
    amends: str = ""
    """An earlier parcel, whose last message is rewritten if the platform can do that."""
    file_name: str = ""
    data: bytes | None = None
    language: Language = "en"
    """For saying that the file cannot be sent."""


@frozen
class Parcel:
    id: str
    address: Address
    content: Content
    user_id: str | None = None
    job_run: str | None = None
    pieces_sent: int = 0
    failures: int = 0


def amendment_of(parcel_id: str) -> str:
    """The id of the parcel that amends it, which for a question is the record of its answer."""
    return id_of(parcel_id, "amended")


class OutboxTable(ChannelTable):
    """A parcel is "waiting", "held" until its chat's user writes, "delivered" or "failed"."""

    def post(self, parcel: Parcel) -> bool:
        """False if one of this id was posted before."""
        channel, address, content, now = self.channel, parcel.address, parcel.content, stamp()
        route = (parcel.id, channel, channel, address.chat, write_address(address))
        body = json.dumps(asdict(content) | {"data": None})
        is_new = self.database.query(
            "INSERT INTO channel_outbox "
            "(id, channel, position, chat, address, user_id, job_run, posted, due, body, data, state) "
            "VALUES (?, ?, (SELECT COALESCE(MAX(position), 0) + 1 FROM channel_outbox WHERE channel = ?), "
            "?, ?, ?, ?, ?, ?, ?, ?, 'waiting') ON CONFLICT DO NOTHING RETURNING id",
            (*route, parcel.user_id, parcel.job_run, now, now, body, content.data),
        )
        BELL.ring(self.topic)
        return bool(is_new)

    def due(self) -> list[tuple[str, str]]:
        """The id and chat of each chat's oldest waiting parcel, if its time has come."""
        return self.database.query(_HEADS, (self.channel, stamp(), self.channel))

    def is_clear(self, chat: str) -> bool:
        sql = "SELECT 1 FROM channel_outbox WHERE channel = ? AND state = 'waiting' AND chat = ? LIMIT 1"
        return not self.database.query(sql, (self.channel, chat))

    def begin(self, parcel_id: str) -> Parcel | None:
        """None if it is no longer due."""
        rows = self.database.query(
            "UPDATE channel_outbox SET tried = ? WHERE id = ? AND state = 'waiting' AND due <= ? "
            "RETURNING address, body, data, user_id, job_run, pieces_sent, failures",
            (now := stamp(), parcel_id, now),
        )
        if not rows:
            return None
        [(address, body, data, *rest)] = rows
        fields = json.loads(body)
        fields |= {"data": data, "buttons": tuple(Button(**each) for each in fields["buttons"])}
        return Parcel(parcel_id, read_address(address), Content(**fields), *rest)

    def advance(self, parcel: Parcel, pieces_sent: int) -> None:
        self._set(parcel, "pieces_sent = ?", pieces_sent)

    def delivered(self, parcel: Parcel, sent_as: str) -> None:
        self._set(parcel, "state = 'delivered', body = NULL, data = NULL, error = NULL, sent_as = ?", sent_as)

    def put_off(self, parcel: Parcel, error: str, seconds: float) -> None:
        due = stamp(timedelta(seconds=seconds))
        self._set(parcel, "failures = failures + 1, tried = NULL, error = ?, due = ?", error, due)

    def hold(self, parcel: Parcel, error: str) -> None:
        """Unless the user has written since this try began."""
        self._set(
            parcel,
            "tried = NULL, error = ?, state = CASE WHEN EXISTS (SELECT 1 FROM channel_inbox AS came "
            "WHERE came.channel = ? AND came.chat = ? AND came.received > channel_outbox.tried) "
            "THEN 'waiting' ELSE 'held' END",
            error,
            self.channel,
            parcel.address.chat,
        )

    def give_up(self, parcel: Parcel, error: str) -> None:
        """Health counts it for a day from now, however long it has waited."""
        assignments = "state = 'failed', body = NULL, data = NULL, tried = NULL, error = ?, due = ?"
        self._set(parcel, assignments, error, stamp())

    def sent_as(self, parcel_id: str) -> str:
        rows = self.database.query("SELECT sent_as FROM channel_outbox WHERE id = ?", (parcel_id,))
        return (rows[0][0] or "") if rows else ""

    def was_shown(self, parcel_id: str, by: str) -> bool:
        """Whether it had gone to the platform by that time."""
        sql = "SELECT 1 FROM channel_outbox WHERE id = ? AND tried <= ?"
        return bool(self.database.query(sql, (parcel_id, by)))

    def unanswered_before(self, question_id: str, at: Address, within: timedelta) -> bool:
        """Whether an earlier question was shown there, and got no answer there."""
        rows = self.database.query(
            "SELECT id, address FROM channel_outbox WHERE channel = ? AND state = 'delivered' AND chat = ? "
            "AND id LIKE ? AND due > ? ORDER BY position",
            (self.channel, at.chat, "question-%", stamp(-within)),
        )
        earlier = takewhile(lambda row: row[0] != question_id, rows)
        return any(
            not self.database.query("SELECT 1 FROM channel_outbox WHERE id = ?", (amendment_of(asked),))
            for asked, place in earlier
            if read_address(place).thread == at.thread
        )

    def prune(self) -> None:
        sql = "DELETE FROM channel_outbox WHERE channel = ? AND state != 'waiting' AND due < ?"
        self.database.query(sql, (self.channel, stamp(-KEPT)))

    def _set(self, parcel: Parcel, assignments: str, *values: object) -> None:
        self.database.query(f"UPDATE channel_outbox SET {assignments} WHERE id = ?", (*values, parcel.id))
