"""Reading and writing recipe.yaml. A fault is reported with its line."""

from datetime import date
from typing import Any

from pydantic import ValidationError

from wengu.core.errors import UsageError
from wengu.skills.recipe import MisplacedError, Place, Recipe
from wengu.skills.yaml_text import dump_yaml, load_yaml

_PLAINER = {
    "extra_forbidden": "there is no such field",
    "model_type": "expected `key: value` lines",
    "too_long": "there may be at most {max_length}",
}


def parse_recipe(text: str) -> Recipe:
    try:
        return Recipe.model_validate(_dates_as_text(load_yaml(text)))
    except ValidationError as error:
        # A misspelt field is also a missing one, and the misspelling is the better thing to show.
        first = min(error.errors(), key=lambda each: each["type"] not in ("extra_forbidden", "value_error"))
        context = first.get("ctx", {})
        cause = context.get("error")
        place = cause.place if isinstance(cause, MisplacedError) else first["loc"]
        problem = _PLAINER.get(first["type"], "").format_map(context) or first["msg"].removeprefix(
            "Value error, "
        )
        where = [f"line {_line_of(text, place)}", ".".join(map(str, place))]
        raise UsageError(": ".join(filter(None, [*where, problem]))) from error


def format_recipe(recipe: Recipe) -> str:
    return dump_yaml(recipe.model_dump(exclude_defaults=True))


def _dates_as_text(value: Any) -> Any:
    """YAML reads an unquoted 2026-03-05 as an object, which JSON has no form for."""
    match value:
        case list():
            return [_dates_as_text(item) for item in value]
        case dict():
            return {key: _dates_as_text(item) for key, item in value.items()}
    return value.isoformat() if isinstance(value, date) else value


def _line_of(text: str, place: Place) -> int:
    """The line of the deepest of these keys that the file has."""
    from ruamel.yaml import YAML, nodes

    node, line = YAML(typ="safe", pure=True).compose(text), 0
    for key in place:
        if isinstance(node, nodes.MappingNode):
            pairs = [pair for pair in node.value if pair[0].value == key]
        else:
            items = node.value if isinstance(node, nodes.SequenceNode) else []
            pairs = [(item, item) for n, item in enumerate(items) if n == key]
        if pairs:
            line, node = pairs[0][0].start_mark.line, pairs[0][1]
    return line + 1
