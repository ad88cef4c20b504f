"""What a plan would do for the request in hand, worked out without doing it."""

from dataclasses import field

from wengu.core.errors import WenguError
from wengu.core.frozen import frozen
from wengu.core.messages import JsonObject, ToolCall
from wengu.learning.instructions.arithmetic.terms import value_of
from wengu.learning.instructions.brief import Brief
from wengu.skills.dates import resolve_date
from wengu.skills.recipe import TODAY, Parameter, Recipe
from wengu.skills.template import UnfitValueError, fill
from wengu.tools.tables.operations import apply
from wengu.tools.tables.table import is_table, parse_table

UNKNOWN = "…"
"""Stands for what only a model or a command could tell."""


@frozen
class Effect:
    reply: str
    files: tuple[tuple[str, str], ...]
    """Each path that is written, and its new text."""
    commands: tuple[str, ...]
    results: tuple[str, ...] = field(default=(), compare=False)
    """Those of its calculations and queries."""
    calls: tuple[ToolCall, ...] = field(default=(), compare=False)

    @property
    def output(self) -> str:
        return "".join(text for _, text in self.files) or self.reply

    @property
    def text(self) -> str:
        return "\n".join([self.reply, *(part for file in self.files for part in file), *self.commands])


def rehearse(recipe: Recipe, brief: Brief) -> Effect | None:
    """None if a step would fail."""
    files, commands, results, calls, result = [], [], [], [], ""
    try:
        values = {name: _example(each, brief) for name, each in recipe.parameters.items()}
        values[TODAY] = brief.today.isoformat()
        for step in recipe.steps:
            given = step.call(values).arguments if step.tool else {}
            calls.append(ToolCall(step.tool, given))
            if step.tool == "write_file":
                files.append((given["path"], given["content"]))
            elif step.tool == "terminal":
                commands.append(given["command"])
            values[step.id] = result = _result(step.tool, given, brief)
            results += [result] * (step.tool in ("calculate", "query_table"))
        reply = fill(recipe.reply, values) if recipe.reply else result
        return Effect("" if files else reply, tuple(files), tuple(commands), tuple(results), tuple(calls))
    except WenguError:
        return Effect(UNKNOWN, tuple(files), tuple(commands)) if commands or recipe.has_model_step else None


def _example(parameter: Parameter, brief: Brief) -> str:
    text = parameter.example or parameter.default or ""
    return resolve_date(text, brief.today) if parameter.type == "date" else parameter.aliases.get(text, text)


def _result(tool: str | None, given: JsonObject, brief: Brief) -> str:
    if tool == "calculate":
        if (value := value_of(given["expression"])) is None:
            raise UnfitValueError(given["expression"])
        return f"{value:f}"
    if tool == "read_file":
        return brief.read(given["path"]) or ""
    if tool == "query_table" and "path" in given:
        table = parse_table(brief.read(given["path"]) or "", has_header=is_table(given["path"]))
        return apply(table, given["operations"]).as_text()
    return UNKNOWN
