"""`agent.teams`: starting, resuming and looking at teams."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from wengu.core import clock
from wengu.core.budget import Budget
from wengu.core.errors import UsageError
from wengu.core.events import Log, TurnEnded, TurnStarted
from wengu.core.frozen import frozen
from wengu.core.language import Language
from wengu.core.messages import Message, Text
from wengu.core.model import Reply
from wengu.runtime.blocking import block_on
from wengu.runtime.delegation.parent import Parent
from wengu.runtime.delegation.subagents import Subagents, Subtask
from wengu.sessions.conversation import Conversation, Listener
from wengu.sessions.names import checked_name
from wengu.teams.board import Board, Task, Team
from wengu.teams.manager import MANAGER
from wengu.teams.plan import MAX_CHARACTERS, PlannedTask, parse_plan, read_plan
from wengu.teams.work import Work
from wengu.tools.kit import Kit
from wengu.tools.permissions.screen import screen

PlanSource = str | Path | Mapping[str, object] | None


@frozen
class Teams:
    _kit: Kit
    _subagents: Subagents
    _parent_for: Callable[[Log, Language, Budget], Parent]

    def run(
        self,
        goal: str = "",
        *,
        plan: PlanSource = None,
        name: str | None = None,
        on_event: Listener | None = None,
    ) -> Team:
        """`plan` is a file, or its content as a mapping. With none, the manager splits the goal."""
        return block_on(self.arun(goal, plan=plan, name=name, on_event=on_event))

    async def arun(
        self,
        goal: str = "",
        *,
        plan: PlanSource = None,
        name: str | None = None,
        on_event: Listener | None = None,
    ) -> Team:
        log = self._kit.sessions.open(name)
        team = self._new_team(log.name, goal, plan)
        with log.exclusive(on_event):
            if log.events or self._board.find(team.id):
                raise UsageError(f"A team or a conversation is already named {team.id!r}.")
            parent = await self._lead(team, log)
            self._board.add(team)
            return await self._carry_on(team, parent, resumes=False)

    def resume(self, name: str | None = None, *, on_event: Listener | None = None) -> Team:
        """Do what is left, failed tasks included. With no name, of the latest team that is not done."""
        return block_on(self.aresume(name, on_event=on_event))

    async def aresume(self, name: str | None = None, *, on_event: Listener | None = None) -> Team:
        name = name or next((team.id for team in self._board.teams() if team.status != "done"), None)
        if name is None:
            raise UsageError("No team is unfinished.")
        log = self._kit.sessions.open(name)
        with log.exclusive(on_event):
            team = self._stored(name)
            if team.status == "done":
                return team
            if team.workspace != str(self._kit.workspace):
                raise UsageError(f"The team {name!r} works in {team.workspace}. Resume it from there.")
            parent = await self._lead(team, log)
            self._board.mark(name, "running")
            return await self._carry_on(team, parent, resumes=True)

    def show(self, name: str) -> Team:
        return self._as_it_is(self._stored(name))

    @property
    def _board(self) -> Board:
        return Board(self._kit.home.database, self._kit.owner)

    def _stored(self, name: str) -> Team:
        if team := self._board.find(checked_name(name)):
            return team
        raise UsageError(f"No team is named {name!r}. `wengu teams list` shows their names.")

    def _as_it_is(self, team: Team) -> Team:
        """A process that was killed leaves its team marked as running."""
        is_dead = team.status == "running" and not self._kit.sessions.open(team.id).is_busy()
        return replace(team, status="interrupted") if is_dead else team

    def _new_team(self, name: str, goal: str, source: PlanSource) -> Team:
        settings, plan = self._kit.settings, None
        if isinstance(source, str | Path):
            plan = read_plan(
                self._kit.boundary.require(self._kit.workspace / Path(source).expanduser()), settings
            )
        elif source is not None:
            plan = parse_plan(source, settings)
        goal = goal.strip() or (plan.goal if plan else "")
        if not goal or len(goal) > MAX_CHARACTERS:
            raise UsageError(f"Give a goal of 1 to {MAX_CHARACTERS:,} characters, or a plan that has one.")
        tasks = [self._task(each) for each in plan.tasks] if plan else []
        return Team(name, self._admitted(goal), str(self._kit.workspace), clock.now(), tasks=tasks)

    def _task(self, planned: PlannedTask) -> Task:
        texts = {"task": self._admitted(planned.task), "check": self._admitted(planned.check)}
        return Task(**dict(planned)).model_copy(update=texts)

    def _admitted(self, text: str) -> str:
        """Screened and masked, as any message is."""
        screen(text, self._kit.settings.permissions.screen, self._language(text))
        return self._kit.secrets.mask(text)

    def _language(self, text: str) -> Language:
        return self._kit.settings.language_for(text)

    async def _lead(self, team: Team, log: Conversation) -> Parent:
        """Refuses a role whose tools or model cannot be had, before any work is done."""
        settings = self._kit.settings
        budget = Budget(settings.delegation.max_team_steps, settings.max_task_tokens, settings.max_cost)
        parent = self._parent_for(log, self._language(team.goal), budget)
        roles = {task.role for task in team.tasks if task.status != "done"}
        for role in roles | (settings.agent_roles.keys() & {MANAGER}):
            await self._subagents.equip(parent, Subtask("", role))
        return parent

    async def _carry_on(self, team: Team, parent: Parent, *, resumes: bool) -> Team:
        """A plan may have come from anywhere, so the turn teaches nothing."""
        log, is_local = parent.log, parent.model().profile.is_local
        start = TurnStarted(team.goal, workspace=team.workspace, is_local=is_local, resumes=resumes)
        log.emit(replace(start, without_memory=True, is_test=True))
        try:
            ending = await Work(team, self._board, self._subagents, parent).run()
        except asyncio.CancelledError:
            self._end(team, log, TurnEnded("interrupted", error="Interrupted."))
            raise
        self._end(team, log, ending)
        return self._stored(team.id)

    def _end(self, team: Team, log: Log, ending: TurnEnded) -> None:
        self._board.mark(team.id, ending.status, ending.output, ending.error)
        if ending.output:
            log.emit(Reply(Message("assistant", (Text(ending.output),))))
        log.emit(ending)

    def list(self) -> list[Team]:
        """Newest first."""
        return [self._as_it_is(team) for team in self._board.teams()]
