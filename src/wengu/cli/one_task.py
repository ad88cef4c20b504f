"""Running one task, and reporting it however it ends."""

import asyncio
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from typing import TYPE_CHECKING

from wengu.cli.activity import describe
from wengu.cli.asking import ask_at_terminal
from wengu.cli.consolidating import settle
from wengu.cli.options import open_agent
from wengu.cli.output import is_terminal, note, show, show_json
from wengu.cli.reading import text_of
from wengu.core.errors import UsageError, WenguError
from wengu.core.events import Event, LiveEvent, Status
from wengu.core.language import Phrase
from wengu.core.model import TextDelta
from wengu.core.turns import split_turns
from wengu.runtime.result import Result

if TYPE_CHECKING:
    from wengu.agent import Agent

_EMPTY = Phrase(
    "The task is empty. Use `wengu run TASK`, or pipe it to `wengu run -`.",
    "任务是空的。请用 `wengu run 任务`，或通过管道传给 `wengu run -`。",
)


class OneTask:
    def __init__(
        self, session: str | None, images: Sequence[str], *, as_json: bool, is_test: bool = False
    ) -> None:
        self._is_test = is_test
        self._images = images
        self._session = session
        self._as_json = as_json
        self._events: list[Event] = []

    def run(self, words: Sequence[str]) -> None:
        self._carry_out(lambda: self._work(text_of(words)))

    def run_skill(self, name: str, pairs: Sequence[str]) -> None:
        from wengu.slash.calling import values_of

        self._carry_out(lambda: self._work_by_recipe(name, values_of(pairs)))

    def _carry_out(self, work: "Callable[[], tuple[Agent, Result]]") -> None:
        try:
            agent, result = work()
        except WenguError as error:
            self._report(self._so_far("failed", str(error)))
            raise
        except KeyboardInterrupt:
            self._report(self._so_far("interrupted", "Interrupted."))
            raise
        self._report(result)
        settle(agent)
        if result.status != "done":
            raise WenguError(result.error or result.status)

    def _work(self, task: str) -> "tuple[Agent, Result]":
        if not task:
            raise UsageError(_EMPTY.both())
        agent = self._open()
        return agent, asyncio.run(
            agent.arun(
                task, session=self._session, images=self._images, on_event=self._on_event, test=self._is_test
            )
        )

    def _work_by_recipe(self, name: str, values: Mapping[str, object]) -> "tuple[Agent, Result]":
        agent = self._open()
        return agent, asyncio.run(
            agent.arun_skill(name, values, session=self._session, on_event=self._on_event)
        )

    def _open(self) -> "Agent":
        can_ask = is_terminal(sys.stdin) and is_terminal(sys.stderr)  # an unseen question would hang
        agent = open_agent(ask_at_terminal if can_ask else None)
        self._session = agent.sessions.open(self._session).name
        return agent

    def _on_event(self, event: LiveEvent) -> None:
        if not isinstance(event, TextDelta):
            self._events.append(event)
        if line := describe(event):
            note(line.text, color=line.color)

    def _so_far(self, status: Status, error: str) -> Result:
        session = self._session or ""
        if turns := split_turns(self._events):
            return replace(Result.of(session, turns[-1]), status=status, error=error)
        return Result.without_turn(session, status, error)

    def _report(self, result: Result) -> None:
        if self._as_json:
            show_json(json_form(result))
        elif result.output:
            show(result.output)


def json_form(result: Result) -> dict[str, object]:
    return asdict(result) | {
        "session": result.session or None,
        "usage": asdict(result.usage) | {"total_tokens": result.usage.total_tokens},
        "calls": [{"name": call.name, "arguments": call.arguments} for call in result.calls],
    }
