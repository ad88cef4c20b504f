"""What a conversation taught: a request, the user's corrections, and the calls that finally did it."""

import re
from collections.abc import Sequence
from dataclasses import field, replace
from datetime import date, datetime
from itertools import zip_longest
from typing import TypeVar, cast

from wengu.core import clock
from wengu.core.errors import WenguError
from wengu.core.events import Delegated, Planned, Reminded
from wengu.core.frozen import frozen
from wengu.core.language import Language, Phrase
from wengu.core.tool import unwrapped
from wengu.core.turns import Turn
from wengu.evals.actions import Action
from wengu.learning.dead_ends import Attempt, standing_work
from wengu.learning.phrases import (
    adds_to,
)
from wengu.learning.task_turns import confirmed_task, said_in
from wengu.memory.gate import is_private
from wengu.runtime import local_time
from wengu.runtime.completion import NO_WORK
from wengu.runtime.context import memories_in_force
from wengu.skills.recipe import Recipe

T = TypeVar("T")

_DELEGATED = Phrase(
    "subagents did part of the work, on a model's instructions",
    "这项工作有一部分是子代理按模型的指示完成的",
)
_NO_SUCCESS = Phrase("the task did not end with a tool call that worked", "这个任务最后没有成功的工具调用")
_NEEDS_CONTEXT = Phrase(
    "the request leans on earlier messages; ask it in full to teach it",
    "这个请求依赖前文；请完整地说一遍再教我",
)


class NothingToLearnError(WenguError):
    def __init__(self, reason: Phrase, **values: object) -> None:
        super().__init__(reason.say("en", **values))
        self._reason, self._values = reason, values

    def say(self, language: Language) -> str:
        return self._reason.say(language, **self._values)


@frozen
class Lesson:
    request: str
    corrections: tuple[str, ...]
    actions: tuple[Action, ...]
    """The calls that stood, from whichever turn, with paths relative to the workspace."""
    reply: str
    today: date = field(default_factory=lambda: clock.now().date())
    """The user's day when they asked, from which "last week" is reckoned."""
    recalled: tuple[str, ...] = ()
    """The memories that the model had been given."""
    is_private: bool = False
    """Only a local model may see it."""
    plan: Recipe | None = None
    """The steps that made the calls, if code read the whole work from the user's words."""

    @property
    def said(self) -> str:
        """All of the user's own words."""
        return "\n".join([self.request, *self.corrections])


def find_lesson(turns: Sequence[Turn]) -> Lesson:
    """The lesson of the last turn, which the user has confirmed."""
    confirmed = turns[-1]
    results = [result for call, result in confirmed.actions if call.name not in NO_WORK]
    if confirmed.end.status != "done" or (results and results[-1].is_error):
        raise NothingToLearnError(_NO_SUCCESS)
    if not (task := confirmed_task(turns)):
        raise NothingToLearnError(_NEEDS_CONTEXT)
    if any(turn.all(Delegated) for turn in task):
        raise NothingToLearnError(_DELEGATED)
    request, *corrections = (_relative(text, confirmed) for text in said_in(task))
    reply = _relative(confirmed.end.output, confirmed)
    attempts = [
        Attempt(_successes(turn), later is not None and adds_to(later.start.text))
        for turn, later in zip_longest(task, task[1:])
    ]
    plan = _plan_of(confirmed)
    actions = attempts[-1].actions if plan else standing_work(attempts, [request, *corrections], reply)
    # An answer that is only rewritten rests on what was read, but a new sum needs a new call.
    is_stale = (
        not results and bool(actions) and (actions[-1].call.name == "calculate" or not actions[-1].only_looks)
    )
    if not plan and (not actions or is_stale):
        raise NothingToLearnError(_NO_SUCCESS)
    return Lesson(
        request,
        tuple(corrections),
        tuple(actions),
        reply,
        (local_time.find(task[0].start.context) or _last_stated_time(turns)).date(),
        tuple(memories_in_force(turns)),
        any(turn.start.private for turn in task) or any(map(is_private, [request, *corrections])),
        plan,
    )


def _plan_of(turn: Turn) -> Recipe | None:
    """The plan that did all of the turn's work. Had it stopped, the model would have been reminded."""
    plans = [plan for plan in turn.all(Planned) if plan.replaces]
    return Recipe.model_validate(plans[0].recipe) if plans and not turn.all(Reminded) else None


def _last_stated_time(turns: Sequence[Turn]) -> datetime:
    stated = (local_time.find(turn.start.context) for turn in reversed(turns))
    return next(filter(None, stated), clock.now())


def _successes(turn: Turn) -> list[Action]:
    calls = ((unwrapped(call), result) for call, result in turn.actions if not result.is_error)
    return [
        Action(
            replace(call, arguments={name: _relative(value, turn) for name, value in call.arguments.items()}),
            _relative(result.text.strip(), turn),
        )
        for call, result in calls
        if call.name not in NO_WORK
    ]


def _relative(value: T, turn: Turn) -> T:
    """With the workspace's own path taken out, so that the work can be done in another folder."""
    if not isinstance(value, str) or not turn.start.workspace:
        return value
    folder = re.escape(turn.start.workspace)
    text = re.sub(rf"""^cd (['"]?){folder}/?\1 && """, "", value)
    if re.search(r"(?:^|[;&] *)cd ", text):
        return cast(T, text)
    return cast(T, re.sub(rf"(?<![\w./-]){folder}[/\\](?=[^\s'\"])", "", text, flags=re.ASCII))
