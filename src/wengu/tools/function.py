"""`@tool` turns a Python function into a tool."""

import asyncio
import functools
import inspect
import json
from collections.abc import Callable, Mapping
from typing import Any, Generic, ParamSpec, TypedDict, TypeVar, Unpack, get_args, overload

from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_jsonable_python

from wengu.core.errors import ToolError, UsageError
from wengu.core.messages import JsonObject
from wengu.core.patterns import Pattern
from wengu.core.tool import Effect, OnError, Tool, ToolContext, ToolSpec, Traits
from wengu.tools.parameters import Parameters, parameters_of

P = ParamSpec("P")
R = TypeVar("R")

_NAME = Pattern(r"[A-Za-z0-9_-]{1,64}")  # what model providers accept
_ARGUMENT = Pattern(r"(?m)^    (\w+): (.*(?:\n        .*)*)")
_CHOICES = {"effect": get_args(Effect), "on_error": get_args(OnError)}


class FunctionTool(Generic[P, R]):
    """A `Tool` that can still be called as the function it wraps."""

    def __init__(
        self,
        function: Callable[P, R],
        *,
        name: str | None = None,
        description: str | None = None,
        parameters: JsonObject | None = None,
        returns: Any = None,
        **traits: Any,
    ) -> None:
        name = name or getattr(function, "__name__", "")
        if not name or not _NAME.fullmatch(name):
            raise UsageError(
                f"{name!r} cannot name a tool. Pass name= with 1 to 64 of A-Z, a-z, 0-9, _ and -."
            )
        self.traits = _checked(Traits(**traits), name)
        self._returns = returns
        functools.update_wrapper(self, function, updated=())
        is_ours = str(getattr(function, "__module__", "")).startswith("wengu.")
        docstring = function.__doc__ or inspect.getdoc(function) or ""
        summary, self._descriptions = _read_docstring(docstring, is_ours=is_ours)
        self.name, self.description = name, description or summary or name.replace("_", " ")
        self._function: Callable[..., R] = function
        self._explicit = parameters
        # A user's mistake is reported where it is made. Of our own tools, a turn needs only a few schemas.
        if parameters is not None or not is_ours:
            self._parameters = parameters_of(function, self._descriptions, parameters)

    @functools.cached_property
    def spec(self) -> ToolSpec:
        return ToolSpec(self.name, self.description, self._parameters.schema)

    @functools.cached_property
    def _parameters(self) -> Parameters:
        return parameters_of(self._function, self._descriptions, self._explicit)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return self._function(*args, **kwargs)

    def __get__(self, instance: object, owner: type | None = None) -> "FunctionTool[..., R]":
        """Bind a decorated method, so that `self` is no argument of the tool."""
        if instance is None:
            return self
        method = self._function.__get__(instance, owner)
        options: JsonObject = {
            "name": self.name,
            "description": self.description,
            "parameters": self._explicit,
        }
        return FunctionTool(method, returns=self._returns, **(options | vars(self.traits)))

    def validate(self, arguments: JsonObject) -> JsonObject:
        return self._parameters.validate(arguments)

    async def run(self, arguments: JsonObject, context: ToolContext) -> str:
        keywords = arguments | dict.fromkeys(self._parameters.context_names, context)
        call = functools.partial(self._function, **keywords)
        try:
            result: Any = call() if inspect.iscoroutinefunction(call) else await asyncio.to_thread(call)
            return _as_text(self._typed(await result if inspect.isawaitable(result) else result))
        except SystemExit as error:  # from a wrapped script; it must not end the agent
            raise ToolError(f"The tool exited with status {error.code}.") from error

    def _typed(self, result: object) -> object:
        if self._returns is None:
            return result
        try:
            return TypeAdapter(self._returns).validate_python(result)
        except ValidationError as error:
            raise ToolError(
                f"The tool's result is not of its declared type: {error.errors()[0]['msg']}."
            ) from error


class _Options(TypedDict, total=False):
    name: str
    description: str
    parameters: JsonObject
    returns: Any
    effect: Effect
    path: str
    destination: Callable[[JsonObject], str | None]
    untrusted: bool
    confined: bool
    timeout: float
    on_error: OnError
    core: bool
    keywords: str
    keywords_only: bool


@overload
def tool(function: Callable[P, R], /, **options: Unpack[_Options]) -> FunctionTool[P, R]: ...
@overload
def tool(**options: Unpack[_Options]) -> Callable[[Callable[P, R]], FunctionTool[P, R]]: ...
def tool(function: Callable[..., Any] | None = None, /, **options: Unpack[_Options]) -> Any:
    """Make a tool of a sync or async function, described by its type hints and docstring.

    `name`, `description` and `parameters` (a JSON Schema) replace what would be inferred.
    `returns` is a type that each result must have. The other options are the fields of `Traits`.
    """
    return (
        functools.partial(FunctionTool, **options) if function is None else FunctionTool(function, **options)
    )


def heading(each: Tool) -> "FunctionTool[..., Any] | ToolSpec":
    """Its name and description, without the wait for its schema."""
    return each if isinstance(each, FunctionTool) else each.spec


def _checked(traits: Traits, name: str) -> Traits:
    for field, choices in _CHOICES.items():
        if getattr(traits, field) not in choices:
            raise UsageError(f"The {field} of {name} must be one of: {', '.join(choices)}.")
    if traits.timeout is not None and not traits.timeout > 0:
        raise UsageError(f"The timeout of {name} must be more than 0 seconds.")
    return traits


@functools.lru_cache(256)
def _read_docstring(text: str, *, is_ours: bool) -> tuple[str, Mapping[str, str]]:
    """The parser of every style is slow to load. A single line needs none, nor does our own plain form."""
    text = inspect.cleandoc(text)
    if is_ours or "\n" not in text:
        summary, _, arguments = text.partition("\nArgs:\n")
        described = _ARGUMENT.findall(arguments)
    else:
        import docstring_parser

        docstring = docstring_parser.parse(text)
        summary = f"{docstring.short_description or ''} {docstring.long_description or ''}"
        described = [(each.arg_name, each.description or "") for each in docstring.params]
    return " ".join(summary.split()), {name: " ".join(words.split()) for name, words in described}


def _as_text(result: object) -> str:
    if result is None:
        return "Done."
    plain = to_jsonable_python(result, fallback=str)
    return plain if isinstance(plain, str) else json.dumps(plain, ensure_ascii=False)
