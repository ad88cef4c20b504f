"""What tools are made from: the parts that last as long as their agent."""

import hashlib
import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from wengu.core.model import Model
from wengu.core.tool import Tool
from wengu.home.folder import Home
from wengu.home.secrets import Secrets
from wengu.home.settings import Settings
from wengu.memory.store import MemoryStore
from wengu.models.hub.progress import say
from wengu.recall.embedding import Embedder, open_embedder
from wengu.sandbox.boundary import Boundary
from wengu.schedules.store import ScheduleStore
from wengu.sessions.store import SessionStore
from wengu.skills.library import SkillLibrary

if TYPE_CHECKING:
    from wengu.sandbox.confinement import Sandbox
    from wengu.tools.shell import Shell

_SHARED = ("boundary", "embedder", "memory", "skills", "secrets", "sessions")


@dataclass(frozen=True)
class Kit:
    settings: Settings
    home: Home
    workspace: Path
    model: Callable[[], Model]
    closing: ExitStack = field(default_factory=ExitStack)
    """Unwound when the agent closes, or the process ends."""

    @property
    def owner(self) -> str:
        return self.home.owner

    def clone(self, model: Callable[[], Model]) -> "Kit":
        """The same stores, which this kit still closes, with a sandbox and a shell of its own."""
        twin = replace(self, model=model, closing=ExitStack())
        vars(twin).update({name: getattr(self, name) for name in _SHARED})
        return twin

    @cached_property
    def boundary(self) -> Boundary:
        return Boundary.of(self.settings, self.home.root, self.workspace)

    @cached_property
    def sandbox(self) -> "Sandbox":
        from wengu.sandbox.confinement import Sandbox

        return Sandbox(self.settings.sandbox, self.workspace, self.home.root, self.closing, self.boundary)

    @cached_property
    def shell(self) -> "Shell":
        from wengu.tools.shell import Shell

        return Shell(self.sandbox, self.closing)

    @cached_property
    def embedder(self) -> Embedder | None:
        return open_embedder(self.settings, say)

    @cached_property
    def memory(self) -> MemoryStore:
        store = MemoryStore(
            self.home,
            self.embedder,
            zone=self.settings.timezone,
            warn=say,
            secrets=lambda: self.secrets.known,
        )
        self.closing.callback(store.close)
        return store

    @cached_property
    def skills(self) -> SkillLibrary:
        folders = [str(self.equipment / os.path.expanduser(name)) for name in self.settings.skill_folders]  # noqa: PTH111
        store = SkillLibrary(self.home, self.embedder, folders, self.boundary)
        self.closing.callback(store.close)
        return store

    @cached_property
    def schedules(self) -> ScheduleStore:
        return ScheduleStore(self.home.database)

    @cached_property
    def secrets(self) -> Secrets:
        return Secrets(
            self.home.root, self.settings, env_file=self.equipment / ".env", keeps_key=not self.home.incognito
        )

    @property
    def equipment(self) -> Path:
        """The folder of .env, mcp.json and tools/. In a service it is the operator's."""
        return self.settings.installation or self.home.root

    @property
    def webhook(self) -> str | None:
        return self.secrets.get("WENGU_WEBHOOK_URL") if self.settings.offers("webhook") else None

    @cached_property
    def sessions(self) -> SessionStore:
        tag = hashlib.sha256(self.owner.encode()).hexdigest()[:16]
        return SessionStore(
            self.home.database,
            self.owner,
            self.settings,
            mask=lambda text: self.secrets.mask(text),
            index=self.home.cache_path(f"sessions-{tag}.db"),
            embedder=self.embedder,
        )


class ToolSource(Protocol):
    """Tools that cost something to list. They are listed only when a request might need one."""

    async def tools(self, warn: Callable[[str], None]) -> Sequence[Tool]:
        """A broken server or plug-in is a warning for the user, and the other tools still come."""
