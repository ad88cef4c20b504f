"""/v1/skills: what Wengu has learned to do, and the user's decisions about it."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from wengu.home.changes import Change
from wengu.skills.versions import Version
from wengu.slash.records import Fields, listed_skill, skill_details
from wengu.web.api.fields import Limit, Offset
from wengu.web.auth import CurrentService, CurrentUser

router = APIRouter(prefix="/skills", tags=["skills"])


class _Skill(BaseModel):
    name: str
    description: str
    version: int
    status: str
    path: Path | None
    warnings: list[str]
    read_only: bool
    is_unvetted: bool
    proposal: str | None = Field(description="The diff of a change that waits to be accepted.")


class ListedSkill(_Skill):
    suspended: str | None = Field(description="Why its recipe does not run at present.")


class SkillDetails(_Skill):
    text: str = Field(description="Its SKILL.md.")


class SkillDecision(BaseModel):
    change: Change | None = Field(description="What an undo takes back. Vetting a recipe changes no file.")


@router.get("", response_model=list[ListedSkill])
def list_skills(
    service: CurrentService, user: CurrentUser, limit: Limit = 1000, offset: Offset = 0
) -> list[Fields]:
    with service.agent(user) as agent:
        return [listed_skill(skill, agent) for skill in agent.skills.list()[offset:][:limit]]


@router.get("/{name}", response_model=SkillDetails)
def show_skill(service: CurrentService, user: CurrentUser, name: str) -> Fields:
    with service.agent(user) as agent:
        return skill_details(agent.skills.get(name), agent)


@router.get("/{name}/history")
def show_skill_history(service: CurrentService, user: CurrentUser, name: str) -> list[Version]:
    """Oldest first, each with how it has done."""
    with service.agent(user) as agent:
        return agent.skills.history(name)


@router.post("/{name}/accept")
def accept_skill(service: CurrentService, user: CurrentUser, name: str) -> SkillDecision:
    with service.agent(user) as agent:
        return SkillDecision(change=agent.skills.accept(name))


@router.post("/{name}/reject")
def reject_skill(service: CurrentService, user: CurrentUser, name: str) -> SkillDecision:
    with service.agent(user) as agent:
        return SkillDecision(change=agent.skills.reject(name))


@router.post("/{name}/restore")
def restore_skill(
    service: CurrentService,
    user: CurrentUser,
    name: str,
    version: Annotated[int | None, Query(ge=0, lt=10**9)] = None,
) -> SkillDecision:
    """Bring back an archived or deprecated skill, or an earlier version."""
    with service.agent(user) as agent:
        return SkillDecision(change=agent.skills.restore(name, version))
