"""The public `Agent`."""

import weakref
from collections.abc import Callable, Collection, Mapping
from contextlib import ExitStack
from copy import copy
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self

from wengu.agent.admission import admit, existing_folder
from wengu.agent.assembly import AskUser, Assembly
from wengu.agent.turn_parts import fitter_for, teams_of
from wengu.agent.turns import Listener, Paths, Submission, Turns
from wengu.core.errors import UsageError, WenguError
from wengu.core.events import LiveEvent, Rating
from wengu.core.language import Phrase
from wengu.core.model import Model
from wengu.core.tool import Tool
from wengu.core.turns import split_turns
from wengu.home.config import load_settings
from wengu.home.folder import Home, locate_home
from wengu.home.settings import Settings
from wengu.learning.consolidation.report import Report
from wengu.runtime.blocking import Stream, block_on
from wengu.runtime.result import Result
from wengu.sessions.conversation import Conversation
from wengu.tools.catalog import Catalog
from wengu.tools.function import tool
from wengu.tools.kit import Kit
from wengu.tools.mcp.source import McpSource
from wengu.tools.permissions.grants import Grants

if TYPE_CHECKING:
    from wengu.teams.teams import Teams

_NOTHING_TO_RATE = Phrase("Nothing to rate yet.", "还没有可评价的内容。")
_NOTHING_TO_SAVE = Phrase("Nothing to save as a skill yet.", "还没有可保存为技能的内容。")
_NOTHING_TO_REWIND = Phrase("Nothing to rewind yet.", "还没有可回退的内容。")
_NOTHING_TO_COMPACT = Phrase("Nothing to compact yet.", "还没有可压缩的内容。")


class Agent:
    """A personal agent with tools, memory and skills. Further keyword arguments are settings.

    `ask` answers questions such as "Run this command?" with one of their options, a bool, or None for
    "nobody is here". `auto_approve` grants every permission that would be asked for.
    """

    def __init__(
        self,
        *,
        home: str | Path | None = None,
        profile: str | None = None,
        workspace: str | Path | None = None,
        model: Model | None = None,
        ask: AskUser | None = None,
        auto_approve: bool = False,
        memory_dir: str | Path | None = None,
        model_endpoint: str | None = None,
        **settings: Any,
    ) -> None:
        root = locate_home(home or memory_dir, profile)
        loaded = load_settings(root, {"api_base": model_endpoint} | settings)
        folder = existing_folder(workspace)
        opened = Home.visit(root) if loaded.incognito else Home.open(root)
        given = (lambda: model) if model else None
        self._adopt(Assembly(opened, loaded, folder, given, ask, auto_approve=auto_approve))

    @classmethod
    def over(
        cls,
        home: Home,
        settings: Settings,
        workspace: Path,
        model: Callable[[], Model],
        *,
        auto_approve: bool = False,
    ) -> Self:
        """For the service, which opens homes itself and shares one model. Closing the agent closes `home`."""
        agent = cls.__new__(cls)
        with ExitStack() as on_failure:
            on_failure.callback(home.close)
            folder = existing_folder(workspace)
            agent._adopt(Assembly(home, settings, folder, model, None, auto_approve=auto_approve))
            on_failure.pop_all()
        return agent

    def _adopt(self, parts: Assembly, original: "Agent | None" = None) -> None:
        self._parts = parts
        self._turns = Turns(parts)
        self._original = original  # kept alive, as it closes what a clone shares
        self.workspace = parts.kit.workspace
        self.session: str | None = None
        """The conversation that `talk` continues. None starts a new one."""
        self.journal = parts.kit.home.journal
        self.permissions = Grants(parts.kit.home.database, self.workspace)
        self.sessions = parts.kit.sessions
        self.memory = parts.kit.memory
        self.skills = parts.kit.skills
        self.schedules = parts.kit.schedules
        self.learning = parts.learning
        self._release = weakref.finalize(self, parts.kit.closing.close)

    @property
    def settings(self) -> Settings:
        return self._parts.settings

    @property
    def kit(self) -> Kit:
        """The parts that tools and commands are made from. It is no stable interface."""
        return self._parts.kit

    @property
    def model(self) -> Model:
        return self._parts.model

    @property
    def mcp(self) -> McpSource:
        return self._parts.mcp

    @property
    def tools(self) -> Catalog:
        return self._parts.tools

    @property
    def teams(self) -> "Teams":
        return teams_of(self._parts)

    def clone(self, *, ask: AskUser | None = None) -> Self:
        """An agent with the same home, model and tools, but its own conversation, shell and browser."""
        twin = copy(self)
        twin._adopt(self._parts.clone(ask), original=self)
        return twin

    def use_model(self, model: str | Model) -> None:
        """Change model, even in mid-conversation: a `Model`, a name, or "provider:name"."""
        self._parts.use_model(model)

    def register_tool(self, function: Tool | Callable[..., Any]) -> None:
        """Offer a tool, or a plain function as one. It replaces any tool of the same name."""
        if not (isinstance(function, Tool) or callable(function)):
            raise UsageError(f"A tool must be a function or a Tool, not {type(function).__name__}.")
        self.tools.register(function if isinstance(function, Tool) else tool(function))

    def talk(self, text: str) -> str:
        """Continue one conversation. Raises `WenguError` if there is no whole answer."""
        self.session = self.session or self.sessions.open(None).name
        result = self.run(text, session=self.session)
        if result.status != "done":
            raise WenguError(result.error)
        return result.output

    def run(
        self,
        task: str,
        *,
        session: str | None = None,
        images: Paths = (),
        files: Paths = (),
        skill: str | None = None,
        memory_strength: float | None = None,
        test: bool = False,
        on_event: Listener | None = None,
    ) -> Result:
        """Do one task, in a new conversation unless `session` names one.

        `files` go with the task as data, and `skill` names the skill to do it with.
        `memory_strength` holds for the rest of the conversation. A `test` run teaches nothing.
        """
        given = Submission(task, images, files, skill, memory_strength, test)
        return block_on(self._turns.run(given, session, on_event))

    def stream(
        self,
        task: str,
        *,
        session: str | None = None,
        images: Paths = (),
        files: Paths = (),
        skill: str | None = None,
        memory_strength: float | None = None,
        test: bool = False,
    ) -> Stream[LiveEvent]:
        """As `run`, but yields the task's events, in `for` or `async for`."""
        given = Submission(task, images, files, skill, memory_strength, test)
        return Stream(lambda listener: self._turns.run(given, session, listener))  # keeps the agent open

    async def arun(
        self,
        task: str,
        *,
        session: str | Conversation | None = None,
        images: Paths = (),
        files: Paths = (),
        skill: str | None = None,
        memory_strength: float | None = None,
        test: bool = False,
        on_event: Listener | None = None,
    ) -> Result:
        given = Submission(task, images, files, skill, memory_strength, test)
        return await self._turns.run(given, session, on_event)

    def admit(self, text: str) -> str:
        """A message with its secrets masked. Raises `UsageError` for one that would be refused."""
        return admit(text, self.kit)

    async def aresume(self, log: Conversation, *, unstarted: Collection[str] = ()) -> None:
        """Finish the latest turn, whose process died. Only the calls in `unstarted` are made again."""
        await self._turns.resume(log, unstarted)

    def run_skill(self, name: str, /, **values: object) -> Result:
        """Run a skill's recipe, in a new conversation. Only a model step opens a model."""
        return block_on(self.arun_skill(name, values))

    async def arun_skill(
        self,
        name: str,
        values: Mapping[str, object],
        *,
        session: str | Conversation | None = None,
        on_event: Listener | None = None,
    ) -> Result:
        return await self._turns.run_skill(name, values, session, on_event)

    def steer(self, text: str, *, session: str | None = None) -> bool:
        """Give a running task a message, which it reads before its next step. False if none is running."""
        return self._turns.steer(text, session)

    def feedback(self, rating: Rating, text: str = "", *, session: str | None = None) -> list[str]:
        """Rate the latest turn. Returns the lines to show: what was learned, or why nothing was."""
        return block_on(self.afeedback(rating, text, session=session))

    async def afeedback(self, rating: Rating, text: str = "", *, session: str | None = None) -> list[str]:
        if rating not in ("good", "bad"):
            raise UsageError(f"The rating must be 'good' or 'bad', not {rating!r}.")
        with self._turns.revisit(session, if_none=_NOTHING_TO_RATE.both()) as conversation:
            return await self._parts.teacher.rate(conversation, rating, self.kit.secrets.mask(text or ""))

    def teach(
        self, name: str | None = None, *, session: str | None = None, instructions: str | None = None
    ) -> list[str]:
        """Save the latest work as a skill, or `instructions` as they stand. Returns the lines to show."""
        if instructions is not None:
            masked = self.kit.secrets.mask(instructions)
            return [self._parts.teacher.save_instructions(name or "", masked).text]
        with self._turns.revisit(session, if_none=_NOTHING_TO_SAVE.both()) as conversation:
            line = block_on(self._parts.teacher.save_work(conversation, name))
            conversation.emit(line)
        return [line.text]

    def rewind(self, session: str | None = None) -> list[str]:
        """Take back the latest turn and its files; again, for the one before. Returns the lines to show."""
        with self._turns.revisit(session, if_none=_NOTHING_TO_REWIND.both()) as conversation:
            return self._parts.rewinder.rewind(conversation)

    def compact(self, session: str | None = None) -> bool:
        """Summarise a conversation's middle now, for the model only. False if there is too little of it."""
        with self._turns.revisit(session, if_none=_NOTHING_TO_COMPACT.both()) as conversation:
            request = "".join(turn.start.text for turn in split_turns(conversation.events)[-1:])
            fitter = fitter_for(self._parts, conversation, self.settings.language_for(request))
            return block_on(fitter.compact())

    def consolidate(self, *, briefly: bool = False) -> Report:
        """Bring memory up to date with the conversations. `briefly` does only what `close` would."""
        consolidator = self._parts.consolidator
        return consolidator.after_turns(announce=True) if briefly else consolidator.on_demand()

    def close(self, *, learn: bool = True) -> None:
        """Without `learn` it is quick, and what there is to learn waits in the home."""
        if self._original:  # which learns from this one's conversations when it closes
            self._release()
            return
        try:
            if learn:
                self._parts.consolidator.after_turns(announce=False)
                self.learning.at_idle()
        finally:
            self._release()
            self.sessions.close()
            self.kit.home.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()
