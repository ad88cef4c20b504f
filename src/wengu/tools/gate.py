"""The one way to run a tool: find, validate, decide, ask, safeguard, run, mask, clip."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, nullcontext
from difflib import get_close_matches
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from wengu.core.errors import StorageError, ToolError, WenguError
from wengu.core.events import Notice
from wengu.core.messages import ToolCall, ToolResult
from wengu.core.tool import Tool, ToolContext, ToolSpec
from wengu.tools.action import Action
from wengu.tools.catalog import FIND_TOOLS, Catalog
from wengu.tools.kit import Kit
from wengu.tools.output import clip
from wengu.tools.paths import resolve
from wengu.tools.permissions.refusal import RefusalError

if TYPE_CHECKING:
    from wengu.tools.guards import Guards
    from wengu.tools.permissions.policy import Verdict

_logger = logging.getLogger(__name__)

_SUGGESTIONS = 3
_RETRY_PAUSES = (0.1, 0.4)
_QUICKLY_MASKED = 4000  # characters, which take less time than handing them to a thread


class _FatalError(ToolError):
    """A failure that ends the task."""


class Gate:
    """The `Toolbox` of one turn."""

    def __init__(
        self,
        catalog: Catalog,
        kit: Kit,
        context: ToolContext,
        *,
        auto_approve: bool,
        whole: Catalog | None = None,
    ) -> None:
        """A subagent's `catalog` is part of a `whole`, whose other tools may have read outside content."""
        self._catalog = catalog
        self._whole = whole or catalog
        self._kit = kit
        self._context = context
        self._auto_approve = auto_approve
        self._deciding = asyncio.Lock()

    @cached_property
    def _guards(self) -> "Guards":
        from wengu.tools.guards import Guards

        return Guards(self._kit, self._context, auto_approve=self._auto_approve)

    @property
    def specs(self) -> tuple[ToolSpec, ...]:
        return self._catalog.fixed_specs(self._kit.model().profile.tier)

    def is_read_only(self, call: ToolCall) -> bool:
        tool = self._catalog.known().get(call.name)
        return tool is not None and tool.traits.effect == "read"

    async def call(self, call: ToolCall) -> ToolResult:
        try:
            tool = await self._find(call)
            action = self._validate(tool, call)
            verdict = await self._permit(action, call)
            async with self._safeguarded(action, call, verdict):
                text = await self._run(tool, action)
        except ToolError as error:
            kind = {
                "is_refusal": isinstance(error, RefusalError),
                "ends_task": isinstance(error, _FatalError),
            }
            return ToolResult(call.id, call.name, await self._shown(str(error)), is_error=True, **kind)
        return ToolResult(call.id, call.name, await self._shown(text))

    def _notify(self, text: str) -> None:
        self._context.log.emit(Notice(text))

    async def _find(self, call: ToolCall) -> Tool:
        if call.defect:
            raise ToolError(f"This call did not run: {call.defect}")
        if call.name == FIND_TOOLS:
            return self._catalog.finder(self._notify)
        tools = self._catalog.known()
        if call.name not in tools and call.name not in (tools := await self._catalog.load(self._notify)):
            nearest = get_close_matches(call.name[:100].lower(), tools, n=_SUGGESTIONS, cutoff=0)
            raise ToolError(f"There is no tool named {call.name!r}. The nearest are: {', '.join(nearest)}.")
        return tools[call.name]

    def _validate(self, tool: Tool, call: ToolCall) -> Action:
        traits = tool.traits
        with _tools_own_code(call.name):
            arguments = tool.validate(call.arguments)
            destination = traits.destination(arguments) if traits.destination else None
            path = arguments.get(traits.path or "")
            target = resolve(path, self._context.workspace) if path and isinstance(path, str | Path) else None
        return Action(call.name, traits, arguments, target, destination, self._kit.boundary)

    async def _permit(self, action: Action, call: ToolCall) -> "Verdict":
        async with self._deciding:  # one question at a time, and the next call's verdict knows the answer
            denials = self._guards.denials
            denials.follow(self._context.conversation.events)
            verdict = self._guards.policy.decide(action, call.id, self._whole.known(), denials)
            if verdict.open:
                await self._guards.approvals.obtain(action, call, verdict.open, denials)
        return verdict

    @asynccontextmanager
    async def _safeguarded(self, action: Action, call: ToolCall, verdict: "Verdict") -> AsyncIterator[None]:
        watch = self._guards.safeguard.watch(
            action,
            approved=verdict.covers_losses,
            confirm=partial(self._guards.approvals.confirm, call=call),
            forbidden=verdict.forbidden,
        )
        failure = None
        try:
            async with nullcontext() if action.traits.effect == "read" else watch:
                try:
                    yield
                except ToolError as error:
                    failure = error
                    raise
        except ToolError as error:
            if error is failure:
                raise
            is_storage = isinstance(error.__cause__, StorageError)  # no other call would fare better
            raise (_FatalError if is_storage else RefusalError)(str(error)) from error

    async def _run(self, tool: Tool, action: Action) -> str:
        for pause in _RETRY_PAUSES if tool.traits.on_error == "retry" else ():
            try:
                return await self._attempt(tool, action)
            except ToolError:
                await asyncio.sleep(pause)
        try:
            return await self._attempt(tool, action)
        except ToolError as error:
            if tool.traits.on_error == "stop":
                raise _FatalError(str(error)) from error
            raise

    async def _attempt(self, tool: Tool, action: Action) -> str:
        if tool.traits.effect != "read":
            with self._kit.home.database.transaction():  # refused if another worker has taken over
                pass
        try:
            async with asyncio.timeout(tool.traits.timeout):
                with _tools_own_code(action.tool):
                    return await tool.run(action.arguments, self._context)
        except TimeoutError:
            raise ToolError(f"{action.tool} did not finish in {tool.traits.timeout:g} seconds.") from None

    async def _shown(self, text: str) -> str:
        mask = self._kit.secrets.mask
        return clip(mask(text) if len(text) <= _QUICKLY_MASKED else await asyncio.to_thread(mask, text))


@contextmanager
def _tools_own_code(name: str) -> Iterator[None]:
    """A tool may be the user's code, and raise anything. Only a fault of Wengu's storage is not its own."""
    try:
        yield
    except (ToolError, StorageError):
        raise
    except Exception as error:
        _logger.debug("%s failed", name, exc_info=True)
        text = str(error) if isinstance(error, WenguError) else f"{type(error).__name__}: {error}"
        raise ToolError(text) from error
