"""From an outcome, or from calls that were dictated for one request, to a recipe for any."""

import re
import shlex
from dataclasses import replace

from wengu.learning.instructions.brief import Brief
from wengu.learning.instructions.commands import commands_in
from wengu.learning.instructions.examples.facts import Fact, facts_in
from wengu.learning.instructions.examples.origins import RESULT, Origins
from wengu.learning.instructions.examples.outcome import (
    Outcome,
    echoed,
    shown_outcome,
    with_own_values,
    with_result_shown,
)
from wengu.learning.instructions.examples.reckoning import dictated_formulas, result_of
from wengu.learning.instructions.placing.files import files_named
from wengu.learning.instructions.placing.rules import read_folder
from wengu.learning.instructions.plan import Plan
from wengu.learning.instructions.sources import sources_of
from wengu.learning.instructions.wording import TRANSFERS, wordings
from wengu.learning.instructions.writing import read_writing
from wengu.learning.instructions.writing.labels import find_choices
from wengu.skills.recipe import Recipe, Step
from wengu.skills.template import Slot, fixed_text, parse, slots
from wengu.skills.values import find_numbers


def read_echo(brief: Brief) -> Plan | None:
    """A dictated `echo … >> file` is a line to lay out anew each time, and no fixed command."""
    message = brief.messages[-1]
    commands = commands_in(message)
    outcome = echoed(commands[0].text) if len(commands) == 1 else None
    if outcome is None:
        return None
    if any(label in outcome.line for label in find_choices(brief.request, brief.corrections).values()):
        words = f'\n{"Append" if outcome.appends else "Write"} "{outcome.line}" to {outcome.path}.'
        retold = message[: commands[0].start] + words + message[commands[0].end :]
        return read_writing(replace(brief, messages=(*brief.messages[:-1], retold)))
    return _delivering(outcome, _origins(brief))


def read_example(brief: Brief) -> Plan | None:
    """A line to write or to reply with, or else a formula with the file's figures in it."""
    brief = with_own_values(brief, lambda told: result_of(told, _origins(told).facts))
    facts = _origins(brief).facts
    brief = with_result_shown(brief, lambda told: result_of(told, facts))
    origins = Origins(brief, facts)
    outcome = shown_outcome(brief, origins.explained, origins.labelled)
    if outcome and (plan := _delivering(outcome, origins)) and not origins.figures(outcome.line):
        return plan if plan.steps else None
    if {name for text in brief.corrections for name in files_named(text)} - {*sources_of(brief)}:
        return None
    origins = Origins(brief, facts)
    origins.expressions += dictated_formulas(brief.corrections[-1:])[:1]
    recipe = origins.recipe([], str(Slot(RESULT))) if origins.expressions else None
    return as_plan(recipe) if recipe and len(recipe.steps) > 1 else None


def read_formula(brief: Brief) -> Plan | None:
    """A formula anywhere in the last correction, with a number of the request in it."""
    asked = {number.text for number in find_numbers(brief.request)}
    for formula in dictated_formulas(brief.corrections[-1:]):
        if re.search("[*×÷+]", formula) and asked & set(re.findall(r"[\d.]+", formula)):
            plan = Plan()
            plan.call("calculate", expression=formula)
            return plan
    return None


def is_worked(plan: Plan) -> bool:
    """Whether an example's plan joins several steps, which is too much to fit the example by chance."""
    has_a_layout = len(set(slots(plan.result or ""))) > 1
    looks_up = any(step.tool in ("read_file", "query_table") for step in plan.steps)
    return (len(plan.steps) > 1 and (plan.saves or looks_up)) or (looks_up and has_a_layout)


def with_facts(plan: Plan, brief: Brief) -> Plan:
    """As a recipe, if its commands hold something from inside the file, or a value in another form."""
    is_literal = all(step.tool == "terminal" and not slots(step.arguments["command"]) for step in plan.steps)
    if plan.recipe or not (plan.is_whole and is_literal and plan.result):
        return plan
    origins = _origins(brief)
    origins.facts = [
        fact for fact in origins.facts if len(fact.text) > 1 + fact.is_number and not fact.is_asked_for
    ]
    commands = ["".join(map(str, parse(step.arguments["command"]))) for step in plan.steps]
    deeds = [
        step.model_copy(update={"arguments": {"command": origins.template(command)}})
        for step, command in zip(plan.steps, commands, strict=True)
    ]
    recipe = origins.recipe(deeds, plan.result)
    is_reshaped = any(
        slot.parts and recipe.parameters[slot.name].type != "path"
        for step in deeds
        for slot in slots(step.arguments["command"])
        if slot.name in recipe.parameters
    )
    return (
        replace(plan, steps=list(recipe.steps), recipe=recipe)
        if is_reshaped or recipe.steps != deeds
        else plan
    )


def _origins(brief: Brief) -> Origins:
    return Origins(brief, file_facts(brief))


def file_facts(brief: Brief) -> list[Fact]:
    return list(brief.once(_facts))


def _facts(brief: Brief) -> list[Fact]:
    return [fact for path in sources_of(brief)[:1] for fact in facts_in(brief, path)]


def _delivering(outcome: Outcome, origins: Origins) -> Plan | None:
    origins.account_for(outcome.line)
    line = origins.template(outcome.line)
    filing = _filing(outcome, origins)
    if filing is None:
        return None
    if not outcome.path:
        return as_plan(origins.recipe([], line))
    is_shared = outcome.appends and origins.brief.had_file(outcome.path)
    path = (
        outcome.path
        if is_shared and outcome.path not in origins.brief.request
        else origins.template(outcome.path)
    )
    arguments = {"path": path, "content": f"{line}\n"} | ({"append": True} if outcome.appends else {})
    saved = Step(id="saved", tool="write_file", arguments=arguments)
    return as_plan(origins.recipe([saved, *filing], f"{Slot(saved.id)}\n{line}"))


def _filing(outcome: Outcome, origins: Origins) -> list[Step] | None:
    """The step of "then move it to done/". None if the moving is the work itself."""
    brief = origins.brief
    said = [each for each in wordings(brief) if each.clause.message and each.has(TRANSFERS.pattern)]
    said = [each for each in said if outcome.line not in each.text]
    if not said:
        return []
    folder, sources = read_folder(said[-1]), sources_of(brief)
    if not (folder and sources and outcome.path) or outcome.path.startswith(f"{folder}/"):
        return None
    program = "cp" if said[-1].has(r"\bcop|复制") else "mv"
    command = f"mkdir -p {shlex.quote(folder)} && {program} -- {shlex.join([sources[0], f'{folder}/'])}"
    return [Step(id="filed", tool="terminal", arguments={"command": origins.template(command)})]


def as_plan(recipe: Recipe) -> Plan | None:
    """A recipe that uses nothing of the request would give the same outcome for every one."""
    is_used = any(each.default is None for each in recipe.parameters.values())
    has_words = any(map(str.isalpha, fixed_text(recipe.wordings[0])))
    return Plan(list(recipe.steps), recipe.reply, recipe=recipe) if is_used and has_words else None
