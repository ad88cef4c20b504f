"""A model that gets past the failures that can be got past."""

import json
import random
from collections import Counter
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace
from functools import reduce
from typing import Literal

from wengu.core.errors import FailureKind, ModelError
from wengu.core.language import Bilingual, Phrase
from wengu.core.messages import Message, Reasoning, ToolCall
from wengu.core.model import Model, Reply, Request, Setback, StreamItem, Usage
from wengu.models.pacing import Clock, wait_for_turn

Action = Literal["rotate_key", "retry", "retry_once", "retry_slowly", "drop_state", "fall_back"]

ACTIONS: dict[FailureKind, tuple[Action, ...]] = {
    "auth": ("rotate_key", "fall_back"),
    "billing": ("rotate_key", "fall_back"),
    "rate_limit": ("rotate_key", "retry_slowly", "fall_back"),
    "overload": ("retry_slowly", "fall_back"),
    "server": ("retry", "fall_back"),
    "connection": ("retry", "fall_back"),
    "cut_stream": ("retry", "fall_back"),
    "timeout": ("retry_once", "fall_back"),  # a slow model starts its reading again each time
    "tls": ("fall_back",),
    "unknown_model": ("fall_back",),
    "bad_signature": ("drop_state",),
    "context_overflow": (),  # the runtime compacts
    "payload_too_large": (),
    "content_policy": (),
    "bad_format": (),
    "setup": (),
}
"""What is tried, in order. When nothing is left the error is raised, and its message gives the advice."""

MAX_WAIT_SECONDS = 120
REST_SECONDS = 300
_FIRST_WAITS: dict[Action, float] = {"retry": 0.25, "retry_once": 0.25, "retry_slowly": 4}
_ALL_FAILED = Phrase("Every model failed.", "所有模型都失败了。")
_FALLING_BACK = Phrase("{error} Falling back to {model}.", "{error} 改用 {model}。")
_NEXT_KEY = Phrase("{error} Trying the next key.", "{error} 改用下一个密钥。")
_RETRYING = Phrase("{error} Trying again in {wait:.1f} s.", "{error} {wait:.1f} 秒后重试。")


@dataclass(slots=True)
class Candidate:
    """One configured model."""

    by_key: Sequence[Model]
    server: str
    find_window: Callable[[], Awaitable[int | None]]
    price: Callable[[Usage], float | None]
    max_retries: int
    calls_per_minute: int | None
    key: int = 0
    rests_until: float | None = None

    @property
    def model(self) -> Model:
        return self.by_key[self.key]


class RecoveringModel:
    """Its profile and window are those of the first candidate; the others are its fallbacks."""

    def __init__(self, candidates: Sequence[Candidate], clock: Clock) -> None:
        is_local = all(candidate.model.profile.is_local for candidate in candidates)
        self.profile = replace(candidates[0].model.profile, is_local=is_local)
        self._candidates = candidates
        self._clock = clock
        self._refused_states: set[str] = set()

    async def find_window(self) -> int | None:
        """A server that is down has no window to tell, which must not keep a fallback from its turn."""
        try:
            return await self._candidates[0].find_window()
        except ModelError as error:
            if ACTIONS[error.kind]:
                return None
            raise

    async def stream(self, request: Request) -> AsyncGenerator[StreamItem]:
        queue = sorted(self._candidates, key=self._is_resting)
        failures: list[ModelError] = []
        while True:
            candidate = queue.pop(0)
            try:
                async with aclosing(self._persist(candidate, request)) as items:
                    async for item in items:
                        yield item
                return
            except ModelError as error:
                if "fall_back" not in ACTIONS[error.kind] or not (queue or failures):
                    raise
                failures.append(error)
                if not queue:
                    raise ModelError(reduce(_and_then, failures, _ALL_FAILED.both()), error.kind) from error
            candidate.rests_until = self._clock.now() + REST_SECONDS
            yield Setback(_FALLING_BACK.both(error=failures[-1], model=queue[0].model.profile.name))

    def _is_resting(self, candidate: Candidate) -> bool:
        """A model that has just failed goes last, or each step of a task would wait out its retries."""
        return candidate.rests_until is not None and self._clock.now() < candidate.rests_until

    async def _persist(self, candidate: Candidate, request: Request) -> AsyncGenerator[StreamItem]:
        tried: Counter[str] = Counter()
        while True:
            if candidate.calls_per_minute:
                await wait_for_turn(candidate.server, candidate.calls_per_minute, self._clock)
            key = candidate.key
            try:
                async with aclosing(candidate.model.stream(self._cleaned(request))) as items:
                    async for item in items:
                        yield _priced(item, candidate) if isinstance(item, Reply) else item
                return
            except ModelError as error:
                actions, wait = ACTIONS[error.kind], None
                if "rotate_key" in actions and tried["keys"] + 1 < len(candidate.by_key):
                    tried["keys"] += 1
                    candidate.key = (key + 1) % len(candidate.by_key)
                    yield Setback(_NEXT_KEY.both(error=error))
                elif "drop_state" in actions and self._refuse_states(request):
                    yield Setback("The server refused the model's earlier reasoning. Trying without it.")
                elif (wait := _wait_before_retry(error, tried, candidate.max_retries)) is not None:
                    tried.update(["retries", error.kind])
                    tried["keys"] = 0
                    yield Setback(_RETRYING.both(error=error, wait=wait))
                    await self._clock.sleep(wait)
                else:
                    raise

    def _refuse_states(self, request: Request) -> bool:
        """Whether there was any left. Servers seldom say which they refused, so all so far are dropped."""
        states = {state for message in request.messages for state in _states_in(message)}
        has_new = not states <= self._refused_states
        self._refused_states |= states
        return has_new

    def _cleaned(self, request: Request) -> Request:
        if not (refused := self._refused_states):
            return request
        messages = (m.for_issuer(None) if _states_in(m) & refused else m for m in request.messages)
        return replace(request, messages=tuple(messages))


def _and_then(told: Bilingual, failure: ModelError) -> Bilingual:
    return Phrase("{told} {failure}", "{told}{failure}").both(told=told, failure=failure)


def _wait_before_retry(error: ModelError, tried: Counter[str], max_retries: int) -> float | None:
    """None if the request should not be repeated."""
    action = next((action for action in ACTIONS[error.kind] if action in _FIRST_WAITS), None)
    if action is None or tried["retries"] >= max_retries or (action == "retry_once" and tried[error.kind]):
        return None
    if error.retry_after is not None:
        return error.retry_after if error.retry_after <= MAX_WAIT_SECONDS else None
    return min(_FIRST_WAITS[action] * 2.0 ** tried["retries"], MAX_WAIT_SECONDS) * random.uniform(0.5, 1)


def _states_in(message: Message) -> set[str]:
    parts = (part for part in message.parts if isinstance(part, Reasoning | ToolCall))
    return {json.dumps(part.state, sort_keys=True) for part in parts if part.state}


def _priced(reply: Reply, candidate: Candidate) -> Reply:
    if reply.usage.cost is not None:
        return reply
    return replace(reply, usage=replace(reply.usage, cost=candidate.price(reply.usage)))
