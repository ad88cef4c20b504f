"""How each channel is doing. Its holder writes that down, so that any process can tell."""

from datetime import datetime, timedelta
from typing import Literal

from wengu.channels.adapters import obstacle
from wengu.channels.records.rows import ChannelTable, stamp
from wengu.core import clock
from wengu.core.frozen import frozen
from wengu.core.language import Language, Phrase
from wengu.home.database import Execute
from wengu.home.sections.channels import ChannelSettings, ChannelsSettings
from wengu.slash.formats import local_time

State = Literal["connected", "connecting", "failed", "stopped"]

_STATES: dict[State, Phrase] = {
    "connected": Phrase("Connected.", "已连接。"),
    "connecting": Phrase("Connecting.", "正在连接。"),
    "failed": Phrase("Failed.", "连接失败。"),
    "stopped": Phrase("Not running: start `wengu serve`.", "未运行：请启动 `wengu serve`。"),
}
_LATELY_SECONDS = 120
_HEARD_LATELY = Phrase("Last heard from {seconds} s ago.", "最近一次响应在 {seconds} 秒前。")
_HEARD_AT = Phrase("Last heard from at {time}.", "最近一次响应在 {time}。")
_UNDELIVERED = Phrase("Not yet delivered: {count}.", "尚未送达：{count} 条。")
_GIVEN_UP = Phrase("Given up in the past day: {count}.", "过去一天放弃发送：{count} 条。")
_TROUBLED = "channel = ? AND (state IN ('waiting', 'held') OR (state = 'failed' AND due > ?))"


@frozen
class Health:
    channel: str
    state: State
    error: str = ""
    progress: datetime | None = None
    """When the platform last answered."""
    undelivered: int = 0
    given_up: int = 0
    delivery_error: str = ""
    """The latest."""

    @property
    def is_well(self) -> bool:
        return self.state == "connected" and not self.delivery_error

    @property
    def reasons(self) -> list[str]:
        """Each as a sentence. They are the platforms' own words, and may name anyone's chat."""
        errors = dict.fromkeys(filter(None, (self.error, self.delivery_error)))
        return [error if error.endswith((".", "'")) else f"{error}." for error in errors]

    def outline(self, language: Language) -> str:
        parts = [_STATES[self.state].say(language)]
        if self.progress:
            parts.append(_heard(self.progress, language))
        for phrase, count in ((_UNDELIVERED, self.undelivered), (_GIVEN_UP, self.given_up)):
            parts.append(phrase.say(language, count=count) if count else "")
        return ("" if language == "zh" else " ").join(filter(None, parts))

    def summary(self, language: Language) -> str:
        return " ".join([self.outline(language), *self.reasons])


def _heard(when: datetime, language: Language) -> str:
    seconds = max(0, int((clock.now() - when).total_seconds()))
    if seconds < _LATELY_SECONDS:
        return _HEARD_LATELY.say(language, seconds=seconds)
    return _HEARD_AT.say(language, time=local_time(when))


class HealthTable(ChannelTable):
    def write(self, state: State, error: str, progress: datetime | None, good_for: timedelta) -> None:
        """After `good_for`, the holder is taken to have died."""
        self.database.query(
            "INSERT INTO channel_health VALUES (?, ?, ?, ?, ?) ON CONFLICT (channel) DO UPDATE SET "
            "state = excluded.state, error = excluded.error, good_until = excluded.good_until, "
            "progress = COALESCE(excluded.progress, channel_health.progress)",
            (self.channel, state, error, clock.stamp(progress), stamp(good_for)),
        )

    def write_fault(self, error: str, good_for: timedelta) -> None:
        """From a server that could not become the holder, so it gives way to one that is."""
        self.database.query(
            "INSERT INTO channel_health VALUES (?, 'failed', ?, NULL, ?) ON CONFLICT (channel) DO UPDATE SET "
            "state = excluded.state, error = excluded.error, good_until = excluded.good_until "
            "WHERE channel_health.good_until <= ? OR channel_health.error = excluded.error",
            (self.channel, error, stamp(good_for), stamp()),
        )


def read_health(query: Execute, settings: ChannelsSettings) -> list[Health]:
    """Of the channels set up here, and of any that a server with other settings is running. It only reads."""
    running = query("SELECT channel FROM channel_health WHERE good_until > ?", (stamp(),))
    names = dict.fromkeys([*settings.configured, *(name for (name,) in running)])
    return [_health(query, name, settings.configured.get(name)) for name in names]


def _health(query: Execute, name: str, settings: ChannelSettings | None) -> Health:
    rows = query("SELECT state, error, progress, good_until FROM channel_health WHERE channel = ?", (name,))
    state, error, progress, good_until = rows[0] if rows else ("stopped", "", None, "")
    if good_until <= stamp():
        error = (obstacle(name, settings) if settings else None) or ""
        state = "failed" if error else "stopped"
    lately = (name, stamp(timedelta(days=-1)))
    counts: dict[str, int] = dict(
        query(f"SELECT state, COUNT(*) FROM channel_outbox WHERE {_TROUBLED} GROUP BY state", lately)
    )
    latest = query(
        f"SELECT error FROM channel_outbox WHERE {_TROUBLED} AND error IS NOT NULL "
        "ORDER BY position DESC LIMIT 1",
        lately,
    )
    return Health(
        name,
        state,
        error,
        datetime.fromisoformat(progress) if progress else None,
        counts.get("waiting", 0) + counts.get("held", 0),
        counts.get("failed", 0),
        latest[0][0] if latest else "",
    )
