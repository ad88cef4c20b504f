"""History and schemas that others wrote, in the narrow forms that strict services accept."""

import hashlib
import json
from collections.abc import Iterator
from typing import Any

from wengu.core.messages import JsonObject
from wengu.core.patterns import Pattern

_MAX_LENGTH = 64
_COMPACT = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))
_UNSAFE = Pattern(r"[^A-Za-z0-9_-]")
_REFUSED_AT_THE_TOP = {"oneOf", "anyOf", "allOf", "enum", "not"}
_HOLD_SCHEMAS = {"items", "prefixItems", "additionalProperties", "oneOf", "anyOf", "allOf"}
_NAME_SCHEMAS = {"properties", "$defs", "definitions"}


def portable_id(call_id: str) -> str:
    """The same on every request, so that a result still finds its call and the cached prefix holds."""
    if 0 < len(call_id) <= _MAX_LENGTH and not _UNSAFE.search(call_id):
        return call_id
    return f"call_{hashlib.sha256(call_id.encode(errors='surrogatepass')).hexdigest()[:24]}"


def portable_name(name: str) -> str:
    """A name that a model once made up would otherwise fail every later request."""
    return _UNSAFE.sub("_", name)[:_MAX_LENGTH] or "unnamed"


def portable_schema(parameters: JsonObject) -> JsonObject:
    """One tool's schema can fail every request. A call is still checked against the original."""
    kept = {key: value for key, value in parameters.items() if key not in _REFUSED_AT_THE_TOP}
    return dict(_with_items(kept | {"type": "object"}))


def _with_items(schema: Any) -> Any:
    """JSON Schema lets an array leave out `items`, but OpenAI does not."""
    if isinstance(schema, list):
        return [_with_items(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    whole = schema | {key: _with_items(schema[key]) for key in _HOLD_SCHEMAS & schema.keys()}
    for key in _NAME_SCHEMAS & schema.keys():
        if isinstance(schema[key], dict):
            whole[key] = {name: _with_items(each) for name, each in schema[key].items()}
    kinds = schema.get("type")
    if "array" in (kinds if isinstance(kinds, list) else [kinds]):
        whole.setdefault("items", {})
    return whole


class Settled(JsonObject):
    """An object that no longer changes. In a list at the top of a body, it is serialised only once."""

    __slots__ = ("serialised",)

    def __init__(self, members: JsonObject) -> None:
        super().__init__(members)
        self.serialised = _serialise(members)


def json_bytes(body: JsonObject) -> bytes:
    return b"".join([b"{", *_pieces(body), b"}"])


def _pieces(body: JsonObject) -> Iterator[bytes]:
    for number, (name, value) in enumerate(body.items()):
        yield from (b"," if number else b"", _serialise(name), b":")
        if isinstance(value, list):
            items = [item.serialised if type(item) is Settled else _serialise(item) for item in value]
            yield from (b"[", b",".join(items), b"]")
        else:
            yield _serialise(value)


def _serialise(value: object) -> bytes:
    """Lone surrogates, as in an undecodable file name, are replaced: servers refuse them."""
    return _COMPACT.encode(value).encode(errors="replace")
