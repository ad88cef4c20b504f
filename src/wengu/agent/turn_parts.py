"""The parts that are made anew for each turn, from those that last."""

import asyncio
from collections import deque
from functools import partial
from typing import TYPE_CHECKING

from wengu.agent.assembly import Assembly
from wengu.core.budget import Budget
from wengu.core.events import Log
from wengu.core.language import Language
from wengu.learning.corrections import keep_correction
from wengu.learning.trials.live import LiveTrials
from wengu.runtime.checking import Checker
from wengu.runtime.choosing import Chooser
from wengu.runtime.delegation.parent import Family, Parent
from wengu.runtime.recalling import Recalling
from wengu.runtime.recipes.record import Record
from wengu.runtime.recipes.runner import RecipeRunner
from wengu.runtime.recipes.use_skill import WithSkills
from wengu.runtime.recipes.writer import Writer
from wengu.runtime.remembering import Remembering
from wengu.runtime.skill_history import SkillHistory
from wengu.runtime.turn import TurnRunner
from wengu.runtime.window.fitter import Fitter
from wengu.sessions.conversation import Conversation
from wengu.skills.outcomes import Outcomes
from wengu.tools.catalog import Catalog
from wengu.tools.gate import Gate

if TYPE_CHECKING:
    from wengu.teams.teams import Teams


def runner_for(
    parts: Assembly, log: Conversation, language: Language, *, is_test: bool = False
) -> TurnRunner:
    settings = parts.settings
    recipes = recipes_for(parts, log, language, parts.tools)
    memory = (
        Remembering(parts.kit.memory, log.name, settings.timezone, partial(keep_correction, parts.kit))
        if settings.memory_enabled and not is_test
        else None
    )
    return TurnRunner(
        log=log,
        model=parts.model_for("main"),
        tools=WithSkills(recipes, parts.kit.skills)
        if parts.model.profile.tier == "capable"
        else recipes.record,
        catalog=parts.tools,
        fitter=fitter_for(parts, log, language),
        memory=memory,
        recalling=recalling_for(parts, log, language),
        recipes=recipes,
        budget=recipes.writer.budget,
        chooser=_chooser(parts),
        settings=settings,
        workspace=parts.kit.workspace,
        boundary=parts.kit.boundary,
        ask=parts.ask,
        language=language,
        steering=deque(),
        is_test=is_test,
    )


def _chooser(parts: Assembly) -> Chooser:
    kit = parts.kit
    return Chooser(
        kit.skills,
        SkillHistory(kit.sessions, kit.workspace),
        kit.embedder,
        is_weak=parts.model.profile.tier == "weak",
        outcomes=Outcomes(kit.home.database),
        criticism_factor=parts.settings.learning.criticism_factor,
        version_to_use=LiveTrials(kit).version_to_use,
    )


def recalling_for(parts: Assembly, log: Conversation, language: Language) -> Recalling | None:
    if not parts.settings.memory_enabled:
        return None
    return Recalling(parts.kit.memory, parts.kit.sessions, log, parts.model.profile, parts.settings, language)


def recipes_for(parts: Assembly, log: Conversation, language: Language, tools: Catalog) -> RecipeRunner:
    settings = parts.settings
    budget = Budget(settings.max_steps, settings.max_task_tokens, settings.max_cost)
    context = _parent(parts, log, language, tools, budget)
    record = Record(Gate(tools, parts.kit, context, auto_approve=parts.auto_approve), tools)
    checker = Checker(log, parts.kit.memory if settings.memory_enabled else None, log.name, budget, language)
    model = partial(parts.model_for, "main")
    writer = Writer(log, model, budget, settings, language, checker, parts.kit.embedder)
    return RecipeRunner(log, record, writer, parts.kit.memory, settings, parts.kit.workspace, language)


def _parent(parts: Assembly, log: Log, language: Language, tools: Catalog, budget: Budget) -> Parent:
    return Parent(
        parts.kit.workspace,
        log,
        parts.ask,
        language,
        Family(log, tools, parts.auto_approve),
        tools,
        budget,
        parts.settings,
        partial(parts.model_for, "main"),
        asyncio.Semaphore(parts.settings.delegation.max_parallel),
    )


def teams_of(parts: Assembly) -> "Teams":
    from wengu.teams.teams import Teams

    return Teams(
        parts.kit,
        parts.subagents(),
        lambda log, language, budget: _parent(parts, log, language, parts.tools, budget),
    )


def fitter_for(parts: Assembly, log: Log, language: Language) -> Fitter:
    return Fitter(log, parts.model, lambda: parts.model_for("summary"), parts.settings, language)
