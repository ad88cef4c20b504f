"""Choosing the recipe for a request. Running the wrong recipe is worse than running none."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from operator import itemgetter
from pathlib import Path

from wengu.core.frozen import frozen
from wengu.recall.embedding import Embedder
from wengu.skills.fitting.binding import bind
from wengu.skills.fitting.comparison import judge
from wengu.skills.fitting.differences import Differences
from wengu.skills.fitting.fit import Fit, Verdict
from wengu.skills.fitting.frame import Frame, read_wording
from wengu.skills.fitting.meaning import Meaning
from wengu.skills.fitting.mentions import find_names
from wengu.skills.fitting.symmetry import takes_either_order
from wengu.skills.fitting.taught import taught_meanings, with_choices, written_by
from wengu.skills.fitting.verbatim import fit_verbatim
from wengu.skills.recipe import Recipe
from wengu.skills.skill import Skill
from wengu.skills.values import find_values

MAX_REQUEST_CHARACTERS = 1000
"""A longer request says more than any wording does, so it goes to the model."""

_MAX_COMPARED = 100
_MAX_JUDGED = 8
"""Only the closest wordings are judged, which bounds the embedder's work however many skills there are."""
_SAME_SUBJECT = 0.4
_MARGIN = 0.1


@frozen
class Match:
    skill: Skill
    recipe: Recipe
    fit: Fit
    is_criticised: bool = False
    """However well it fits, it is offered first."""


def match_recipe(skills: Iterable[Skill], request: str) -> Match | None:
    """The closest recipe for this task, by words alone. It may run unasked only if `fit.sure`."""
    return next((match for match in rank_recipes(skills, request) if match.fit.verdict > Verdict.MISS), None)


def rank_recipes(
    skills: Iterable[Skill], request: str, workspace: Path | None = None, embedder: Embedder | None = None
) -> list[Match]:
    """The recipes that have a place for each of the request's values, best first. Near misses come last."""
    if len(request) > MAX_REQUEST_CHARACTERS:
        return []
    recipes = [(skill, skill.recipe) for skill in skills if skill.recipe]
    matches = [
        Match(skill, recipe, fit)
        for skill, recipe in recipes
        for wording in recipe.wordings
        if (fit := fit_verbatim(wording, recipe.parameters, request, workspace))
    ]
    return _ranked(matches or list(_reworded(recipes, request, workspace, Meaning(embedder))))


def _reworded(
    recipes: Sequence[tuple[Skill, Recipe]], request: str, workspace: Path | None, meaning: Meaning
) -> Iterator[Match]:
    if not recipes:
        return
    values = find_values(request)
    has_value = bool(values or any(find_names(request, ())))
    said = Frame.around(request, values).content.keys()
    sharing = [
        (len(said & read_wording(wording).frame.content.keys()), skill, recipe, wording)
        for skill, recipe in recipes
        for wording in recipe.wordings
    ]
    sharing.sort(key=itemgetter(0), reverse=True)
    close = [
        (found.closeness, skill, recipe, wording)
        for shared, skill, recipe, wording in sharing[:_MAX_COMPARED]
        # With no word in common, only a value is reason enough to look further.
        if (shared or has_value) and (found := _compare(wording, recipe, request, workspace))
    ]
    close.sort(key=itemgetter(0), reverse=True)
    judged = [
        (skill, recipe, found, judge(found, meaning))
        for _, skill, recipe, wording in close[:_MAX_JUDGED]
        if (found := _compare(wording, recipe, request, workspace, taught_meanings(skill)))
    ]
    fitting = [(skill, found) for skill, _, found, verdict in judged if verdict > Verdict.MISS]
    closest = max((found.closeness for _, _, found, _ in judged), default=0)
    for skill, recipe, found, verdict in judged:
        is_outdone = any(s is not skill and _outdoes(each, found) for s, each in fitting)
        if is_outdone or (verdict == Verdict.UNSURE and found.closeness < closest / 2):
            verdict = Verdict.MISS  # the request is more like another skill
        if verdict > Verdict.MISS or found.overlap >= _SAME_SUBJECT:
            fit = Fit(found.binding.values, verdict, found.closeness, " ".join(found.asked.outline))
            yield Match(skill, recipe, fit)


def _outdoes(other: Differences, found: Differences) -> bool:
    return other.accounted_for > found.accounted_for and other.binding.familiar >= found.binding.familiar


def _compare(
    wording: str, recipe: Recipe, request: str, workspace: Path | None, taught: Collection[str] = ()
) -> Differences | None:
    known = read_wording(wording)
    binding = bind(
        request,
        known,
        with_choices(recipe),
        workspace,
        taught=taught,
        in_either_order=takes_either_order(recipe),
    )
    if binding is None:
        return None
    kinds = {
        each.type for each in recipe.parameters.values() if each.default is None or each.type == "number"
    }
    is_arithmetic = kinds == {"number"} or (
        "number" in kinds and all(s.tool == "calculate" for s in recipe.steps)
    )
    gives_a_number = any(step.tool in ("calculate", "query_table") for step in recipe.steps[-1:])
    names = _names(request), _names(wording)
    return Differences(
        known.frame, binding, is_arithmetic, taught, *names, gives_a_number, written_by(recipe)
    )


def _names(text: str) -> list[str]:
    return [part for name in find_names(text, ()) for part in name.text.casefold().split()]


def _ranked(matches: list[Match]) -> list[Match]:
    """Each skill once. The best is unsure if another fits alike."""
    best: dict[str, Match] = {}
    for match in sorted(matches, key=_closeness, reverse=True):
        best.setdefault(match.skill.name, match)
    ranked = list(best.values())
    if any(_rivals(other.fit, ranked[0].fit) for other in ranked[1:]):
        return list(map(_doubted, ranked))
    return ranked


def _rivals(other: Fit, best: Fit) -> bool:
    if best.verdict == Verdict.CONFIRMED:
        return other.verdict == Verdict.CONFIRMED
    margin = _MARGIN if other.sure else 0
    return other.verdict > Verdict.MISS and other.closeness >= best.closeness - margin


def _doubted(match: Match) -> Match:
    return replace(match, fit=replace(match.fit, verdict=min(match.fit.verdict, Verdict.UNSURE)))


def _closeness(match: Match) -> tuple[Verdict, float]:
    return match.fit.verdict, match.fit.closeness
