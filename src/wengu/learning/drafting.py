"""From a conversation to a skill that is not yet published."""

from collections.abc import Sequence
from dataclasses import replace

from wengu.core.frozen import frozen
from wengu.core.turns import Turn
from wengu.learning.authoring import body_for, description_for
from wengu.learning.induction import IrregularError, induce_recipe
from wengu.learning.lesson import Lesson, find_lesson
from wengu.learning.naming import name_from
from wengu.memory.entry import Entry
from wengu.skills.recipe import Recipe
from wengu.skills.skill import Skill
from wengu.skills.template import build


@frozen
class Draft:
    skill: Skill
    """Its name may be taken, and it has no version or status yet. A prose skill has no recipe."""
    lesson: Lesson
    """The source case."""
    prompt: str = ""
    """The version of the prompt with which a model reworded it, if one did."""


def draft_skill(turns: Sequence[Turn], memories: Sequence[Entry] = ()) -> Draft:
    """The skill that the last of the turns completes. Raises `NothingToLearnError` with the reason."""
    lesson = find_lesson(turns)
    try:
        recipe = _with_short_names(lesson, memories) or induce_recipe(lesson, memories)
    except IrregularError:
        recipe = None
    return draft_of(lesson, recipe)


def draft_of(lesson: Lesson, recipe: Recipe | None) -> Draft:
    wording = recipe.wordings[0] if recipe else build(lesson.request[:300], {})
    skill = Skill(name_from(wording), description_for(wording), body_for(lesson, recipe), {}, recipe)
    return Draft(skill, lesson)


def _with_short_names(lesson: Lesson, memories: Sequence[Entry]) -> Recipe | None:
    """The recipe, if the calls used what a short name in the request stands for."""
    if not lesson.corrections:
        return None
    from wengu.learning.instructions.writing.aliasing import aliases_of_values, spelled_out, with_aliases

    given = " ".join(action.given for action in lesson.actions)
    aliases = aliases_of_values(lesson.request, lesson.corrections)
    used = [(value, table) for value, table in aliases if table[value.text] in given]
    if not used or (lesson.plan and lesson.plan.wordings):
        return None
    return with_aliases(
        induce_recipe(replace(lesson, request=spelled_out(lesson.request, used)), memories), used
    )
