"""Think, act, observe, until the model answers or a limit is reached."""

import asyncio
from collections import deque
from collections.abc import Sequence
from contextlib import aclosing
from itertools import groupby
from typing import Protocol

from wengu.core.budget import Budget, Limit
from wengu.core.errors import ModelError
from wengu.core.events import Log, Reminded, Spent, Steered, ToolFinished, ToolStarted, TurnEnded
from wengu.core.frozen import frozen
from wengu.core.language import Language, Phrase, in_language
from wengu.core.messages import ToolCall, ToolResult
from wengu.core.model import Model, Reply, Request, Setback
from wengu.core.repetition import RepetitionGuard
from wengu.core.tool import Toolbox, unwrapped

_AT_LIMIT = Phrase(
    "Stopped at the limit {limit} = {value}. Raise it, or continue the conversation.",
    "已达到上限 {limit} = {value}，任务中止。可以调高上限，或继续这个对话。",
)
_CIRCLING = Phrase(
    "Stopped: the model kept repeating a call that gave the same result.",
    "任务中止：模型反复进行结果相同的调用。",
)
_TOO_LONG = Phrase(
    "The answer hit the output limit. Raise max_tokens_per_step.",
    "回答超出了输出上限。请调高 max_tokens_per_step。",
)
_EMPTY = Phrase("The model gave an empty answer.", "模型没有给出回答。")


class Prompter(Protocol):
    """Makes each request from the log."""

    async def request(self, *, must_answer: bool = False) -> Request: ...

    async def overflowed(self, error: ModelError) -> bool:
        """Take note that a request was too big, and say whether the next will be smaller."""


@frozen
class Reminders:
    """What code says to the model when it has to step in."""

    repeating: str
    sum_up: str
    empty: str


@frozen
class Loop:
    log: Log
    model: Model
    tools: Toolbox
    prompter: Prompter
    budget: Budget
    reminders: Reminders
    steering: deque[str]
    """Messages that the user sends while the loop runs. They are taken between steps."""
    language: Language

    async def run(self) -> TurnEnded:
        """Return how the turn ended; the caller logs that."""
        guard = RepetitionGuard()
        was_empty = False
        while (limit := self.budget.reached) is None:
            while self.steering:
                self.log.emit(Steered(self.steering.popleft()))
            reply = await self._think()
            is_empty = reply.stop == "end" and not (reply.message.calls or reply.message.text.strip())
            if calls := [unwrapped(call) for call in reply.message.calls]:
                results = await self._act(calls)
                if results[-1].ends_task:
                    return TurnEnded("failed", error=f"{results[-1].name}: {results[-1].text}")
                verdict = guard.judge(zip(calls, results, strict=True))
                if verdict == "stop":
                    return TurnEnded("cut_short", error=_CIRCLING.say(self.language))
                if verdict == "remind":
                    self.log.emit(Reminded(self.reminders.repeating))
            elif is_empty and not was_empty:
                self.log.emit(Reminded(self.reminders.empty))
            elif not self.steering:
                return self._ending(reply)
            was_empty = is_empty
        return await self._stop_at(limit)

    async def _think(self, *, must_answer: bool = False) -> Reply:
        self.budget.take_step()
        logged = len(self.log.events)
        while True:
            try:
                reply = await self._ask(await self.prompter.request(must_answer=must_answer))
                break
            except ModelError as error:
                too_big = error.kind in ("context_overflow", "payload_too_large")
                if not (too_big and await self.prompter.overflowed(error)):
                    raise
        for event in self.log.events[logged:]:  # the reply, and any summary that made room for it
            if isinstance(event, Reply | Spent):
                self.budget.spend(event.usage)
        return reply

    async def _ask(self, request: Request) -> Reply:
        async with aclosing(self.model.stream(request)) as stream:
            async for item in stream:
                self.log.emit(
                    Setback(in_language(item.text, self.language)) if isinstance(item, Setback) else item
                )
                if isinstance(item, Reply):
                    return item
        raise ModelError(f"{self.model.profile.name} ended its stream without a reply.", "cut_stream")

    async def _act(self, calls: Sequence[ToolCall]) -> list[ToolResult]:
        """Neighbouring read-only calls run together; any other call runs alone, in its place."""
        results: list[ToolResult] = []
        for _, batch in groupby(calls, key=lambda call: self.tools.is_read_only(call) or call.id):
            tasks = [asyncio.create_task(act(self.log, self.tools, call)) for call in batch]
            try:
                results += await asyncio.gather(*tasks)
            finally:
                if running := [task for task in tasks if not task.done() and task.cancel()]:
                    await asyncio.wait(running)
            if fatal := [result for result in results if result.ends_task]:
                return fatal
        return results

    async def _stop_at(self, limit: Limit) -> TurnEnded:
        error = _AT_LIMIT.say(self.language, limit=limit, value=getattr(self.budget, limit))
        if limit != "max_steps":
            return TurnEnded("cut_short", error=error)
        self.log.emit(Reminded(self.reminders.sum_up))
        try:
            summary = await self._think(must_answer=True)
        except ModelError as failure:
            return TurnEnded("cut_short", error=f"{error} {in_language(failure, self.language)}")
        return TurnEnded("cut_short", summary.message.text.strip(), error)

    def _ending(self, reply: Reply) -> TurnEnded:
        text = reply.message.text.strip()
        if reply.stop == "length":
            return TurnEnded("cut_short", text, _TOO_LONG.say(self.language))
        return TurnEnded("done", text) if text else TurnEnded("failed", error=_EMPTY.say(self.language))


async def act(log: Log, tools: Toolbox, call: ToolCall) -> ToolResult:
    log.emit(ToolStarted(call))
    result = await tools.call(call)
    log.emit(ToolFinished(result))
    return result
