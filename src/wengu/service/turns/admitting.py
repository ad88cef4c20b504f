"""Refusing a bad request before it is accepted, and masking its secrets before it is stored."""

import json
import os
from dataclasses import replace
from pathlib import Path

from wengu.agent import Agent
from wengu.agent.admission import MAX_MESSAGE_CHARACTERS
from wengu.core.errors import UsageError
from wengu.runtime.attachments import MAX_FILES
from wengu.runtime.recipes.inputs import bind, require_usable, runnable
from wengu.service.tokens import digest_of
from wengu.service.turns.table import Request

MAX_KEY_CHARACTERS = 500


def admitted(request: Request, agent: Agent) -> Request:
    if len(request.files) + len(request.images) > MAX_FILES:
        raise UsageError(f"A message takes at most {MAX_FILES} files.")
    require_own_files(request, agent)
    if request.values is None:
        if request.skill:
            require_usable(agent.skills.get(request.skill))
        return replace(request, text=agent.admit(request.text))
    if not request.skill:
        raise UsageError("Values are for a skill's recipe. Name the skill.")
    bound = bind(runnable(agent.skills.get(request.skill)), request.values, agent.memory.today())
    if len(json.dumps(bound, ensure_ascii=False)) > MAX_MESSAGE_CHARACTERS:
        raise UsageError(f"A recipe's values hold at most {MAX_MESSAGE_CHARACTERS:,} characters.")
    values: dict[str, object] = {name: agent.kit.secrets.mask(value) for name, value in bound.items()}
    return replace(request, text=agent.admit(request.text or request.skill), values=values)


def require_own_files(request: Request, agent: Agent) -> None:
    """Again when the turn starts, since a link may have been changed in between."""
    for name in (*request.files, *request.images):
        path = agent.workspace / name
        is_file = not name.startswith("~") and os.path.isfile(path)  # noqa: PTH113 (never raises)
        if not (is_file and _is_own(path.resolve(), agent)):
            raise UsageError(f"Cannot attach {name[:200]!r}: the workspace has no such file.")


def _is_own(path: Path, agent: Agent) -> bool:
    """The first user's workspace may hold the others'."""
    return path.is_relative_to(agent.workspace) and agent.kit.boundary.admits(path)


def key_digest(key: str | None) -> str | None:
    if key is not None and not 0 < len(key) <= MAX_KEY_CHARACTERS:
        raise UsageError(f"A message's key holds 1 to {MAX_KEY_CHARACTERS} characters.")
    return None if key is None else digest_of(key)
