"""What is stored, as the JSON objects that `--json` and the API both give."""

from dataclasses import asdict, fields
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from wengu.slash.listings import why_suspended

if TYPE_CHECKING:
    from wengu.agent import Agent
    from wengu.memory.entry import Entry
    from wengu.schedules.job import Job
    from wengu.schedules.runs import Run
    from wengu.skills.skill import Skill

Fields = dict[str, object]

_OF_SKILL = ("name", "description", "version", "status", "path", "warnings", "read_only", "is_unvetted")
_OF_RUN = ("status", "is_late", "missed", "output", "error", "delivery", "delivery_error", "session")


def entry_fields(entry: "Entry") -> Fields:
    return {field.name: getattr(entry, field.name) for field in fields(entry) if field.name != "change"}


def entry_details(entry: "Entry", agent: "Agent") -> Fields:
    store = agent.memory
    return entry_fields(entry) | {
        **asdict(store.usage(entry)),
        "status": entry.status(store.today()),
        "strength": round(store.strength(entry), 2),
        "history": [entry_fields(old) for old in store.history(entry.id)],
    }


def skill_fields(skill: "Skill") -> Fields:
    return {name: getattr(skill, name) for name in _OF_SKILL}


def listed_skill(skill: "Skill", agent: "Agent") -> Fields:
    waiting = {"proposal": agent.skills.proposal(skill), "suspended": why_suspended(skill, agent)}
    return skill_fields(skill) | waiting


def skill_details(skill: "Skill", agent: "Agent") -> Fields:
    return skill_fields(skill) | {"text": skill.text, "proposal": agent.skills.proposal(skill)}


def change_details(id: str, agent: "Agent") -> Fields:
    return asdict(agent.journal.get(id)) | {"diff": agent.journal.diff(id)}


def event_records(session: str, agent: "Agent") -> list[Fields]:
    from wengu.sessions.codec import to_json

    return [
        {"seq": each.seq, "time": each.time, **to_json(each.event)} for each in agent.sessions.show(session)
    ]


def job_fields(job: "Job", agent: "Agent") -> Fields:
    from wengu.schedules.describing import in_short, next_runs
    from wengu.schedules.runs import Runs

    latest = Runs(agent.kit.home.database).of(job.id, 1)
    return {
        "id": job.id,
        "name": job.name,
        "kind": job.kind,
        "text": job.text,
        "skill": job.skill,
        "values": job.values,
        "schedule": in_short(job.schedule, "en"),
        "timezone": job.zone.key,
        "status": job.status,
        "reason": job.reason,
        "failures": job.failures,
        "next_run": job.next_run and job.next_run.astimezone(job.zone),
        "next_runs": next_runs(job.schedule) if job.next_run else [],
        "missed": job.missed,
        "workspace": job.workspace,
        "to": destination(job),
        "allow": [rule.model_dump() for rule in job.permissions.allow],
        "allow_all": job.permissions.approves_all,
        "last_run": run_fields(job, latest[0]) if latest else None,
    }


def job_details(job: "Job", agent: "Agent") -> Fields:
    from wengu.schedules.runs import Runs

    runs = Runs(agent.kit.home.database).of(job.id)
    return job_fields(job, agent) | {"runs": [run_fields(job, run) for run in runs]}


def run_fields(job: "Job", run: "Run") -> Fields:
    return {"job": job.id, "due": run.due.astimezone(job.zone)} | {
        name: getattr(run, name) for name in _OF_RUN
    }


def destination(job: "Job") -> str:
    """Of a webhook only the host, since the rest is its key."""
    if job.delivery.kind != "webhook":
        return job.delivery.address
    return urlsplit(job.delivery.address).hostname or "webhook"
