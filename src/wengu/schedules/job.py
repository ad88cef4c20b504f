"""A job: what to do, when, with which permissions, and where the result goes."""

import secrets
from collections.abc import Mapping
from dataclasses import KW_ONLY, field
from datetime import datetime
from pathlib import Path
from typing import Literal
from zoneinfo import ZoneInfo

from wengu.core.frozen import frozen
from wengu.home.sections.permissions import Rule
from wengu.schedules.schedule import Schedule

Kind = Literal["prompt", "skill", "reminder", "learning"]
Missed = Literal["catch_up", "skip"]
Status = Literal["active", "paused", "done"]


@frozen
class Permissions:
    """What was granted when the job was made. Nobody is there to ask, so all else that asks is refused."""

    allow: tuple[Rule, ...] = ()
    """These replace `permissions.allow` for the job's runs, so they include its rules of that day."""
    approves_all: bool = False
    grants: tuple[str, ...] = ()
    """The ids of the stored grants that held then. No later grant counts."""
    deny: tuple[Rule, ...] = ()
    """This and the rest bound the job's maker. The worker's settings may lack them, so the job keeps them."""
    ask: tuple[Rule, ...] = ()
    forbidden_commands: tuple[str, ...] = ()
    tools: tuple[str, ...] | None = None
    """The setting `allowed_tools`."""

    def exceeds(self, other: "Permissions") -> bool:
        """Whether these may allow something that `other` does not."""
        has_more_tools = other.tools is not None and (
            self.tools is None or not set(self.tools) <= set(other.tools)
        )
        return (
            self.approves_all > other.approves_all
            or has_more_tools
            or any(rule not in other.allow for rule in self.allow)
            or any(rule not in self.deny for rule in other.deny)
            or any(rule not in self.ask for rule in other.ask)
            or not set(other.forbidden_commands) <= set(self.forbidden_commands)
        )


@frozen
class Delivery:
    """Where a result goes besides the job's conversation."""

    kind: Literal["none", "file", "webhook"] = "none"
    address: str = ""
    """An absolute path, or a URL."""


def new_id() -> str:
    return secrets.token_hex(4)


@frozen
class Job:
    _: KW_ONLY
    id: str = field(default_factory=new_id)
    name: str
    kind: Kind
    schedule: Schedule
    workspace: Path
    text: str = ""
    """The prompt, or the words of the reminder."""
    skill: str = ""
    values: Mapping[str, str] = field(default_factory=dict)
    """For the skill's parameters."""
    missed: Missed = "catch_up"
    permissions: Permissions = Permissions()
    delivery: Delivery = Delivery()
    conversation: str = ""
    """The one to report into. Empty means a conversation of the job's own."""
    status: Status = "active"
    reason: str = ""
    """Why it is paused."""
    failures: int = 0
    """Runs that failed in a row."""
    next_run: datetime | None = None
    """In UTC. The store sets it, and only an active job has one."""

    @property
    def zone(self) -> ZoneInfo:
        return self.schedule.zone
