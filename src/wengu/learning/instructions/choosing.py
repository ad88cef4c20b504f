"""The plan that best accounts for the corrections, among those that the user has not turned down."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from wengu.checks.deriving import derive_checks
from wengu.core.frozen import frozen
from wengu.learning.dead_ends import words_of
from wengu.learning.instructions.brief import Brief
from wengu.learning.instructions.evidence import Evidence
from wengu.learning.instructions.examples.specimens import read_specimens
from wengu.learning.instructions.placing.targets import sent_to, targets, transferred
from wengu.learning.instructions.plan import Plan
from wengu.learning.instructions.rehearsal import Effect, rehearse
from wengu.learning.instructions.remarks import is_remark
from wengu.learning.instructions.sources import sources_of
from wengu.learning.instructions.writing.vocabulary import FORM_WORDS
from wengu.learning.phrases import rejects
from wengu.skills.values import QUOTED

Readings = Callable[[Brief], Iterable[Plan]]

_SENTENCE_END = re.compile(rf"{QUOTED}|(?P<end>(?<!e\.g)[.!?] +|[。！？；])")
_CLEARLY_BETTER = 0.7
_MAX_VIEWS = 14
_MAX_REREAD = 200  # clauses


@frozen
class _Candidate:
    plan: Plan
    effect: Effect
    shortfall: float


def best_plan(first: Plan | None, brief: Brief, readings: Readings) -> Plan | None:
    """`first` is what the words most plainly say. It stands unless another plan is clearly better."""
    evidence = Evidence.of(brief)
    refused = [rehearse(recipe, brief) for recipe in brief.tried]

    def weighed(plan: Plan) -> _Candidate | None:
        recipe = plan.as_recipe()
        effect = rehearse(recipe, brief)
        if effect is None:
            return None
        # What a model wrote may have been the fault, and not the steps around it.
        may_stand = recipe.has_model_step or (plan is first and _only_refines(plan, brief))
        if effect in refused and not may_stand:
            return None
        return _Candidate(plan, effect, evidence.shortfall(recipe, effect))

    standing = weighed(first) if first else None
    if standing and standing.shortfall < _CLEARLY_BETTER:
        return first
    others = list(filter(None, map(weighed, _alternatives(brief, readings))))
    spared = set(sources_of(brief)) - {path for path, _ in (standing.effect.files if standing else ())}
    others = [each for each in others if not spared & {path for path, _ in each.effect.files}]
    others = [each for each in others if not evidence.is_copied(each.plan.as_recipe(), each.effect)]
    if standing and evidence.is_copied(standing.plan.as_recipe(), standing.effect):
        first = standing = None
    if not (first or _insists(brief)):
        others = [each for each in others if evidence.is_borne_out(each.effect)]
        if derive_checks(brief.messages[-1]):  # a title or a sign-off is a part of the answer, not all of it
            others = [each for each in others if each.plan.as_recipe().steps]
    best = min(others, key=lambda each: each.shortfall, default=None)
    if best is None or (standing and standing.shortfall - best.shortfall < _CLEARLY_BETTER):
        return first
    return best.plan


def _only_refines(plan: Plan, brief: Brief) -> bool:
    """ "Always three digits" changes the recipe, though perhaps not this outcome."""
    last = brief.messages[-1]
    return plan.as_recipe() not in brief.tried and bool(FORM_WORDS.search(last)) and not rejects(last)


def _insists(brief: Brief) -> bool:
    """The user corrects the same work again, so a looser reading is better than none."""
    *earlier, last = brief.messages
    shared = words_of(last) & words_of(" ".join(earlier))
    return len(earlier) > 1 and len(shared) >= (1 if rejects(last) else 2 if last.isascii() else 3)


def _alternatives(brief: Brief, readings: Readings) -> Iterator[Plan]:
    """Each text with each place. Of equals, the one that leaves out the least comes first."""
    places, seen = targets(brief), []
    written = (recipe for recipe in brief.tried[-1:] if recipe.has_model_step and recipe.wordings)
    plans = [Plan(list(recipe.steps), recipe.reply, recipe=recipe) for recipe in written]
    plans += [*readings(brief), *read_specimens(brief)]
    plans += (plan for path in places for plan in transferred(brief, path))
    for view, left_out in _views(brief):
        plans += (replace(plan, asides=[*plan.asides, *left_out]) for plan in readings(view))
    for plan in plans:
        if plan.is_whole and (recipe := plan.as_recipe()) not in seen:
            seen.append(recipe)
            yield plan
            yield from filter(None, (sent_to(path, plan, brief) for path in places))


def _views(brief: Brief) -> list[tuple[Brief, list[str]]]:
    """The brief without one sentence or correction, which may have been misread, or with just one."""
    said = [_sentences(text) for text in brief.corrections]
    every = {(m, n) for m, sentences in enumerate(said) for n in range(len(sentences))}
    whole = [{place for place in every if place[0] == m} for m in range(len(said))]
    cuts = [*({place} for place in sorted(every)), *whole, *(every - each for each in whole[::-1])]
    cuts = [*cuts[len(every) :], *cuts[: len(every)]][
        : min(_MAX_VIEWS, _MAX_REREAD // (len(brief.clauses) or 1))
    ]
    views = {}
    for cut in sorted(cuts, key=len):
        texts = (
            "".join(s for n, s in enumerate(each) if (m, n) not in cut).strip() for m, each in enumerate(said)
        )
        messages = (brief.request, *filter(None, texts))
        left_out = [said[m][n].strip() for m, n in sorted(cut) if m == len(said) - 1]
        if cut and len(messages) > 1:
            views[messages] = [text for text in left_out if not is_remark(text)]
    return [(replace(brief, messages=messages), left_out) for messages, left_out in views.items()]


def _sentences(text: str) -> list[str]:
    ends = [found.end() for found in _SENTENCE_END.finditer(text.partition("\n")[0]) if found["end"]]
    return list(filter(str.strip, (text[a:b] for a, b in zip([0, *ends], [*ends, None], strict=True))))
