"""From the values that a user or a model gave to the values that a recipe's steps use."""

import re
import unicodedata
from collections.abc import Mapping
from datetime import date

from wengu.core.errors import UsageError
from wengu.core.language import Phrase
from wengu.core.numbers import NUMBER, plain_number
from wengu.core.patterns import Pattern
from wengu.skills.dates import resolve_date
from wengu.skills.recipe import Parameter, Recipe
from wengu.skills.skill import Skill
from wengu.skills.values import PATTERNS, Kind

MAX_ITEMS = 100
MAX_VALUE_CHARACTERS = 100_000

_SEPARATOR = Pattern(r",?(?<! ) +and +|(?<!\d),|,(?!\d{3}\b)|[，、]")
_SHAPES: dict[Kind, str] = {"url": r"https?://\S+", "email": PATTERNS["email"], "word": ".+"}
_NO_RECIPE = Phrase(
    "The skill {name} has no recipe.yaml, so there is nothing to run.",
    "技能 {name} 没有 recipe.yaml，无法直接运行。",
)
_UNUSABLE = Phrase(
    "The skill {name} is {status}. See `wengu skills {command}`.",
    "技能 {name} 的状态是 {status}。请参阅 `wengu skills {command}`。",
)
_UNKNOWN = Phrase(
    "There is no parameter {name!r}. The skill takes {takes}.",
    "没有参数 {name!r}。这个技能的参数是：{takes}。",
)
_MISSING = Phrase(
    "A value for {name} is missing. The skill takes {takes}.", "缺少 {name} 的值。这个技能的参数是：{takes}。"
)


def runnable(skill: Skill) -> Recipe:
    if skill.recipe is None:
        raise UsageError(_NO_RECIPE.both(name=skill.name))
    require_usable(skill)
    return skill.recipe


def require_usable(skill: Skill) -> Skill:
    if not skill.is_usable:
        command = "accept" if skill.status == "proposed" else "restore"
        raise UsageError(_UNUSABLE.both(name=skill.name, status=skill.status, command=command))
    return skill


def signature(recipe: Recipe) -> str:
    """Such as "days (number, default 5), files (list of path)"."""
    return (
        ", ".join(f"{name} ({_described(each)})" for name, each in recipe.parameters.items()) or "no values"
    )


def bind(recipe: Recipe, given: Mapping[str, object], today: date) -> dict[str, str]:
    """A value for each parameter. Raises `UsageError` for one that is missing, unknown or ill-typed."""
    if unknown := [name for name in given if name not in recipe.parameters]:
        raise UsageError(_UNKNOWN.both(name=unknown[0][:80], takes=signature(recipe)))
    values = {}
    for name, parameter in recipe.parameters.items():
        value = parameter.default if given.get(name) is None else given[name]
        if value is None:
            raise UsageError(_MISSING.both(name=name, takes=signature(recipe)))
        try:
            items = _items(value) if parameter.many else [value]
            values[name] = "\n".join(typed(parameter.type, item, today) for item in items)
        except UsageError as error:
            raise UsageError(f"{name}: {error}") from error
    return values


def typed(kind: Kind, value: object, today: date) -> str:
    if isinstance(value, list | tuple | dict):
        raise UsageError(f"expected one {kind}, and got several values.")
    text = str(value)
    if len(text) > MAX_VALUE_CHARACTERS or "\0" in text:
        raise UsageError(f"a value is text of at most {MAX_VALUE_CHARACTERS:,} characters.")
    if kind == "date":
        return resolve_date(text, today)
    if kind == "number":
        text = unicodedata.normalize("NFKC", text).strip()
        if re.fullmatch(NUMBER, text):
            return plain_number(text)
    elif kind == "text" or re.fullmatch(_SHAPES.get(kind, "(?s).+"), text):
        return text
    raise UsageError(f"{text[:80]!r} is not a valid {kind}.")


def _items(value: object) -> list[str]:
    if isinstance(value, list | tuple):
        items = [str(item) for item in value]
    else:
        pieces = str(value).split("\n") if "\n" in str(value) else _SEPARATOR.split(str(value))
        items = [piece.strip() for piece in pieces if piece.strip()]
    if not 1 <= len(items) <= MAX_ITEMS or any("\n" in item for item in items):
        raise UsageError(f"a list has 1 to {MAX_ITEMS} items, each of one line.")
    return items


def _described(parameter: Parameter) -> str:
    kind = f"list of {parameter.type}" if parameter.many else parameter.type
    return kind if parameter.default is None else f"{kind}, default {parameter.default}"
