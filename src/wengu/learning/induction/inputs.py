"""All that a recipe is given before its first step: parameters, remembered values and days."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from wengu.core.messages import JsonObject
from wengu.learning.induction import days
from wengu.learning.induction.constants import name_in, optional_values, remembered_values
from wengu.learning.induction.forms import pieces_of
from wengu.learning.induction.parameters import find_parameters, name_for, unused_name
from wengu.learning.induction.ratios import factors_used
from wengu.learning.induction.shifts import shifts_in
from wengu.learning.induction.tracing import Source, parameter_sources, result_sources
from wengu.learning.lesson import Lesson
from wengu.memory.entry import Entry
from wengu.skills.recipe import Parameter, Remembered, strings_in
from wengu.skills.values import Value, find_values


@dataclass(slots=True)
class Inputs:
    parameters: dict[str, Parameter] = field(default_factory=dict)
    remembered: dict[str, Remembered] = field(default_factory=dict)
    sources: list[Source] = field(default_factory=list)
    factors: list[Source] = field(default_factory=list)

    def unused(self, name: str) -> str:
        return unused_name(name, {*self.parameters, *self.remembered})


def asked_values(lesson: Lesson, arguments: Sequence[str], writings: Sequence[str]) -> dict[str, Value]:
    """The request's parameters, among them those that the calls used in another form."""
    request = lesson.request
    dates = days.date_phrases(request, lesson.today)
    settled = [phrase for phrase in dates if writings or days.is_used(phrase, lesson.today, arguments)]
    numbers = [value for value in find_values(request) if value.kind == "number"]
    settled += [number for number in numbers if factors_used("", number, request, _expressions(lesson))]
    found = find_parameters(request, arguments, writings, settled)
    named = _columns(lesson)
    found = _named_by_column({n: value for n, value in found.items() if value.text not in named}, lesson)
    # A date that names no one day is only text.
    return {
        name: value
        if value.kind != "date" or value in dates
        else Value("text", value.text, value.start, value.end)
        for name, value in found.items()
    }


def find_inputs(
    lesson: Lesson, asked: Mapping[str, Value], arguments: Sequence[str], memories: Sequence[Entry]
) -> Inputs:
    inputs = Inputs()
    for name, value in asked.items():
        is_list = "\n" in value.text and "\n" not in lesson.request[value.start : value.end]
        inputs.parameters[name] = Parameter(type=value.kind, example=value.text, many=is_list)
        if not is_list:
            _add_sources(inputs, name, value, lesson.request, lesson)
        if not is_list and value.kind == "path":
            inputs.sources += pieces_of(name, value.kind, value.text, lesson.request)
    inputs.sources += days.day_sources(asked, lesson.today, lesson.said, shifts_in(lesson.said))
    results = [s for a in lesson.actions[:-1] for s in result_sources("result", a.result, [a.given])]
    for entry, value in remembered_values(lesson, memories, arguments, [*inputs.sources, *results]):
        name = inputs.unused(name_in(entry.text, value))
        inputs.remembered[name] = Remembered(entry=entry.id, type=value.kind, value=value.text)
        _add_sources(inputs, name, value, entry.text, lesson)
    for value in list(optional_values(lesson, arguments, [*inputs.sources, *results])):
        name = inputs.unused(_optional_name(value, lesson))
        inputs.parameters[name] = Parameter(type=value.kind, example=value.text, default=value.text)
        inputs.sources += parameter_sources({name: value})
    return inputs


def _add_sources(inputs: Inputs, name: str, value: Value, text: str, lesson: Lesson) -> None:
    factors = factors_used(name, value, text, _expressions(lesson)) if value.kind == "number" else []
    inputs.factors += factors
    # A weight of 60% that was used as 0.6 has no claim on a mark of 60.
    if not (factors and any(source.text == value.text for source in inputs.sources)):
        inputs.sources += parameter_sources({name: value})


def _columns(lesson: Lesson) -> set[str]:
    """A column that a correction names is part of the method, though the request may mention it too."""
    columns = strings_in([each.get("column") for each in _operations(lesson)])
    return {column for column in columns if any(column in text for text in lesson.corrections)}


def _named_by_column(values: Mapping[str, Value], lesson: Lesson) -> dict[str, Value]:
    """A word that picks a table's rows takes the name of its column: "region", and not "name"."""
    tests = (each.get(verb) for each in _operations(lesson) for verb in ("keep", "drop"))
    columns = {
        text.casefold(): column
        for test in tests
        if isinstance(test, dict) and isinstance(column := test.get("column"), str)
        for text in strings_in(test)
    }
    named: dict[str, Value] = {}
    for name, value in values.items():
        column = columns.get(value.text.casefold(), "").lower().replace(" ", "_")
        is_usable = value.kind in ("word", "text") and column.isidentifier()
        named[unused_name(column, {*values, *named} - {name}) if is_usable else name] = value
    return named


def _operations(lesson: Lesson) -> list[JsonObject]:
    queries = [a.call.arguments.get("operations") for a in lesson.actions if a.call.name == "query_table"]
    return [each for query in queries if isinstance(query, list) for each in query if isinstance(each, dict)]


def _expressions(lesson: Lesson) -> list[str]:
    return [action.given for action in lesson.actions if action.call.name == "calculate"]


def _optional_name(value: Value, lesson: Lesson) -> str:
    if any(action.writes_file and action.path == value.text for action in lesson.actions):
        return "output"
    return "limit" if value.kind == "number" else name_for(value, "")
