"""The calculation behind a figure that an outcome shows."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import groupby

from wengu.learning.instructions.arithmetic.clocks import LENGTH, TIME, minutes_shown, timed_expression
from wengu.learning.instructions.arithmetic.deadlines import days_between
from wengu.learning.instructions.arithmetic.deriving import derive_expression
from wengu.learning.instructions.arithmetic.terms import Term, agrees, value_of
from wengu.learning.instructions.brief import Brief
from wengu.learning.instructions.examples.facts import Fact
from wengu.learning.instructions.sources import sources_of
from wengu.learning.instructions.tables.columns import word_pattern
from wengu.learning.instructions.wording import wordings
from wengu.memory.figures.units import keys_of
from wengu.skills.values import QUOTED

_FORMULA = re.compile(r"(?<![\w.-])\(*\d[\d.]*%?\)*(?: ?[-+*/×÷x] ?\(*\d[\d.]*%?\)*)+", re.ASCII)
_FILE_NAME = re.compile(r"[\w/-]*\.[A-Za-z]\w+", re.ASCII)
_MAX_FACTS = 4


def dictated_formulas(corrections: Sequence[str]) -> list[str]:
    """The latest first."""
    found = (
        each[0].rstrip(".").replace("x", "*")
        for text in reversed(corrections)
        for each in _FORMULA.finditer(text)
    )
    return [text for text in found if value_of(text) is not None]


def expression_for(figure: str | None, brief: Brief, facts: Sequence[Fact]) -> str | None:
    """As dictated, or else as the corrections explain it. It must come to the figure, if one was shown."""
    answer, request = Decimal(figure) if figure else None, brief.request
    for formula in dictated_formulas(brief.corrections):
        if answer is None or agrees(value_of(formula), answer):
            return formula
    for path in sources_of(brief):
        request = request.replace(path, " ")
    said = rules_without(figure, brief)
    if (times := times_at_hand(brief, facts)) and (timed := timed_expression(times, request, said, answer)):
        return timed
    if between := days_between(brief, said, answer):
        return between
    for meant in _numbers_meant(facts, " ".join(said)):
        read = [Term(fact.text, label=keys_of(fact.label.lower())) for fact in meant]
        if expression := derive_expression(request, said, memories=brief.memories, read=read, answer=answer):
            return expression
    return None


def result_of(brief: Brief, facts: Sequence[Fact]) -> str | None:
    """What the work comes to, by the corrections alone."""
    if expression := expression_for(None, brief, facts):
        return f"{value_of(expression):f}"
    return next((fact.text for fact in facts if fact.is_asked_for), None)


def times_at_hand(brief: Brief, facts: Sequence[Fact]) -> list[str]:
    """The times of day in the request, or else among its file's values."""
    asked = [found[0] for found in TIME.finditer(brief.request)]
    return asked or [fact.text for fact in facts if TIME.fullmatch(fact.text)]


def rules_without(figure: str | None, brief: Brief) -> list[str]:
    """The corrections, less the names of files and the clauses that show the figure, or else any line."""
    shows = re.compile(rf"(?<![\d.]){re.escape(figure)}(?!\.?\d)" if figure else QUOTED)
    brief = replace(brief, messages=tuple(_in_minutes(text, figure) for text in brief.messages))
    rules = [each for each in wordings(brief) if each.clause.message and not shows.search(each.text)]
    return [
        _FILE_NAME.sub(" ", ", ".join(each.text for each in group))
        for _, group in groupby(rules, lambda each: each.clause.message)
    ]


def _in_minutes(text: str, figure: str | None) -> str:
    """With the figure for a time that shows it, and less a sample of how to write one."""
    text = re.sub(
        rf"(?i)(?:\blike|\be\.g\.|比如|像):? ?[\"'“]?{LENGTH.pattern.removeprefix('(?i)')}[^.。]*", "", text
    )
    for pattern in (TIME, LENGTH):
        text = pattern.sub(lambda m: f"{figure} " if str(minutes_shown(m)) == figure else m[0], text)
    return text


def _numbers_meant(facts: Sequence[Fact], said: str) -> list[list[Fact]]:
    """Those that the corrections describe, then those that they name, then all."""
    numbers = [fact for fact in facts if fact.is_number]
    described = [fact for fact in numbers if fact.is_asked_for]
    named = [fact for fact in numbers if not fact.is_asked_for and _is_named(fact, said)]
    others = [fact for fact in numbers if not fact.is_asked_for]
    choices = [each[:_MAX_FACTS] for each in (named, others * (others != named)) if each]
    return [*([fact] for fact in described), *choices] or [[]]


def _is_named(fact: Fact, said: str) -> bool:
    words = (word for word in fact.label.split() if len(word) > 1)
    return any(re.search(word_pattern(word), said, re.IGNORECASE) for word in words)
