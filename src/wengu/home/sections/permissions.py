"""`[permissions]`: the user's standing rules for the gate."""

import re
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from wengu.home.setting_fields import INTERNAL

MAX_RULES = 1000

FORBIDDEN_COMMANDS = (
    *(f"rm -* {place}" for place in ("/", "/[*]", "~", "~/", "~/[*]", "$HOME", "$HOME/", "$HOME/[*]")),
    "rm *--no-preserve-root*",
    *(f"dd *of=/dev/{disk}*" for disk in ("sd", "vd", "xvd", "nvme", "mmcblk", "disk", "rdisk")),
    "mkfs*",
    "wipefs *",
    "diskutil erase*",
    "shutdown *",
    "reboot *",
    "poweroff *",
    "halt *",
    "kill -* -1",
    "wengu permissions *",
)


def _regular_expression(text: str) -> str:
    try:
        re.compile(text)
    except re.error as error:
        raise ValueError(f"{text!r} is not a regular expression ({error})") from None
    return text


_Pattern = Annotated[str, Field(min_length=1, max_length=4096)]


class Rule(BaseModel):
    """The calls whose tool, and each named argument, fit these wildcard patterns."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    tool: _Pattern
    """A wildcard pattern for the tool's name."""
    arguments: dict[str, _Pattern] = {}
    """Patterns that its arguments must fit, by name."""


class Permissions(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    allow: tuple[Rule, ...] = Field(default=(), max_length=MAX_RULES)
    """Calls that need no approval."""
    only_grants: Annotated[tuple[str, ...] | None, INTERNAL] = None
    """The ids of the only stored grants that count. The worker sets it for each job."""
    ask: tuple[Rule, ...] = Field(default=(), max_length=MAX_RULES)
    """Calls that always ask."""
    deny: tuple[Rule, ...] = Field(default=(), max_length=MAX_RULES)
    """Calls that are refused."""
    forbidden_commands: tuple[_Pattern, ...] = Field(default=FORBIDDEN_COMMANDS, max_length=MAX_RULES)
    """Patterns of commands that are refused. Your own list replaces the default."""
    screen: tuple[Annotated[_Pattern, AfterValidator(_regular_expression)], ...] = Field(
        default=(), max_length=MAX_RULES
    )
    """Regular expressions. A message that matches one is refused."""
