"""Plans found by search from what the user has shown, with no help from the words around it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from wengu.learning.instructions.arithmetic.answers import lone_figure, possible_answers
from wengu.learning.instructions.brief import Brief
from wengu.learning.instructions.examples.exhibits import exhibits, shows_working
from wengu.learning.instructions.examples.facts import OUTER_LINE, Fact
from wengu.learning.instructions.examples.origins import RESULT, Origins
from wengu.learning.instructions.examples.outcome import stretches
from wengu.learning.instructions.examples.reader import as_plan, file_facts
from wengu.learning.instructions.examples.reckoning import expression_for
from wengu.learning.instructions.examples.rows import listing_in, row_in
from wengu.learning.instructions.examples.solving import Solution, solve
from wengu.learning.instructions.examples.templates import template_in
from wengu.learning.instructions.examples.written import passage_in, written_in
from wengu.learning.instructions.plan import Plan, UnclearError
from wengu.learning.instructions.sources import sources_of
from wengu.skills.template import Slot

_MAX_TEXTS = 6
_MAX_FIGURES = 4
_MAX_ANSWERS = 2


@dataclass(slots=True)
class _Search:
    brief: Brief
    rules: Brief
    """The brief without its outcome, whose own names and figures must not pass for a part of the method."""
    facts: list[Fact]
    solutions: dict[str, Solution | None] = field(default_factory=dict)

    def plan_for(self, text: str, *, is_an_answer: bool) -> Plan | None:
        material = None if sources_of(self.brief) else passage_in(self.brief)
        whole = template_in(text, self.rules) or listing_in(text, self.rules)
        rows = [whole] if whole else row_in(text, self.rules)
        written = [] if rows else written_in(text, Origins(self.brief, self.facts, material))
        pasted = material if written else None
        own = (fact for fact in self.facts if fact.slot.label or fact.key or fact.label == OUTER_LINE)
        known = [*rows, *written, *own]
        figures = dict.fromkeys(Origins(self.brief, known, pasted).figures(text))
        found = [each for n in figures if not self._is_fixed(n, text) and (each := self._solved(n))]
        origins = Origins(self.brief, [*known, *(fact for each in found for fact in each.facts)], pasted)
        origins.expressions += filter(None, (each.expression for each in found))
        if is_an_answer and not found:
            return None
        try:
            origins.account_for(text)
            return as_plan(origins.recipe([], origins.template(text)))
        except UnclearError:
            return None

    def _is_fixed(self, figure: str, text: str) -> bool:
        """As the 3 of "desk 3" is, if the rule has "desk 3" too."""
        placed = re.search(rf"\S+[ -]{re.escape(figure)}(?![\d.])(?: [a-z]+)?", text)
        return placed is not None and any(placed[0] in each for each in self.rules.corrections[:-1])

    def _solved(self, figure: str) -> Solution | None:
        if figure not in self.solutions and len(self.solutions) < _MAX_FIGURES:
            name = f"found{len(self.solutions) or ''}"
            self.solutions[figure] = solve(figure, self.rules, self.facts, name)
        return self.solutions.get(figure)


def read_specimens(brief: Brief) -> Iterator[Plan]:
    """Each replies with its text. Where that goes is another question."""
    search = _Search(brief, _without_outcome(brief), file_facts(brief))
    stated = (answer for answer, _ in islice(possible_answers(brief.corrections), _MAX_ANSWERS))
    answers = [f"{answer:f}" for answer in dict.fromkeys([*lone_figure(brief.messages), *stated])]
    for text in [*_texts(brief, search.facts), *answers]:
        if plan := search.plan_for(text, is_an_answer=text in answers):
            yield plan


def _without_outcome(brief: Brief) -> Brief:
    shown = next((each for each in exhibits(brief) if each.is_anchored), None)
    said = [
        text.replace(shown.text, " ") if shown and n == shown.correction else text
        for n, text in enumerate(brief.corrections)
    ]
    return replace(brief, messages=(brief.request, *said))


def read_row_reckoning(brief: Brief) -> Plan | None:
    """A calculation with the cells of the row that the request names."""
    cells = [fact for fact in file_facts(brief) if fact.key]
    origins = Origins(brief, cells)
    origins.expressions += filter(None, [expression_for(None, brief, cells) if cells else None])
    return as_plan(origins.recipe([], str(Slot(RESULT)))) if origins.expressions else None


def _texts(brief: Brief, facts: list[Fact]) -> list[str]:
    origins = Origins(brief, facts)
    shown = [each.text for each in exhibits(brief)]
    loose = [
        text
        for text in dict.fromkeys(stretches(brief.messages[-1], origins.labelled))
        if origins.explained(text[0]) > 0 and not shows_working(text[0])
    ]
    return list(dict.fromkeys([*shown[:_MAX_TEXTS], *(text for text, _ in loose[:_MAX_TEXTS])]))
