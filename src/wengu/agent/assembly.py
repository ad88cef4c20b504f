"""The parts of an agent that last from turn to turn."""

import threading
from collections.abc import Awaitable, Callable, Sequence
from copy import copy
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from wengu.core.errors import UsageError
from wengu.core.events import Log
from wengu.core.model import Model, Purpose
from wengu.core.questions import Question
from wengu.home.changes import IMPORT, Undone
from wengu.home.folder import Home
from wengu.home.settings import Settings
from wengu.learning.background import Learning
from wengu.learning.batch.parts import Parts
from wengu.learning.consolidation.consolidator import Consolidator
from wengu.learning.curator import Curator
from wengu.learning.signals.witness import Witness
from wengu.learning.teacher import Teacher
from wengu.models.factory import open_model
from wengu.models.masking import MaskingModel
from wengu.models.roles import with_model
from wengu.runtime.blocking import call_user_code
from wengu.runtime.delegation.subagents import RoleModels, Subagents
from wengu.runtime.delegation.tool import delegation_tool
from wengu.runtime.rewind import Rewinder
from wengu.runtime.window.paging import paging_tool
from wengu.skills.recipe import Recipe
from wengu.tools.builtin import builtin_tools
from wengu.tools.catalog import Catalog
from wengu.tools.kit import Kit, ToolSource
from wengu.tools.mcp.source import McpSource
from wengu.tools.plugins import PluginSource

if TYPE_CHECKING:
    from wengu.learning.publishing.publisher import Publisher
    from wengu.learning.saving import SkillSaver


Answer = str | bool | None
AskUser = Callable[[Question], Answer | Awaitable[Answer]]


def _after_undo(kit: Kit, undone: Undone) -> None:
    if undone.kind == IMPORT:
        from wengu.importing.withdrawal import withdraw_import

        withdraw_import(kit, undone)


class Assembly:
    def __init__(
        self,
        home: Home,
        settings: Settings,
        workspace: Path,
        model: Callable[[], Model] | None,
        ask: AskUser | None,
        *,
        auto_approve: bool,
    ) -> None:
        self.settings = settings
        self._open_model = model or (lambda: open_model(settings))
        self._model: Model | None = None
        self._is_clone = False
        self._caught_up = threading.Event()  # shared with clones
        self._ask_user = ask
        self.auto_approve = auto_approve
        self._role_models: RoleModels = {}
        self.kit = kit = Kit(settings, home, workspace, lambda: self.model)
        self.rewinder = Rewinder(home, settings)
        self.curator = Curator(kit, kit.skills, self._publisher)
        self._witness = Witness(kit, self.model_for)
        self.teacher = Teacher(self._saver, self.curator, self._witness, self.rewinder, settings.language)
        parts = Parts(kit, self.model_for, lambda name: self.tools.is_builtin(name))
        self.consolidator = Consolidator(parts, self.curator)
        self.learning = Learning(parts, self.consolidator)
        home.journal.undo_listeners.append(partial(_after_undo, kit))

    @property
    def model(self) -> Model:
        if self._model is None:
            self._model = self._open_model()
        return self._model

    @cached_property
    def mcp(self) -> McpSource:
        return McpSource(self.kit)

    @cached_property
    def tools(self) -> Catalog:
        return self._catalog()

    def clone(self, ask: AskUser | None = None) -> "Assembly":
        """Shares the stores, the model, the servers and learning. Its tools keep a state of their own."""
        model, tools = self.model, self.tools
        twin = copy(self)
        twin.kit = self.kit.clone(lambda: twin.model)
        twin._model, twin._is_clone = model, True
        twin._ask_user = ask or self._ask_user
        twin.tools = twin._catalog()
        twin.tools.inherit(tools)
        # They refer back to it, and a service would leave such a cycle behind at every turn.
        twin.kit.closing.callback(vars(twin).pop, "tools", None)
        return twin

    def catch_up(self) -> None:
        """Let a new conversation recall the ones before it. Clones work side by side, so only one does it."""
        if not (self._is_clone and self._caught_up.is_set()):
            self.consolidator.catch_up()
            self._caught_up.set()

    def note_turn(self, log: Log) -> None:
        self.consolidator.note_turn(log.events)
        if not self._is_clone:
            self._caught_up.clear()

    def use_model(self, model: str | Model) -> None:
        if isinstance(model, str):
            if self.settings.confined:  # a name can be a file, or send the operator's keys to another use
                raise UsageError("On this shared service the operator chooses the model.")
            # From the settings as loaded, so that a change of model and back finds the address and key.
            settings = with_model(self.kit.settings, model)
            model, self.settings = open_model(settings), settings
        self._model = model

    def _publisher(self) -> "Publisher":
        from wengu.learning.publishing.publisher import Publisher

        return Publisher(self.kit, self.kit.skills, lambda name: self.tools.is_builtin(name))

    def _saver(self) -> "SkillSaver":
        kit, settings = self.kit, self.kit.settings
        from wengu.learning.saving import SkillSaver

        return SkillSaver(
            kit.skills,
            self._publisher(),
            self.curator,
            self._witness,
            memories=lambda: kit.memory.list() if settings.memory_enabled else [],
            learning_model=lambda: None if settings.incognito else self.model_for("learning"),
        )

    def _catalog(self, without: Sequence[str] = ()) -> Catalog:
        sources: list[ToolSource] = [self.mcp, PluginSource(self.kit)]
        delegating = delegation_tool(self.subagents(), self.settings.agent_roles)
        builtins = [*builtin_tools(self.kit, without), paging_tool(), delegating]
        return Catalog(builtins, sources, self.settings.allowed_tools)

    def tools_for(self, recipe: Recipe) -> Catalog:
        """Offering vision means opening the model to ask if it sees, which most recipes can be spared."""
        if "tools" in vars(self) or any(step.tool == "vision_analyze" for step in recipe.steps):
            return self.tools
        return self._catalog(without=["vision_analyze"])

    def subagents(self) -> Subagents:
        return Subagents(self.kit, partial(self.model_for, "summary"), self._role_models)

    def model_for(self, purpose: Purpose) -> Model:
        has_own = purpose != "main" and getattr(self.settings, f"{purpose}_model") is not None
        return MaskingModel(open_model(self.settings, purpose) if has_own else self.model, self.kit.secrets)

    async def ask(self, question: Question) -> str | None:
        answer = await call_user_code(self._ask_user, question) if self._ask_user else None
        return ("yes" if answer else "no") if isinstance(answer, bool) else answer
