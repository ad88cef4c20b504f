"""A recipe: typed parameters, then steps that code can run."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from wengu.core.messages import JsonObject, ToolCall
from wengu.skills.looking import only_looks
from wengu.skills.quoting import quoting_for
from wengu.skills.template import DATE_PARTS, PARTS, Quote, Slot, fill, slots, spread
from wengu.skills.values import Kind

MAX_STEPS = 50
MAX_PARAMETERS = 12
MAX_WORDINGS = 50
MAX_ALTERNATIVES = 3
MAX_NAMES = 100
MAX_PATTERN_CHARACTERS = 500
TODAY = "today"
ITEM = "item"
OTHER = "something else"


Place = tuple[str | int, ...]


class MisplacedError(ValueError):
    """A fault that shows only in the whole recipe, and the keys that lead to it."""

    def __init__(self, place: Place, problem: str) -> None:
        super().__init__(problem)
        self.place = place


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, defer_build=True)


class Parameter(_Strict):
    type: Kind
    example: str = ""
    default: str | None = None
    many: bool = False
    """The value is a list, with a line for each item."""
    aliases: dict[str, str] = Field(default={}, max_length=MAX_NAMES)
    """Short names, and what the steps get for each. What memory says of a name comes first."""


class Remembered(_Strict):
    """A value that follows a memory entry. `value` is what the entry said when the recipe was made."""

    entry: str = Field(min_length=1)
    type: Kind
    value: str


class Expected(_Strict):
    pattern: str

    @field_validator("pattern")
    @classmethod
    def _compiles(cls, pattern: str) -> str:
        if len(pattern) > MAX_PATTERN_CHARACTERS:
            raise ValueError(f"a pattern has at most {MAX_PATTERN_CHARACTERS} characters")
        try:
            re.compile(pattern)
        except (re.error, OverflowError, RecursionError) as error:
            raise ValueError(f"not a regular expression: {error}") from error
        return pattern


class Blank(_Strict):
    """Marks a prompt as one blank in a layout. The model sees the prompt alone, and code trims its text."""

    choices: dict[str, str] = Field(default={}, max_length=MAX_NAMES)
    """Each answer that the model may give, and the label that it stands for."""
    at_most: str = Field(default="", pattern=r"^(?:[1-9]\d{0,4} (?:words|characters|sentences|lines))?$")
    marker: Literal["", "- ", "* ", "• ", "1. "] = ""
    """The text is a list, and each item starts so."""
    says: str = ""
    """A template of what the text must say. It stands in for a weak model's text that lacks its values."""
    summarises: str = ""
    """A template of the source. An extract stands in for a weak model's text that strays from it."""
    about: str = ""
    """What that extract should be about."""


class Step(_Strict):
    """A call of `tool`, or else a `prompt` for the model."""

    id: str = Field(pattern=r"^\w+$")
    for_each: str | None = None
    tool: str = ""
    arguments: JsonObject = {}
    prompt: str | None = None
    example: str = ""
    """A confirmed answer to the prompt, shown to the model as a layout."""
    blank: Blank | None = None
    expect: Literal["number", "text"] | Expected | None = None
    otherwise: list[JsonObject] = Field(default=[], max_length=MAX_ALTERNATIVES)
    """Other arguments for the tool, tried in order while the call fails or misses `expect`."""

    @property
    def ways(self) -> list["Step"]:
        """The step, and then the step with each of its other arguments."""
        return [self, *(self.model_copy(update={"arguments": other}) for other in self.otherwise)]

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if bool(self.tool) == bool(self.prompt):
            raise ValueError("a step needs either `tool` or `prompt`")
        if (self.prompt and self.arguments) or (self.tool and (self.example or self.blank)):
            raise ValueError("`arguments` go with `tool`, and `example` goes with `prompt`, as does `blank`")
        if self.otherwise and not all(only_looks(ToolCall(way.tool, way.arguments)) for way in self.ways):
            raise ValueError("`otherwise` is only for calls that are known to change nothing")
        return self

    def call(self, values: Mapping[str, str], lists: Collection[str] = ()) -> ToolCall:
        """Raises `UnfitValueError` for a value that cannot be written safely where it lands.

        In a command, each item of the values named in `lists` is a word of its own.
        """
        templates = dict(self.arguments)
        if self.tool == "terminal" and isinstance(templates.get("command"), str):
            templates["command"], values = spread(templates["command"], values, lists)
        arguments = {
            name: _fill_json(template, values, quoting_for(self.tool, name, str(template)))
            for name, template in templates.items()
        }
        return ToolCall(self.tool, arguments)


class Recipe(_Strict):
    wordings: list[str] = Field(default=[], max_length=MAX_WORDINGS)
    """Requests that the user confirmed this recipe for, with slots for the parameters."""
    parameters: dict[str, Parameter] = Field(default={}, max_length=MAX_PARAMETERS)
    remembered: dict[str, Remembered] = Field(default={}, max_length=MAX_PARAMETERS)
    steps: list[Step] = Field(default=[], max_length=MAX_STEPS)
    reply: str | None = None
    """With no reply, the model finishes the task from the steps' results."""

    @property
    def lists(self) -> list[str]:
        return [name for name, parameter in self.parameters.items() if parameter.many]

    @property
    def keeps_records(self) -> bool:
        return any(step.tool == "write_file" for step in self.steps)

    @property
    def has_model_step(self) -> bool:
        return any(step.prompt for step in self.steps)

    @model_validator(mode="after")
    def _check_references(self) -> Self:
        if not (self.steps or self.reply):
            raise MisplacedError(("steps",), "a recipe needs at least 1 step, or a `reply`")
        for n, wording in enumerate(self.wordings):
            self._check_wording(wording, ("wordings", n))
        known = set(self.parameters)
        for name in self.remembered:
            _add_name(name, known, ("remembered", name))
        for n, step in enumerate(self.steps):
            inside = known | {ITEM} if step.for_each else known
            _require_known(step.for_each, known, ("steps", n, "for_each"))
            _require_known(step.prompt, inside, ("steps", n, "prompt"))
            if step.blank:
                _require_known([step.blank.says, step.blank.summarises], inside, ("steps", n, "blank"))
            for name, template in step.arguments.items():
                _require_known(template, inside, ("steps", n, "arguments", name))
            _require_known(step.otherwise, inside, ("steps", n, "otherwise"))
            _add_name(step.id, known, ("steps", n, "id"))
        _require_known(self.reply, known, ("reply",))
        return self

    def _check_wording(self, wording: str, place: Place) -> None:
        named = [str(slot) for slot in slots(wording)]
        optional = {str(Slot(name)): each.default is not None for name, each in self.parameters.items()}
        expected = [slot for slot in optional if slot in named or not optional[slot]]
        if sorted(named) != sorted(expected):
            problem = (
                f"the wording {wording!r} must name each parameter exactly once, unless it has a default"
            )
            raise MisplacedError(place, problem)


def strings_in(value: Any) -> Iterator[str]:
    """Every text and number in a JSON value, as text."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)
    elif value is not None and not isinstance(value, bool):
        yield str(value)


def _add_name(name: str, known: set[str], place: Place) -> None:
    if name in known:
        raise MisplacedError(place, f"the name {name} is used twice")
    known.add(name)


def _require_known(templates: Any, known: set[str], place: Place) -> None:
    for template in strings_in(templates):
        for slot in slots(template):
            has_parts = (
                slot.part in DATE_PARTS or slot.moves_a_date or all(part in PARTS for part in slot.parts)
            )
            if slot.name not in known | {TODAY} or not has_parts:
                raise MisplacedError(place, f"refers to {slot}, which is no parameter or earlier step")


def _fill_json(template: Any, values: Mapping[str, str], quote: Quote | None) -> Any:
    match template:
        case str():
            return fill(template, values, quote)
        case list():
            return [_fill_json(item, values, quote) for item in template]
        case dict():
            return {key: _fill_json(item, values, quote) for key, item in template.items()}
    return template
