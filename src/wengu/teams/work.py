"""Working through a board. All state is on the board, so a new run and a resumed one are the same."""

import asyncio
from collections.abc import Sequence

from wengu.core.errors import UsageError
from wengu.core.events import Notice, TurnEnded
from wengu.core.language import Phrase
from wengu.runtime.delegation.parent import Parent
from wengu.runtime.delegation.subagents import Subagents, Subtask
from wengu.teams.board import Board, Task, Team
from wengu.teams.hand_offs import briefing, faults, values_in
from wengu.teams.manager import Manager, ManagerError

_MAX_RETURNS = 2

_ACCEPTED = Phrase("{id}: accepted.", "{id}：已验收。")
_RETURNED = Phrase("{id}: sent back. {note}", "{id}：已退回。{note}")
_STUCK = Phrase("The task {id} is not done: {note}", "任务 {id} 未完成：{note}")


class Work:
    def __init__(self, team: Team, board: Board, subagents: Subagents, parent: Parent) -> None:
        self._team = team
        self._board = board
        self._subagents = subagents
        self._parent = parent
        self._manager = Manager(subagents, parent, team.goal)
        self._jobs: dict[str, asyncio.Task[Task]] = {}

    async def run(self) -> TurnEnded:
        try:
            tasks = await self._finish(self._team.tasks or await self._split())
            if stuck := [task for task in tasks if task.status in ("failed", "review")]:
                return TurnEnded("failed", error=" ".join(self._say(_STUCK, task) for task in stuck))
            return TurnEnded("done", await self._manager.merge(tasks))
        except ManagerError as error:
            return TurnEnded("failed", error=str(error))

    async def _split(self) -> list[Task]:
        tasks = [Task(**dict(each)) for each in (await self._manager.plan()).tasks]
        self._board.post(self._team.id, tasks)
        return tasks

    async def _finish(self, tasks: Sequence[Task]) -> list[Task]:
        self._jobs = {task.id: asyncio.create_task(self._see_through(task)) for task in tasks}
        try:
            return await asyncio.gather(*self._jobs.values())
        finally:
            for job in self._jobs.values():
                if not job.cancelling():  # a second cancellation would cut its clean-up short
                    job.cancel()
            await asyncio.wait(self._jobs.values())

    async def _see_through(self, task: Task) -> Task:
        needed = [await asyncio.shield(self._jobs[need]) for need in task.needs]
        if any(each.status != "done" for each in needed):
            return task
        if task.status == "failed":  # in an earlier run
            task = self._update(task, status="pending", returns=0)
        while task.status not in ("done", "failed"):
            try:
                task = await (self._review(task) if task.status == "review" else self._attempt(task, needed))
            except ManagerError as error:
                return self._update(task, note=str(error))
        return task

    async def _attempt(self, task: Task, needed: Sequence[Task]) -> Task:
        subtask = Subtask(briefing(self._team.goal, task, needed), task.role, label=task.id)
        task = self._update(task, status="running")
        try:
            ending = await self._subagents.run(self._parent, subtask)
        except UsageError as error:  # the manager chose a role that cannot work
            ending = TurnEnded("failed", error=str(error))
        if ending.status == "done":
            values = values_in(ending.output, task.fields)
            return self._update(task, status="review", result=ending.output, values=values)
        if ending.status == "cut_short":
            return self._send_back(task.model_copy(update={"result": ending.output}), ending.error or "")
        return self._update(task, status="failed", note=ending.error or "")

    async def _review(self, task: Task) -> Task:
        if note := " ".join(faults(task, self._parent.workspace)) or await self._manager.objection(task):
            return self._send_back(task, note)
        task = self._update(task, status="done", note="")
        self._parent.log.emit(Notice(self._say(_ACCEPTED, task)))
        return task

    def _send_back(self, task: Task, note: str) -> Task:
        if task.returns >= _MAX_RETURNS:
            return self._update(task, status="failed", note=note)
        task = self._update(task, status="pending", returns=task.returns + 1, note=note)
        self._parent.log.emit(Notice(self._say(_RETURNED, task)))
        return task

    def _update(self, task: Task, **changes: object) -> Task:
        return self._board.update(self._team.id, task, **changes)

    def _say(self, phrase: Phrase, task: Task) -> str:
        return phrase.say(self._parent.language, id=task.id, note=task.note)
