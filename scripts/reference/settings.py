"""Every setting, described by the docstring under its field."""

import ast
import inspect
import json
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel, SecretStr
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from scripts.reference.markdown import code, table
from wengu.home.model_settings import ModelSettings
from wengu.home.setting_fields import public_fields
from wengu.home.settings import Settings

_BOUNDS = {"gt": "over", "ge": "at least", "le": "at most", "min_length": "at least", "max_length": "at most"}
_KINDS = {
    bool: "true or false",
    int: "whole number",
    float: "number",
    tuple: "list",
    list: "list",
    dict: "table",
    SecretStr: "secret",
    Any: "anything",
}
_LONGEST_DEFAULT = 60


def reference() -> Iterator[str]:
    model_keys = list(ModelSettings.model_fields)
    yield "## The model"
    yield _table(ModelSettings, model_keys, {})
    anchors = {ModelSettings: "the-model"}
    sections = list(_sections(Settings, "", anchors))
    yield "## General"
    yield _table(Settings, [name for name in Settings.model_fields if name not in model_keys], anchors)
    for key, schema in sections:
        yield f"## {code(key)}"
        yield _table(schema, list(public_fields(schema)), anchors)


def _sections(schema: type[BaseModel], prefix: str, anchors: dict[type, str]) -> Iterator[tuple[str, type]]:
    """Each schema once, under the first key that takes it."""
    for name, field in schema.model_fields.items():
        if (inner := _schema_in(field.annotation)) and inner not in anchors:
            anchors[inner] = (prefix + name).replace(".", "")
            yield prefix + name, inner
            yield from _sections(inner, f"{prefix}{name}.", anchors)


def _schema_in(annotation: Any) -> type[BaseModel] | None:
    if inspect.isclass(annotation) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_schema_in, get_args(annotation))), None)


def _table(schema: type[BaseModel], names: list[str], anchors: dict[type, str]) -> str:
    fields = {name: schema.model_fields[name] for name in names}
    rows = [(code(n), _default(f), _takes(f, anchors), _description(schema, n)) for n, f in fields.items()]
    return table(["Key", "Default", "Takes", "Meaning"], rows)


def _description(schema: type[BaseModel], name: str) -> str:
    owner = next(each for each in schema.__mro__ if name in inspect.get_annotations(each))
    if name not in _docstrings(owner):
        raise LookupError(f"{owner.__name__}.{name} needs a docstring, on the line below it.")
    return _docstrings(owner)[name]


@cache
def _docstrings(schema: type) -> dict[str, str]:
    """pydantic can read these itself, but would do so at every start."""
    (definition,) = ast.parse(inspect.getsource(schema)).body
    return {
        field.target.id: after.value.value
        for field, after in pairwise(definition.body)
        if isinstance(field, ast.AnnAssign) and isinstance(after, ast.Expr)
    }


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    value = field.get_default(call_default_factory=True)
    if isinstance(value, BaseModel | SecretStr) or value in (None, "", (), {}):
        return ""
    text = json.dumps(to_jsonable_python(value))
    return code(text) if len(text) <= _LONGEST_DEFAULT else f"{len(value)} built in"


def _takes(field: FieldInfo, anchors: dict[type, str]) -> str:
    options = _options(field.annotation)
    words = list(dict.fromkeys(_kind(option, anchors) for option in options))
    bounds = {name: getattr(each, name) for each in field.metadata for name in _BOUNDS if hasattr(each, name)}
    limits = " and ".join(f"{_BOUNDS[name]} {value:,}" for name, value in bounds.items())
    unit = " characters" if options in ([str], [SecretStr]) else ""
    return ", ".join([*words, limits + unit] if limits else words).replace(
        "at least 1 characters", "not empty"
    )


def _options(annotation: Any) -> list[Any]:
    is_union = get_origin(annotation) in (Union, UnionType)
    return [each for each in get_args(annotation) if each is not type(None)] if is_union else [annotation]


def _kind(annotation: Any, anchors: dict[type, str]) -> str:
    origin = get_origin(annotation) or annotation
    if origin is Literal:
        return ", ".join(map(code, get_args(annotation)))
    if schema := _schema_in(annotation):
        label = {tuple: "list of sections", dict: "sections by name"}.get(origin, "section")
        return f"[{label}](#{anchors[schema]})"
    return _KINDS.get(origin, "text")
