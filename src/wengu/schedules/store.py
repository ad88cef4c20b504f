"""One owner's jobs, in the home's database."""

import builtins
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import cache

from pydantic import TypeAdapter

from wengu.core import clock
from wengu.core.errors import NotFoundError, UsageError
from wengu.core.language import Phrase, detect_language
from wengu.home.database import Database, Execute
from wengu.schedules.job import Job

MOST_JOBS = 200
"""Not counting those that are done."""

_PASSED = Phrase(
    "The time of {name!r} has passed. Add it again with a new time.",
    "“{name}”的时间已过。请换个时间重新添加。",
)
_FULL = Phrase(
    "There are already {most} jobs, which is the limit. Remove one first.",
    "已有 {most} 个任务，达到上限。请先删除一个。",
)
_UNKNOWN = Phrase(
    "There is no job {name!r}. `wengu cron list` shows them.",
    "没有“{name}”这个任务。可用 `wengu cron list` 查看。",
)
_NAMESAKES = Phrase(
    "Several jobs are named {name!r}. Give an id: {ids}.", "有多个任务叫“{name}”。请给出编号：{ids}。"
)


def _refusal(phrase: Phrase, name: str, **values: object) -> UsageError:
    """In the language of the job's name."""
    return UsageError(phrase.say(detect_language(name), name=name, **values))


@cache
def _format() -> TypeAdapter[Job]:
    return TypeAdapter(Job)


def _started(job: Job) -> Job:
    if (next_run := job.schedule.next_after(clock.now())) is None:
        raise _refusal(_PASSED, job.name)
    return replace(job, status="active", reason="", failures=0, next_run=next_run)


class ScheduleStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._owner = database.owner

    def add(self, job: Job) -> Job:
        """Returns the job as stored, with its next run."""
        job = _started(job) if job.status == "active" else replace(job, next_run=None)
        with self._database.transaction() as execute:
            if self.count() >= MOST_JOBS:
                raise _refusal(_FULL, job.name, most=MOST_JOBS)
            if self.find(job.id):
                raise UsageError(f"There is already a job {job.id}.")
            execute(
                "INSERT INTO jobs (owner, id, created, status, body) VALUES (?, ?, ?, '', '')",
                (self._owner, job.id, clock.stamp(clock.now())),
            )
            self.write(execute, job)
        return job

    def count(self) -> int:
        """Of those that are not done."""
        sql = "SELECT COUNT(*) FROM jobs WHERE owner = ? AND status != 'done'"
        return int(self._database.query(sql, (self._owner,))[0][0])

    def find(self, job_id: str) -> Job | None:
        return next(iter(self._select("AND id = ?", job_id)), None)

    def get(self, name: str) -> Job:
        """By its id, or by a name that only one job has."""
        if job := self.find(name):
            return job
        named = [job for job in self.list() if job.name.casefold() == name.strip().casefold()]
        if not named:
            raise NotFoundError(_UNKNOWN.both(name=name))
        if len(named) > 1:
            raise _refusal(_NAMESAKES, name, ids=", ".join(job.id for job in named))
        return named[0]

    def list(self) -> builtins.list[Job]:
        """Oldest first."""
        return self._select("ORDER BY created, id")

    def due(self, now: datetime) -> builtins.list[Job]:
        """The active jobs whose next run has come, the longest overdue first."""
        return self._select("AND status = 'active' AND next_run <= ? ORDER BY next_run, id", clock.stamp(now))

    def change(self, name: str, changed: Callable[[Job], Job]) -> Job:
        """Read, change and write a job in one transaction."""
        with self._database.transaction() as execute:
            job = changed(self.get(name))
            self.write(execute, job)
        return job

    def advance(self, execute: Execute, job: Job, past: datetime) -> Job | None:
        """Move a due job to its first run after `past`, inside the caller's transaction.

        Returns None if it was moved, paused or removed since it was read, so that only one caller succeeds.
        """
        current = self.find(job.id)
        if current is None or current.status != "active" or current.next_run != job.next_run:
            return None
        next_run = current.schedule.next_after(past)
        moved = replace(current, next_run=next_run, status="active" if next_run else "done")
        self.write(execute, moved)
        return moved

    def pause(self, name: str, reason: str = "") -> Job:
        return self.change(
            name,
            lambda job: (
                job if job.status == "done" else replace(job, status="paused", reason=reason, next_run=None)
            ),
        )

    def resume(self, name: str) -> Job:
        """From now on: what fell in the pause was not missed."""
        return self.change(name, lambda job: job if job.status == "active" else _started(job))

    def remove(self, name: str) -> Job:
        with self._database.transaction() as execute:
            job = self.get(name)
            execute("DELETE FROM jobs WHERE owner = ? AND id = ?", (self._owner, job.id))
        return job

    def is_new_offer(self, digest: str) -> bool:
        """Note that a schedule is being offered. False if it has been before."""
        with self._database.transaction() as execute:
            sql = "INSERT INTO job_offers (owner, digest) VALUES (?, ?) ON CONFLICT DO NOTHING RETURNING 1"
            return bool(execute(sql, (self._owner, digest)))

    def _select(self, clauses: str, *values: object) -> builtins.list[Job]:
        rows = self._database.query(
            f"SELECT body FROM jobs WHERE owner = ? {clauses}", (self._owner, *values)
        )
        return [_format().validate_json(body) for (body,) in rows]

    def write(self, execute: Execute, job: Job) -> None:
        """Inside the caller's transaction."""
        execute(
            "UPDATE jobs SET status = ?, next_run = ?, body = ? WHERE owner = ? AND id = ?",
            (job.status, clock.stamp(job.next_run), _format().dump_json(job).decode(), self._owner, job.id),
        )
