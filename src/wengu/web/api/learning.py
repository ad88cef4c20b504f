"""Feedback, the journal of what was learned, and whether it helps."""

from dataclasses import field
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from wengu.core.errors import NotFoundError
from wengu.core.events import Rating
from wengu.core.frozen import frozen
from wengu.home.changes import Change, Undone
from wengu.learning.metrics.period import MAX_DAYS
from wengu.learning.metrics.report import LearningReport, Status
from wengu.slash.records import Fields, change_details
from wengu.web.api.fields import Body, Limit, Name, Offset, Text
from wengu.web.auth import CurrentService, CurrentUser
from wengu.web.guards.threads import WAITS_FOR_MODEL

router = APIRouter(tags=["learning"])


class Feedback(Body):
    rating: Rating
    text: Text = ""
    session: Name | None = Field(None, description="By default, the latest conversation.")


class Lessons(BaseModel):
    lines: list[str] = Field(description="What was learned, or why nothing was.")


@frozen
class ChangeDetails(Change):
    diff: str = field(kw_only=True)


class Undo(Body):
    change: Name | None = Field(None, description="A change or a batch. By default, the latest lesson.")


@router.post("/feedback", dependencies=WAITS_FOR_MODEL)
def give_feedback(service: CurrentService, user: CurrentUser, feedback: Feedback) -> Lessons:
    """Rate a conversation's latest turn."""
    with service.agent(user) as agent:
        if feedback.session and not agent.sessions.exists(feedback.session):
            raise NotFoundError(f"No conversation is named {feedback.session!r}.")
        session = feedback.session or agent.sessions.latest()
        return Lessons(lines=agent.feedback(feedback.rating, feedback.text, session=session))


@router.get("/journal")
def list_changes(
    service: CurrentService, user: CurrentUser, limit: Limit = 100, offset: Offset = 0
) -> list[Change]:
    """Newest first."""
    with service.agent(user) as agent:
        return agent.journal.log(offset + limit)[offset:]


@router.post("/journal/undo")
def undo_change(service: CurrentService, user: CurrentUser, undo: Undo | None = None) -> Undone:
    with service.agent(user) as agent:
        return agent.journal.undo(undo.change if undo else None)


@router.get("/journal/{id}", response_model=ChangeDetails)
def show_change(service: CurrentService, user: CurrentUser, id: str) -> Fields:
    with service.agent(user) as agent:
        return change_details(id, agent)


@router.get("/learning/status")
def learning_status(service: CurrentService, user: CurrentUser) -> Status:
    """The last and the next batch, the budget, and the week's figures and alerts."""
    with service.agent(user) as agent:
        return agent.learning.status()


@router.get("/learning/report")
def learning_report(
    service: CurrentService, user: CurrentUser, days: Annotated[int, Query(ge=1, le=MAX_DAYS)] = 30
) -> LearningReport:
    """What was learned, what it cost and whether it helped."""
    with service.agent(user) as agent:
        return agent.learning.report(days)
