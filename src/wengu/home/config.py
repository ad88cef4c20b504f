"""Merging the sources of settings, and saying where a bad one came from."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from types import UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, SecretStr, ValidationError

from wengu.core.errors import UsageError
from wengu.core.language import Phrase
from wengu.core.text import abridged
from wengu.home import sources
from wengu.home.setting_fields import public_fields
from wengu.home.settings import Settings
from wengu.home.sources import Given, Key

Schema = TypeVar("Schema", bound=BaseModel)
Types = Mapping[Key, Sequence[Any]]
"""Each key, with the types that its value may have."""

_SURELY_A_TYPO = 0.85
_BAD_VALUE = Phrase("{place}: bad value for {key}. {cause}.", "{place}：{key} 的值无效（{cause}）。")
_NEAREST = Phrase("Did you mean {names}?", "是不是想写 {names}？")
_ALL = Phrase("The settings are {names}.", "可用的设置有 {names}。")
_UNKNOWN = Phrase("{place}: there is no setting {key}. {advice}", "{place}：没有 {key} 这项设置。{advice}")


def load_settings(home: Path, overrides: Mapping[str, object]) -> Settings:
    """Arguments outrank the environment, then the home's .env, then its config.toml.

    The argument `installation` names a folder whose two files are read in place of the home's.
    """
    overrides = dict(overrides)
    installation = Path(str(named)).absolute() if (named := overrides.pop("installation", None)) else None
    home = installation or home
    variables = {name: value for name, value, _ in sources.env_file_lines(home / ".env")}
    settings = load_as(Settings, home, overrides).with_variables(variables).from_installation(installation)
    if settings.api_base and "model_provider" not in settings.model_fields_set:
        return settings.model_copy(update={"model_provider": "openai"})
    return settings


def load_as(schema: type[Schema], home: Path, overrides: Mapping[str, object]) -> Schema:
    """A field of `schema` that is itself a model is a section."""
    types = key_types(schema)
    in_toml = from_config(sources.read_file(home / "config.toml").text, home, types)
    refuse_secrets(in_toml, types, home)
    variables = meant_as_settings(
        [*sources.from_env_file(home / ".env"), *sources.from_environment(os.environ)], types
    )
    return validated(schema, [*in_toml, *variables, *sources.from_arguments(overrides)])


def key_types(schema: type[BaseModel] = Settings) -> Types:
    return dict(_types(schema))


def free_tables(types: Types) -> set[Key]:
    """The tables whose keys are the user's own."""
    return {key for key, options in types.items() if dict in _origins(options)}


def from_config(text: str, home: Path, types: Types) -> list[Given]:
    return sources.from_toml(text, home / "config.toml", free_tables(types))


def meant_as_settings(variables: Sequence[Given], types: Types) -> list[Given]:
    """WENGU_HOME and the variables of users' own scripts share the prefix, so only a near miss is kept."""
    return [given for given in variables if given.key in types or _nearest(given.key, types, _SURELY_A_TYPO)]


def validated(schema: type[Schema], givens: Sequence[Given]) -> Schema:
    """Of two values for one key, the later wins."""
    types = key_types(schema)
    chosen = {}
    for given in givens:
        require_known(given.key, given.place, types)
        chosen[given.key] = _interpret(given, types[given.key])
    try:
        return schema.model_validate(_nest(list(chosen.values())))
    except ValidationError as error:
        raise _invalid(error, chosen) from None


def value_at(settings: BaseModel, key: Key) -> object:
    """A value that was given, as plain data. Secrets are starred out."""
    value: Any = settings.model_dump(mode="json", exclude_unset=True, exclude_none=True)
    for name in key:
        value = value.get(name)
    return value


def require_known(key: Key, place: str, types: Types) -> None:
    if key in types:
        return
    same_name = [".".join(known) for known in types if len(known) > 1 and known[-1:] == key]
    nearest = same_name or _nearest(key, types, cutoff=0.6)
    names = ", ".join(known[0] for known in types if len(known) == 1)
    advice = _NEAREST.both(names=" or ".join(nearest)) if nearest else _ALL.both(names=names)
    raise UsageError(_UNKNOWN.both(place=place, key=abridged(".".join(key), 200), advice=advice))


def _types(schema: type[BaseModel], section: Key = ()) -> Iterator[tuple[Key, Sequence[Any]]]:
    for name, field in public_fields(schema).items():
        is_union = get_origin(field.annotation) in (Union, UnionType)
        options = get_args(field.annotation) if is_union else (field.annotation,)
        yield (*section, name), options
        for option in options:
            if isinstance(option, type) and issubclass(option, BaseModel):
                yield from _types(option, (*section, name))


def refuse_secrets(in_toml: Sequence[Given], types: Types, home: Path) -> None:
    for given in in_toml:
        items = given.value if isinstance(given.value, list) else []
        if any(isinstance(item, dict) and "api_key" in item for item in items):
            raise UsageError(
                f"{given.place}: api_key is a secret, and this file is kept in git. In {home / '.env'}, set "
                f"the provider's own key variable, or the whole list as JSON in WENGU_{given.key[0].upper()}."
            )
        if SecretStr in types.get(given.key, ()):
            raise UsageError(
                f"{given.place}: {'.'.join(given.key)} is a secret, and this file is kept in git. "
                f"Move it to {home / '.env'} as {sources.variable_for(given.key)}=..."
            )


def _origins(options: Sequence[Any]) -> set[object]:
    return {get_origin(option) for option in options}


def _interpret(given: Given, options: Sequence[Any]) -> Given:
    """A choice may be in any letter case, and a list may be JSON text."""
    if not isinstance(given.value, str):
        return given
    origins = _origins(options)
    if Literal in origins:
        return replace(given, value=given.value.lower())
    if origins & {list, tuple, set, frozenset, dict}:
        try:
            return replace(given, value=json.loads(given.value))
        except (ValueError, RecursionError):
            raise UsageError(
                f'{given.place}: {".".join(given.key)} must be JSON, such as ["a", "b"].'
            ) from None
    return given


def _nest(chosen: Sequence[Given]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for given in chosen:
        table = values
        for section in given.key[:-1]:
            inner = table.get(section)
            table[section] = dict(inner) if isinstance(inner, dict) else {}
            table = table[section]
        table[given.key[-1]] = given.value
    return values


def _nearest(key: Key, types: Mapping[Key, object], cutoff: float) -> list[str]:
    return get_close_matches(".".join(key), [".".join(known) for known in types], n=1, cutoff=cutoff)


def _invalid(error: ValidationError, chosen: Mapping[Key, Given]) -> UsageError:
    """The value is not shown, since it may be a secret."""
    first = error.errors()[0]
    key = tuple(map(str, first["loc"]))
    place = next((given.place for given in chosen.values() if key[: len(given.key)] == given.key), "Settings")
    cause = first["msg"].replace("a valid tuple", 'a list, such as ["a", "b"]')
    return UsageError(_BAD_VALUE.both(place=place, key=".".join(key), cause=cause))
