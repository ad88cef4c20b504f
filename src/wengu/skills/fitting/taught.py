"""What a recipe is about besides its first wording: the words in which the user taught it."""

import re
from functools import lru_cache

from wengu.core.patterns import Pattern
from wengu.skills.fitting.frame import Frame, read_wording
from wengu.skills.recipe import Parameter, Recipe
from wengu.skills.skill import Skill
from wengu.skills.template import fixed_text
from wengu.skills.values import find_values

_SAID = Pattern(r"(?ms)^## (?:What the user said|用户的说明)\n(.*?)(?=^## |\Z)")
_PICK = Pattern(r'pick\("\{\{ *(\w+) *\}\}"([^)]*)')
_MAX_CHARACTERS = 2000


def said_while_teaching(skill: Skill) -> str:
    found = _SAID.search(skill.body)
    return found[1][:_MAX_CHARACTERS] if found else ""


def taught_meanings(skill: Skill) -> frozenset[str]:
    wordings = skill.recipe.wordings if skill.recipe else []
    confirmed = {meaning for wording in wordings for meaning in read_wording(wording).frame.content}
    return _affirmed(said_while_teaching(skill)) | confirmed


def written_by(recipe: Recipe) -> str:
    templates = [
        recipe.reply,
        *(each for step in recipe.steps for each in (step.prompt, *step.arguments.values())),
    ]
    return " ".join(fixed_text(each) for each in templates if isinstance(each, str)).casefold()


def with_choices(recipe: Recipe) -> dict[str, Parameter]:
    """The parameters, with the words that a calculation picks a rate by among their known names."""
    parameters = dict(recipe.parameters)
    for step in recipe.steps:
        for name, choices in _PICK.findall(str(step.arguments.get("expression", ""))):
            if each := parameters.get(name):
                words = {word: word for word in re.findall(r'"([^"]+)":', choices)}
                parameters[name] = each.model_copy(update={"aliases": words | each.aliases})
    return parameters


@lru_cache(maxsize=256)
def _affirmed(said: str) -> frozenset[str]:
    """What follows a "not" or an "except" names what the recipe must not be used for."""
    meanings = set()
    for clause in Frame.around(said, find_values(said)).clauses:
        for word in clause:
            if word.role in ("negation", "condition") and word.text not in ("only", "then", "只", "然后"):
                break
            meanings.add(word.meaning)
    return frozenset(meanings)
