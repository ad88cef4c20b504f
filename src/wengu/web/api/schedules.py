"""/v1/schedules: jobs that run on time."""

from datetime import datetime
from pathlib import Path
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from wengu.schedules import job, runs
from wengu.slash.job_form import JobForm, is_webhook
from wengu.slash.records import Fields, job_details, job_fields
from wengu.web.api.fields import Body, Line, Name, Text, in_workspace
from wengu.web.auth import CurrentService, CurrentUser

router = APIRouter(prefix="/schedules", tags=["schedules"])


class JobRun(BaseModel):
    job: str
    due: datetime
    status: runs.Status
    is_late: bool
    missed: int
    output: str
    error: str
    delivery: runs.Delivered
    delivery_error: str
    session: str


class Job(BaseModel):
    id: str
    name: str
    kind: job.Kind
    text: str
    skill: str
    values: dict[str, str]
    schedule: str
    timezone: str
    status: job.Status
    reason: str
    failures: int
    next_run: datetime | None
    next_runs: list[datetime]
    missed: job.Missed
    workspace: Path
    to: str
    allow: list[dict[str, Any]]
    allow_all: bool
    last_run: JobRun | None


class JobDetails(Job):
    runs: list[JobRun]


class NewJob(Body):
    schedule: Line = Field(description="Plain words, a time or a cron expression.", examples=["daily 09:30"])
    text: Text = Field("", description="The task, or the words of the reminder.", examples=["Plan my day"])
    timezone: Name | None = None
    name: Name | None = None
    remind: bool = Field(False, description="Deliver the text as it is, with no model.")
    skill: Name | None = None
    values: dict[Name, Text] = Field({}, max_length=100, description="For the skill's recipe.")
    to: Line | None = Field(None, description='A file in the workspace, a URL, or "webhook".')
    session: Name | None = Field(None, description="The conversation to report into.")
    missed: job.Missed = "catch_up"
    allow_tools: tuple[Line, ...] = Field((), max_length=100)
    allow_commands: tuple[Line, ...] = Field((), max_length=100)
    allow_write: tuple[Line, ...] = Field((), max_length=100, description="Patterns in the workspace.")
    allow_all: bool = Field(False, description="Approve whatever it would ask.")

    def form(self, workspace: Path) -> JobForm:
        if self.to and not is_webhook(self.to):
            in_workspace(self.to, workspace, "to")
        for pattern in self.allow_write:
            in_workspace(pattern, workspace, "allow_write")
        return JobForm(
            self.schedule,
            tuple(filter(None, (self.text, *map("=".join, self.values.items())))),
            zone=self.timezone or "",
            name=self.name or "",
            skill=self.skill or "",
            is_reminder=self.remind,
            to=self.to,
            session=self.session or "",
            missed=self.missed,
            tools=self.allow_tools,
            commands=self.allow_commands,
            paths=self.allow_write,
            approves_all=self.allow_all,
        )


class RemovedJob(BaseModel):
    id: str
    name: str


@router.get("", response_model=list[Job])
def list_jobs(service: CurrentService, user: CurrentUser) -> list[Fields]:
    with service.agent(user) as agent:
        return [job_fields(each, agent) for each in agent.schedules.list()]


@router.post("", response_model=Job, status_code=201)
def add_job(service: CurrentService, user: CurrentUser, new: NewJob) -> Fields:
    with service.agent(user) as agent:
        return job_fields(agent.schedules.add(new.form(agent.workspace).job(agent.kit)), agent)


@router.get("/{id}", response_model=JobDetails)
def show_job(service: CurrentService, user: CurrentUser, id: str) -> Fields:
    with service.agent(user) as agent:
        return job_details(agent.schedules.get(id), agent)


@router.post("/{id}/pause", response_model=Job)
def pause_job(service: CurrentService, user: CurrentUser, id: str) -> Fields:
    with service.agent(user) as agent:
        return job_fields(agent.schedules.pause(id), agent)


@router.post("/{id}/resume", response_model=Job)
def resume_job(service: CurrentService, user: CurrentUser, id: str) -> Fields:
    with service.agent(user) as agent:
        return job_fields(agent.schedules.resume(id), agent)


@router.delete("/{id}")
def remove_job(service: CurrentService, user: CurrentUser, id: str) -> RemovedJob:
    with service.agent(user) as agent:
        removed = agent.schedules.remove(id)
    return RemovedJob(id=removed.id, name=removed.name)
