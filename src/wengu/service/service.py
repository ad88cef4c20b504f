"""The service: one installation's users, their agents and their runs. Every front end goes through it."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from wengu.agent import Agent
from wengu.agent.admission import existing_folder
from wengu.core.errors import UsageError
from wengu.core.model import Model
from wengu.home.config import load_settings
from wengu.home.folder import Home, locate_home
from wengu.home.opening import open_database
from wengu.schedules.runs import Run as JobRun
from wengu.service.agenda import Agenda
from wengu.service.agents import Agents
from wengu.service.homes import Homes
from wengu.service.installation import Installation
from wengu.service.jobs.rounds import Rounds
from wengu.service.migrations import MIGRATIONS
from wengu.service.outbox import Outbox
from wengu.service.questions import Questions
from wengu.service.roster import Roster
from wengu.service.runs import Runs
from wengu.service.turns.hand import Bell
from wengu.service.turns.pool import Pool
from wengu.service.turns.table import RunTable
from wengu.service.users import User, Users
from wengu.service.worker import Worker

_OPEN_FILES = 10_240
_STOPPING_SECONDS, _POLL_SECONDS = 10, 0.1


class Service:
    """Further keyword arguments are settings. `workspace` is the first user's. Threads may share one."""

    def __init__(
        self,
        *,
        home: str | Path | None = None,
        workspace: str | Path | None = None,
        model: Model | None = None,
        **settings: Any,
    ) -> None:
        self.root = root = locate_home(home)
        self.settings = load_settings(root, settings)
        if self.settings.incognito:
            raise UsageError(
                "A service or worker does not run in incognito, which keeps no record of its work."
            )
        folder, limits, url = existing_folder(workspace), self.settings.service, self.settings.database_url
        Home.open(root).close()  # which makes the folder, or says why it cannot be used
        place = url.get_secret_value() if url else root / "service.db"
        self.database = open_database(place, MIGRATIONS, lease_seconds=limits.takeover_seconds)
        self.homes = self._open_homes(folder)
        self.users = Users(self.database, self._remove_data)
        self._installation = Installation(root, self.settings, settings, self.homes, model)
        self._agents = Agents(self.users, self._installation, folder)
        self._agenda, self._table, bell = Agenda(self.database), RunTable(self.database), Bell()
        self.questions = Questions(self.database, bell, limits)
        self.runs = Runs(self._table, self._agents, self.questions, bell, limits)
        self.outbox = Outbox(self.database, self._agents)
        _allow_open_files()

    @contextmanager
    def agent(self, user: User) -> Iterator[Agent]:
        """For the user's memory, skills, journal and schedules. Turns go through `runs`."""
        with self._agents.borrow(user.id) as (_, agent):
            try:
                yield agent
            finally:
                self._agenda.advance(user.id, agent.kit.home)

    @contextmanager
    def working(self, on_job_run: Callable[[JobRun], None] = lambda _: None) -> Iterator[None]:
        """A worker in the background, for turns, jobs and nightly learning. A process can have one."""
        roster, size = Roster(self.database), self.settings.service.max_concurrent_turns
        pool = Pool(self._table, self.questions, roster, self._agents, self._agenda, size)
        rounds = Rounds(self._installation, self._agents, self._agenda, self.outbox, on_job_run)
        with Worker(self._installation, self._table, roster, pool, rounds).running():
            self.runs.pool = pool
            try:
                yield
            finally:
                self.runs.pool = None

    def close(self) -> None:
        self.runs.close()
        self._agents.close()
        self.homes.close()
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()

    def _open_homes(self, first_workspace: Path) -> Homes:
        if self.settings.database_url is None:
            return Homes(self.root, self.settings, first_workspace)
        from wengu.service.checkouts import Checkouts

        return Checkouts(self.root, self.settings, first_workspace, self.database)

    def _remove_data(self, user: User) -> None:
        """Their turns are stopped first, so that none writes into a home that is being deleted."""
        self._agenda.put_off(user.id, None)
        for run in reversed(self.runs.unfinished(user)):
            self.runs.cancel(user, run.id)
        deadline = time.monotonic() + _STOPPING_SECONDS
        while (
            any(run.status != "queued" for run in self.runs.unfinished(user)) and time.monotonic() < deadline
        ):
            time.sleep(_POLL_SECONDS)
        self._agents.forget(user)
        self.homes.remove(user)


def _allow_open_files() -> None:
    """An open home holds about a dozen, and the usual limit is 256 or 1,024."""
    if sys.platform != "win32":
        import resource

        now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= now < _OPEN_FILES:
            with suppress(ValueError, OSError):
                wanted = _OPEN_FILES if most < 0 else min(most, _OPEN_FILES)
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
