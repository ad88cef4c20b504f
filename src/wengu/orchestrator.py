"""Many tasks at once, each done by an agent of its own."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable

from wengu.agent import Agent
from wengu.agent.turns import Paths
from wengu.core.errors import UsageError, WenguError
from wengu.core.frozen import frozen
from wengu.runtime.blocking import block_on, call_user_code
from wengu.runtime.result import Result
from wengu.sessions.names import new_name

USUAL_CONCURRENT_TASKS = 5
MAX_CONCURRENT_TASKS = 64

_START_SECONDS = 0.05

OnResult = Callable[[int, Result], None]


@frozen
class Task:
    """A task with more to it than its text. The fields are those of `Agent.run`."""

    text: str
    images: Paths = ()
    session: str | None = None
    test: bool = False


class TaskOrchestrator:
    """`agent_factory`, such as `agent.clone`, is called for each task, and its agent is closed after it."""

    def __init__(
        self,
        agent_factory: Callable[[], Agent | Awaitable[Agent]],
        max_concurrent_tasks: int = USUAL_CONCURRENT_TASKS,
    ) -> None:
        if not callable(agent_factory):
            raise UsageError("agent_factory must be a function that returns an agent, such as agent.clone.")
        if type(max_concurrent_tasks) is not int or not 1 <= max_concurrent_tasks <= MAX_CONCURRENT_TASKS:
            raise UsageError(
                f"max_concurrent_tasks must be a whole number from 1 to {MAX_CONCURRENT_TASKS}, "
                f"not {max_concurrent_tasks!r}."
            )
        self.agent_factory = agent_factory
        self.max_concurrent_tasks = max_concurrent_tasks

    def submit_many(self, tasks: Iterable[str | Task], *, on_result: OnResult | None = None) -> list[Result]:
        """One result for each task, in their order. A task that fails has a failed result.

        `on_result` gets a task's index and result as soon as it ends. Ctrl-C stops them all.
        """
        return block_on(self.asubmit_many(_listed(tasks), on_result=on_result))

    async def asubmit_many(
        self, tasks: Iterable[str | Task], *, on_result: OnResult | None = None
    ) -> list[Result]:
        """As `submit_many`. Cancelling it stops every task."""
        waiting = enumerate(_listed(tasks))
        results: dict[int, Result] = {}
        turnstile = _Turnstile()

        async def work() -> None:
            for index, task in waiting:
                results[index] = await self._attempt(task, await turnstile.enter())
                if on_result:
                    on_result(index, results[index])

        try:
            async with asyncio.TaskGroup() as workers:
                for _ in range(self.max_concurrent_tasks):
                    workers.create_task(work())
        except ExceptionGroup as faults:  # of `on_result`, whose caller expects its own exception
            raise faults.exceptions[0] from None
        return [results[index] for index in range(len(results))]

    async def _attempt(self, task: Task, started: Callable[[], None]) -> Result:
        session = task.session or new_name()
        try:
            agent: Agent = await call_user_code(self.agent_factory)
            try:
                return await agent.arun(
                    task.text,
                    session=session,
                    images=task.images,
                    test=task.test,
                    on_event=lambda _: started(),
                )
            finally:
                await _close(agent)
        except WenguError as error:
            return Result.without_turn(session, "failed", str(error))
        except Exception as error:  # one task's fault must not cost the others their results
            logging.getLogger(__name__).exception("The task in conversation %s failed", session)
            return Result.without_turn(session, "failed", f"{type(error).__name__}: {error}")


class _Turnstile:
    """Lets tasks start one after another.

    Starting is work for one core. Five that share it are all late for the model, and then stay in step.
    """

    def __init__(self) -> None:
        self._turn = asyncio.Lock()

    async def enter(self) -> Callable[[], None]:
        """Returns what to call, from any thread, once the task has started. A slow one is not waited for."""
        await self._turn.acquire()
        loop = asyncio.get_running_loop()

        def let_next_in() -> None:
            if not patience.cancelled():
                patience.cancel()
                self._turn.release()

        def started() -> None:
            loop.call_soon_threadsafe(let_next_in)

        patience = loop.call_later(_START_SECONDS, let_next_in)
        return started


async def _close(agent: Agent) -> None:
    """Off the loop, as it waits for processes to end, and to the end even if the task is cancelled."""
    closing = asyncio.create_task(asyncio.to_thread(agent.close))
    try:
        await asyncio.shield(closing)
    finally:
        await asyncio.wait([closing])


def _listed(tasks: Iterable[str | Task]) -> list[Task]:
    if isinstance(tasks, str | Task):
        raise UsageError("Give a list of tasks, even for one: submit_many([task]).")
    listed = [Task(task) if isinstance(task, str) else task for task in tasks]
    for index, task in enumerate(listed):
        if not isinstance(task, Task):
            raise UsageError(f"tasks[{index}] must be a string or a Task, not {type(task).__name__}.")
    return listed
