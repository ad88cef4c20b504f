"""What the routes' inputs share: limits, and the one check of a path."""

from pathlib import Path
from typing import Annotated

from fastapi import Query
from pydantic import BaseModel, ConfigDict, Field

from wengu.agent.admission import MAX_MESSAGE_CHARACTERS
from wengu.core.errors import ToolError
from wengu.sessions.names import MAX_NAME_CHARACTERS
from wengu.tools.paths import is_inside, resolve
from wengu.web.errors import WITHOUT_NUL, ApiError

Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME_CHARACTERS, pattern=WITHOUT_NUL)]
Line = Annotated[str, Field(min_length=1, max_length=4096, pattern=WITHOUT_NUL)]
Text = Annotated[str, Field(max_length=MAX_MESSAGE_CHARACTERS, pattern=WITHOUT_NUL)]
Words = Annotated[str, Query(min_length=1, max_length=2000, description="What to search for.")]
Limit = Annotated[int, Query(ge=1, le=10_000)]
Offset = Annotated[int, Query(ge=0, le=10**9)]


class Body(BaseModel):
    """A misspelled field is refused, not passed over."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


def in_workspace(name: str, workspace: Path, param: str) -> Path:
    """With links followed. The refusal is the same whether or not anything is there."""
    try:
        if is_inside(path := resolve(name, workspace), workspace):
            return path
    except ToolError as error:
        raise ApiError(400, "invalid_field", f"{param}: {error}", param=param) from error
    raise ApiError(403, "outside_workspace", f"{name} is outside your workspace.", param=param)
