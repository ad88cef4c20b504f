"""Deciding that a message corrects the work in hand, and making the plan that follows it."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING

from wengu.core.events import Planned, RecipeEnded
from wengu.core.turns import Turn, split_turns
from wengu.learning.small_talk import is_small_talk
from wengu.learning.task_turns import explains, said_in, task_in_hand
from wengu.memory.gate import states_a_rate
from wengu.runtime import local_time
from wengu.runtime.context import memories_in_force
from wengu.runtime.rewind import Rewinder
from wengu.runtime.turn import TurnRunner
from wengu.sessions.conversation import Conversation
from wengu.skills.recipe import Recipe

if TYPE_CHECKING:
    from wengu.learning.instructions.plan import Plan


async def plan_for(
    message: str, log: Conversation, runner: TurnRunner, rewinder: Rewinder, *, is_correction: bool
) -> Planned | None:
    """The plan to run for a message, with the attempts that it replaces taken back."""
    task = task_in_hand(split_turns(log.events)) if runner.model.profile.tier == "weak" else ()
    may_follow = bool(task) and (is_correction or explains(message, task))
    if may_follow and is_small_talk(message, task[0].start.text):
        may_follow = False
    if may_follow and not is_correction and _is_a_note(message, task, log, runner):
        return None
    if may_follow and runner.chooser.follows_up(message, task):
        return None
    plan = _read(message, task, runner, rewinder.originals(log, len(task))) if may_follow else None
    if plan and plan.is_whole:
        rewinder.take_back(log, len(task))
    elif is_correction:
        await rewinder.offer(log, runner.ask, runner.language)
    if plan is None or not (plan.is_whole or is_correction):
        return None
    return Planned(
        plan.as_recipe().model_dump(exclude_defaults=True),
        len(task) if plan.is_whole else 0,
        asides=tuple(plan.asides),
    )


def _is_a_note(message: str, task: Sequence[Turn], log: Conversation, runner: TurnRunner) -> bool:
    """A rate may be what the work still lacks, unless a saved skill has done that work."""
    if not runner.is_only_noted(message, split_turns(log.events)):
        return False
    ran = any(end.outcome == "success" for turn in task for end in turn.all(RecipeEnded))
    is_solved = ran and not any(turn.all(Planned) for turn in task)
    return is_solved or not states_a_rate(message, task[0].start.text)


def _read(
    message: str, task: Sequence[Turn], runner: TurnRunner, originals: Mapping[Path, Path | None]
) -> "Plan | None":
    # The readers compile hundreds of patterns, which only a correction should wait for.
    from wengu.learning.instructions.brief import Brief
    from wengu.learning.instructions.reading import read_plan

    criticism = [task[-1].feedback.text] if task[-1].feedback and task[-1].feedback.text else []
    messages = (*said_in(task), *criticism, message.strip())
    today = local_time.now(runner.settings.timezone).date()
    memories = tuple(memories_in_force(task))
    sums = [result for call, result in task[-1].actions if call.name == "calculate" and not result.is_error]
    rejected = tuple(Decimal(result.text) for result in sums[-1:] if re.fullmatch(r"-?[\d.]+", result.text))
    tried = tuple(Recipe.model_validate(plan.recipe) for turn in task for plan in turn.all(Planned))
    return read_plan(
        Brief(
            messages,
            runner.workspace,
            today,
            runner.language,
            memories,
            rejected,
            originals,
            tried,
            runner.boundary,
        )
    )
