"""One run of one server. The `mcp` library is slow to import, so only a real contact imports this."""

import asyncio
import atexit
import logging
import re
import shutil
from collections.abc import AsyncIterator
from concurrent.futures import wait
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

import anyio
import httpx2
from mcp import Client, MCPError, StdioServerParameters, types
from mcp.client import Transport
from mcp.client.sse import sse_client
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import ConnectionClosedError

from wengu.core.errors import ToolError
from wengu.core.messages import JsonObject
from wengu.core.tool import Effect
from wengu.sandbox.children import child_environment, tied_to_parent
from wengu.tools.background import submit
from wengu.tools.mcp import sizes
from wengu.tools.mcp.config import Server
from wengu.tools.mcp.last_words import LastWords
from wengu.tools.mcp.listing import Listed

MAX_TOOLS = 2000
_EXIT_SECONDS = 10
_NEEDED = re.compile(
    r"PATH|LANG|LC_\w+|TZ|TMPDIR|XDG_\w+|(WAYLAND_)?DISPLAY|(HTTPS?|ALL|NO)_PROXY|SSL_CERT_\w+|NODE_EXTRA_CA_CERTS",
    re.IGNORECASE,
)
"""The variables that a server inherits, besides the library's own few, such as HOME."""

for _name in ("mcp", "client"):  # else the library prints a traceback for each stray line of a server's
    logging.getLogger(_name).addHandler(logging.NullHandler())

_open: "set[Session]" = set()


class BrokenError(Exception):
    """The session is of no further use. The message says why."""


class Session:
    """The library must be entered and left by a single task, so one holds it open until `stop`."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._client: Client | None = None
        self._settled = asyncio.Event()
        self._scope = anyio.CancelScope()
        self._fault = "it closed the connection"
        self._refusal = ""
        self._last_words = LastWords()
        self._holder = asyncio.create_task(self._hold())
        _open.add(self)
        self._holder.add_done_callback(lambda holder: _open.discard(self))

    def stop(self) -> None:
        self._scope.cancel()

    async def ended(self) -> None:
        await asyncio.wait([self._holder])

    async def list_tools(self) -> list[Listed]:
        tools: dict[str, Listed] = {}
        cursors: list[str | None] = [None]
        async with self._using() as client:
            while client.server_capabilities.tools is not None:
                page = await client.list_tools(cursor=cursors[-1])
                tools |= {each.name: _listed(each) for each in page.tools}
                if len(tools) > MAX_TOOLS:
                    raise ValueError(f"it lists more than {MAX_TOOLS:,} tools")
                if not page.next_cursor or page.next_cursor in cursors:
                    break
                cursors.append(page.next_cursor)
        return list(tools.values())

    async def call(self, name: str, arguments: JsonObject) -> types.CallToolResult:
        async with self._using() as client:
            try:
                return await client.call_tool(name, arguments)
            except ConnectionClosedError:
                raise
            except MCPError as error:  # an answer, so the session is sound
                text = types.TextContent(type="text", text=self._refusal or str(error))
                return types.CallToolResult(content=[text], is_error=True)

    @asynccontextmanager
    async def _using(self) -> AsyncIterator[Client]:
        await self._settled.wait()
        if self._client is None:
            raise BrokenError(self._fault)
        try:
            yield self._client
        except (MCPError, ValueError, RuntimeError) as error:
            self.stop()
            await self.ended()
            raise BrokenError(
                self._fault if isinstance(error, ConnectionClosedError) else _why(error)
            ) from error

    async def _hold(self) -> None:
        try:
            await self._stay_connected()
        except Exception as error:  # the library's task groups raise whatever a transport did
            logging.getLogger(__name__).debug("%s failed", self._server.name, exc_info=True)
            self._fault = self._refusal or _why(error)
        finally:
            if words := str(self._last_words):
                self._fault += f" (it last wrote: {words})"
            self._client = None
            self._settled.set()

    async def _stay_connected(self) -> None:
        async with AsyncExitStack() as stack:
            transport = await self._transport(stack)
            with self._scope:
                async with Client(transport, cache=None, validate_tool_results=False) as self._client:
                    self._settled.set()
                    await anyio.sleep_forever()

    async def _transport(self, stack: AsyncExitStack) -> Transport:
        server, limit = self._server, sizes.MAX_MESSAGE_BYTES
        if server.transport == "stdio":
            return stdio_client(_process(server), stack.enter_context(self._last_words.listening()))
        if server.transport == "sse":
            return sse_client(server.url, server.headers, max_sse_event_size=limit)
        hooks = {"response": [self._note_status, sizes.bound_body]}
        http = httpx2.AsyncClient(headers=server.headers, timeout=None, event_hooks=hooks)
        http.headers["Accept-Encoding"] = "identity"  # a body is measured as it arrives
        await stack.enter_async_context(http)
        return streamable_http_client(server.url, http_client=http, max_sse_event_size=limit)

    async def _note_status(self, response: httpx2.Response) -> None:
        """The library's own error leaves the status out."""
        if response.request.method == "POST":
            status = response.status_code
            advice = '; check the key in its "headers"' if status in (401, 403) else ""
            self._refusal = f"it answered HTTP {status}{advice}" if status > 400 else ""


@atexit.register  # later than the background loop's own clean-up, so it runs before that
def _end_open_sessions() -> None:
    async def end(session: Session) -> None:
        session.stop()
        await session.ended()

    wait([submit(end(session)) for session in _open.copy()], _EXIT_SECONDS)


def _process(server: Server) -> StdioServerParameters:
    folder = server.folder / Path(server.cwd).expanduser()
    if not folder.is_dir():
        raise ToolError(f'its "cwd", {folder}, is not a folder')
    env = {name: value for name, value in child_environment().items() if _NEEDED.fullmatch(name)} | server.env
    command = str(folder / Path(server.command).expanduser()) if "/" in server.command else server.command
    if (program := shutil.which(command, path=env.get("PATH"))) is None:
        advice = (
            'put its arguments in "args"' if " " in server.command else "install it, or give its full path"
        )
        raise ToolError(f"there is no program {server.command!r}; {advice}")
    first, *rest = tied_to_parent([program, *server.args])
    return StdioServerParameters(command=first, args=rest, env=env, cwd=folder, encoding=sizes.BOUNDED_LINES)


def _listed(tool: types.Tool) -> Listed:
    hints = tool.annotations or types.ToolAnnotations()
    effect: Effect = "read" if hints.read_only_hint else "execute" if hints.destructive_hint else "write"
    description = tool.description or tool.title or ""
    return Listed(name=tool.name, description=description, parameters=tool.input_schema, effect=effect)


def _why(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, ConnectionClosedError):
        return "it closed the connection"
    return str(error).partition("\n")[0].rstrip(".") or type(error).__name__
