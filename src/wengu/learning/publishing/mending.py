"""What becomes of a draft whose recipe would only repeat its lesson: a better recipe, or none."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from wengu.core.events import RecipeStarted, SkillShown
from wengu.core.language import Language, Phrase
from wengu.core.messages import ToolCall
from wengu.core.turns import Turn
from wengu.evals.actions import Action
from wengu.learning.drafting import Draft, draft_of
from wengu.learning.instructions.arithmetic.provisos import unheeded
from wengu.learning.instructions.brief import Brief
from wengu.learning.instructions.reading import read_plan
from wengu.learning.instructions.rehearsal import Effect, rehearse
from wengu.learning.instructions.sources import sources_of
from wengu.learning.lesson import Lesson
from wengu.learning.publishing.overfitting import kept_from_the_lesson
from wengu.skills.recipe import Recipe
from wengu.skills.skill import Skill
from wengu.tools.kit import Kit

_NO_RECIPE = Phrase(
    ' It has no recipe, so the model will do the work: code could not tell where "{text}" comes from.',
    "它没有配方，将由模型来完成：代码无法确定“{text}”的来源。",
)
_LEFT_OUT = Phrase(
    ' It has no recipe, so the model will do the work: the calculation leaves out "{text}".',
    "它没有配方，将由模型来完成：算式里没有体现“{text}”。",
)


def mended(
    draft: Draft, turns: Sequence[Turn], skills: Sequence[Skill], kit: Kit, language: Language
) -> tuple[Draft, str]:
    """The draft that is fit to store, and any warning."""
    recipe, lesson = draft.skill.recipe, draft.lesson
    if recipe is None:
        return draft, ""
    calls, results = [each.call for each in lesson.actions], [each.result for each in lesson.actions]
    if missed := unheeded((lesson.request, *lesson.corrections), calls, f"{lesson.reply} {results}"):
        return _with(draft, draft_of(lesson, None)), _LEFT_OUT.say(language, text=missed[0][:60])
    workspace = Path(turns[-1].start.workspace) if turns and turns[-1].start.workspace else kit.workspace
    events = (event for turn in turns for event in turn.events)
    used = {event.skill for event in events if isinstance(event, RecipeStarted | SkillShown)}
    known = (*lesson.recalled, *(f"{each.body} {each.recipe}" for each in skills if each.name in used))
    # What the work itself wrote is no source. Only a log, which the request does not name, stays in view.
    writes = [action for action in lesson.actions if action.writes_file]
    made = [a.path for a in writes if a.path in lesson.request or not a.call.arguments.get("append")]
    brief = Brief(
        (lesson.request, *lesson.corrections),
        workspace,
        lesson.today,
        language,
        known,
        originals={(workspace / path).resolve(): None for path in made},
        boundary=kit.boundary,
    )
    if (kept := kept_from_the_lesson(recipe, lesson, brief)) is None:
        return draft, ""
    if traced := _traced(lesson, brief):
        # The source case must hold the file that the new steps read.
        reads = [
            Action(ToolCall("read_file", {"path": p}), (brief.read(p) or "").strip())
            for p in sources_of(brief)
        ]
        better, warning = draft_of(replace(lesson, actions=(*reads, *lesson.actions)), traced), ""
    else:
        better, warning = draft_of(lesson, None), _NO_RECIPE.say(language, text=kept[:60])
    return _with(draft, better), warning


def _with(draft: Draft, better: Draft) -> Draft:
    """It keeps its name and description."""
    skill = replace(draft.skill, body=better.skill.body, recipe=better.skill.recipe)
    return replace(draft, skill=skill, lesson=better.lesson)


def _traced(lesson: Lesson, brief: Brief) -> Recipe | None:
    """The readers' steps to the one file that a model wrote, as if the user had shown or dictated it."""
    deeds = [action for action in lesson.actions if not action.only_looks]
    if lesson.plan or [action.call.name for action in deeds] != ["write_file"]:
        return None
    path, given = deeds[0].path, deeds[0].call.arguments
    text, appends = str(given.get("content")).strip(), bool(given.get("append"))
    echo = f"echo {shlex.quote(text)} {'>>' if appends else '>'} {shlex.quote(path)}".replace("\n", "\\n")
    for outcome in (f"{path} should be:\n{text}", f"run `{echo}`"):
        plan = read_plan(replace(brief, messages=(*brief.messages, outcome), memories=lesson.recalled))
        recipe = plan and plan.recipe
        if recipe and rehearse(recipe, brief) == Effect("", ((path, f"{text}\n"),), ()):
            is_alike = appends == any(step.arguments.get("append") for step in recipe.steps)
            if is_alike and not kept_from_the_lesson(recipe, lesson, brief):
                return recipe
    return None
