"""Which of a section's fields are settings."""

from pydantic import BaseModel
from pydantic.fields import FieldInfo

INTERNAL = object()
"""Annotates a field that only Wengu passes. It is no key of config.toml or the environment."""


def public_fields(schema: type[BaseModel]) -> dict[str, FieldInfo]:
    return {name: field for name, field in schema.model_fields.items() if INTERNAL not in field.metadata}
