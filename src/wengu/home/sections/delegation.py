"""`[delegation]` and `[agent_roles.NAME]`: the limits of subagents and teams, and their specialists."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

RoleName = Annotated[str, Field(pattern=r"^[\w-]+$", max_length=64)]


class Role(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    instructions: str = Field(default="", max_length=20_000)
    """What the specialist is told besides its task."""
    tools: tuple[str, ...] | None = Field(default=None, max_length=200)
    """Name patterns of its tools. Unset, it has those of whoever hands out the work."""
    model: str | None = Field(default=None, min_length=1)
    """`provider:name`, or a name on the main model's server."""
    max_steps: int | None = Field(default=None, ge=1)
    """Its steps, in place of `delegation.max_steps`."""


class DelegationSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    max_steps: int = Field(default=10, ge=1)
    """A subagent's steps, unless its role says otherwise. Never above the main `max_steps`."""
    max_depth: int = Field(default=2, ge=1, le=5)
    """Levels of subagents. With 1, they cannot delegate."""
    max_parallel: int = Field(default=4, ge=1, le=32)
    """Children of one parent that run at once. The rest wait."""
    max_team_steps: int = Field(default=150, ge=3)
    """Steps in one run of a team."""
