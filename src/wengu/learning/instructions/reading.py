"""From a brief to a plan that obeys all of it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from wengu.learning.instructions.arithmetic.deadlines import read_deadline
from wengu.learning.instructions.arithmetic.reader import read_arithmetic
from wengu.learning.instructions.brief import Brief
from wengu.learning.instructions.choosing import best_plan
from wengu.learning.instructions.commands import commands_in
from wengu.learning.instructions.dictation import read_dictation
from wengu.learning.instructions.examples.reader import (
    is_worked,
    read_echo,
    read_example,
    read_formula,
    with_facts,
)
from wengu.learning.instructions.examples.specimens import read_row_reckoning
from wengu.learning.instructions.examples.timing import read_times
from wengu.learning.instructions.leftovers import asides, unread
from wengu.learning.instructions.notation import retold
from wengu.learning.instructions.placing.reader import read_places
from wengu.learning.instructions.plan import Plan, Reader, UnclearError
from wengu.learning.instructions.sources import read_sources
from wengu.learning.instructions.tables.reader import read_tables
from wengu.learning.instructions.tables.row_sums import read_row_sums
from wengu.learning.instructions.writing import lay_out_result, read_writing
from wengu.learning.phrases import asks_for_writing
from wengu.skills.values import find_values

MAX_CHARACTERS = 4000
MAX_VALUES = 60
MAX_CLAUSES = 80
_ENDLESS_WORD = re.compile(r"[!-~]{200}|[^\W\d]{200}")

# In the order of the work: get the material, reckon with it, word the result, and put it in its place.
READERS: tuple[Reader, ...] = (read_sources, read_tables, read_arithmetic, lay_out_result, read_places)


def read_plan(brief: Brief) -> Plan | None:
    if _is_too_much("\n".join(brief.messages)) or len(brief.clauses) > MAX_CLAUSES:
        return None
    brief = replace(brief, messages=(brief.request, *map(retold, brief.corrections)))
    first = _attempt(_read, brief)
    if first and commands_in(brief.messages[-1]) and first.as_recipe() not in brief.tried:
        return first
    return best_plan(first, brief, _readings)


def _attempt(read: Callable[[Brief], Plan | None], brief: Brief) -> Plan | None:
    try:
        return read(brief)
    except UnclearError:
        return None


def _readings(brief: Brief) -> Iterator[Plan]:
    """What each reader makes of it, even one that leaves something unread."""
    for read in (read_deadline, _read_loosely, read_example, read_writing, read_row_reckoning, read_row_sums):
        if plan := _attempt(read, brief):
            yield with_facts(plan, brief)


def _read_loosely(brief: Brief) -> Plan | None:
    plan = Plan()
    for reader in READERS:
        reader(brief, plan)
    plan.asides = unread(brief, plan)
    return plan if plan.steps else None


def _is_too_much(text: str) -> bool:
    """Readers try values against each other, so pasted data would take them seconds."""
    return (
        len(text) > MAX_CHARACTERS or bool(_ENDLESS_WORD.search(text)) or len(find_values(text)) > MAX_VALUES
    )


def _read(brief: Brief) -> Plan | None:
    if timed := read_deadline(brief) or read_times(brief):
        return timed
    if dictated := read_echo(brief) or read_dictation(brief):
        is_a_sum = not dictated.is_whole and [step.tool for step in dictated.steps] == ["calculate"]
        traced = read_example(brief) if is_a_sum else None  # its figures may be the file's
        return traced if traced and is_worked(traced) else with_facts(dictated, brief)
    plan = _read_in_parts(brief)
    if plan and plan.is_sure:
        return with_facts(plan, brief)
    example, writing = read_example(brief), read_writing(brief, only_if_sure=True)
    if example and is_worked(example) and not (writing and asks_for_writing(brief.request)):
        return example
    if writing:
        return writing
    if plan is None or plan.asides or asks_for_writing(brief.request):
        plans = [each for each in (read_writing(brief), plan, example) if each]
        plan = max(plans, key=lambda each: each.saves, default=None)
    return with_facts(plan, brief) if plan else read_formula(brief)


def _read_in_parts(brief: Brief) -> Plan | None:
    plan = Plan()
    try:
        for reader in READERS:
            reader(brief, plan)
        plan.asides = asides(brief, plan)
    except UnclearError:
        return None
    return plan if plan.steps else None
