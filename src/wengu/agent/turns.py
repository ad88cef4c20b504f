"""Taking an agent's turns, each under its conversation's lock."""

import asyncio
from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from wengu.agent.admission import admit
from wengu.agent.assembly import Assembly
from wengu.agent.turn_parts import recalling_for, recipes_for, runner_for
from wengu.core.errors import UsageError
from wengu.core.events import LiveEvent, Steered
from wengu.core.frozen import frozen
from wengu.core.language import Phrase
from wengu.core.turns import split_turns
from wengu.home.images import read_image
from wengu.runtime.attachments import attach
from wengu.runtime.recalling import strength_set
from wengu.runtime.recipes.inputs import bind, require_usable, runnable
from wengu.runtime.result import Result
from wengu.runtime.scheduling import offer_standing_task, schedule_plain_request
from wengu.sessions.conversation import Conversation
from wengu.sessions.tracing import trace_listener

Listener = Callable[[LiveEvent], None]
Paths = Sequence[str | Path]
_UNKNOWN = Phrase("There is no conversation named {name!r}.", "没有名为 {name!r} 的对话。")


@frozen
class Submission:
    """A task, and all that goes with it."""

    task: str
    images: Paths
    files: Paths
    skill: str | None
    memory_strength: float | None
    is_test: bool


class Turns:
    def __init__(self, parts: Assembly) -> None:
        self._parts = parts
        self._latest_session: str | None = None
        self._steering: dict[str, deque[str]] = {}

    async def run(
        self, given: Submission, session: str | Conversation | None, on_event: Listener | None
    ) -> Result:
        parts, kit = self._parts, self._parts.kit
        task = admit(given.task, kit)
        pictures = [
            read_image(kit.boundary.require(kit.workspace / Path(path).expanduser())) for path in given.images
        ]
        language = parts.settings.language_for(task)
        attached = attach(given.files, kit, parts.model.profile, language)
        called = require_usable(kit.skills.get(given.skill)) if given.skill else None
        log = self._conversation(session)
        if not log.events:
            await asyncio.to_thread(parts.catch_up)
        runner = runner_for(parts, log, language, is_test=given.is_test)
        runner = replace(runner, attached=attached, called=called)
        with log.exclusive(_to_all(on_event, trace_listener(parts.settings, log.name))):
            if given.memory_strength is not None:
                log.emit(strength_set(given.memory_strength))
            self._latest_session = log.name
            self._steering[log.name] = runner.steering
            try:
                if pictures or not await schedule_plain_request(runner, task):
                    await parts.teacher.hear(log, runner, task, [*pictures, *attached.images])
                await offer_standing_task(runner, kit)
            finally:
                del self._steering[log.name]
                parts.note_turn(log)
                while runner.steering:  # too late for this turn, but the next one sees it
                    log.emit(Steered(runner.steering.popleft()))
            return _latest_result(log)

    async def resume(self, log: Conversation, unstarted: Collection[str]) -> None:
        parts = self._parts
        with log.exclusive(trace_listener(parts.settings, log.name)):
            language = parts.settings.language_for(split_turns(log.events)[-1].start.text)
            await runner_for(parts, log, language).resume(unstarted)
            await parts.curator.after_turn(log, language)
            parts.note_turn(log)

    async def run_skill(
        self,
        name: str,
        values: Mapping[str, object],
        session: str | Conversation | None,
        on_event: Listener | None,
    ) -> Result:
        from wengu.runtime.recipes.direct import run_by_name

        parts, kit = self._parts, self._parts.kit
        skill = kit.skills.get(name)
        recipe = runnable(skill)
        bound = bind(recipe, values, kit.memory.today())
        language = parts.settings.language_for(skill.description)
        log = self._conversation(session)
        recalling = recalling_for(parts, log, language) if recipe.has_model_step else None
        with log.exclusive(_to_all(on_event, trace_listener(parts.settings, log.name))):
            self._latest_session = log.name
            masked = {key: kit.secrets.mask(value) for key, value in bound.items()}
            kit.skills.vet(skill)
            recipes = recipes_for(parts, log, language, parts.tools_for(recipe))
            await run_by_name(recipes, skill, masked, recalling)
            await parts.curator.after_turn(log, language)
            return _latest_result(log)

    def steer(self, text: str, session: str | None) -> bool:
        text = admit(text, self._parts.kit)
        waiting = self._steering.get(session or self._latest_session or "")
        if waiting is not None:
            waiting.append(text)
        return waiting is not None

    @contextmanager
    def revisit(self, session: str | None, *, if_none: str) -> Iterator[Conversation]:
        """Lock a conversation that exists: by default this agent's latest, or else the home's."""
        sessions = self._parts.kit.sessions
        name = session or self._latest_session or sessions.latest()
        if name is None or not sessions.exists(name):
            raise UsageError(_UNKNOWN.both(name=name) if session else if_none)
        log = sessions.open(name)
        with log.exclusive():
            yield log

    def _conversation(self, session: str | Conversation | None) -> Conversation:
        return session if isinstance(session, Conversation) else self._parts.kit.sessions.open(session)


def _latest_result(log: Conversation) -> Result:
    return Result.of(log.name, split_turns(log.events)[-1])


def _to_all(*listeners: Listener | None) -> Listener:
    def tell(event: LiveEvent) -> None:
        for listener in filter(None, listeners):
            listener(event)

    return tell
