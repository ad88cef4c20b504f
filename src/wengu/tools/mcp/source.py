"""Every configured server's tools, as one source for the catalog."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import wait
from typing import TYPE_CHECKING

from wengu.core.errors import ToolError
from wengu.core.messages import JsonObject
from wengu.core.tool import Tool
from wengu.tools.background import is_background_thread, submit
from wengu.tools.kit import Kit
from wengu.tools.mcp.config import Server
from wengu.tools.mcp.files import add_server, read_servers, remove_server

if TYPE_CHECKING:
    from wengu.tools.mcp.connection import Connection
    from wengu.tools.mcp.listing import Listed

_CLOSING_SECONDS = 10


class McpSource:
    def __init__(self, kit: Kit) -> None:
        self._kit = kit
        self._connections: dict[str, Connection] = {}
        kit.closing.callback(_close, self._connections)

    def servers(self, warn: Callable[[str], None]) -> list[Server]:
        return read_servers(self._kit, warn)

    def add(self, name: str, entry: JsonObject) -> Server:
        return add_server(self._kit.home.root, name, entry)

    def remove(self, name: str) -> None:
        remove_server(self._kit.home.root, name)

    def connection(self, server: Server) -> "Connection":
        """Starts nothing. Raises `ToolError` if the server needs a variable that is not set."""
        from wengu.tools.mcp.connection import Connection

        if server.name not in self._connections:
            self._connections[server.name] = Connection(server, self._kit)
        return self._connections[server.name]

    async def tools(self, warn: Callable[[str], None]) -> Sequence[Tool]:
        servers = [server for server in self.servers(warn) if not server.disabled]
        if not servers:
            return []
        from wengu.tools.mcp.specs import safe_name
        from wengu.tools.mcp.tool import McpTool

        listings = await asyncio.gather(*(self._listing(server, warn) for server in servers))
        tools: dict[str, Tool] = {}
        for server, listing in zip(servers, listings, strict=True):
            for listed in listing:
                name = safe_name(server.name, listed.name, tools)
                tools[name] = McpTool(name, listed, self.connection(server))
        return list(tools.values())

    async def _listing(self, server: Server, warn: Callable[[str], None]) -> "list[Listed]":
        try:
            connection = self.connection(server)
            if connection.cache.tools is not None:
                return connection.cache.tools
            if connection.cache.has_just_stalled:
                raise ToolError(f"The MCP server {server.name!r} stalled a moment ago.")
            return await connection.list_tools()
        except ToolError as error:
            warn(f"{error} Its tools are left out. To try it again: wengu mcp test {server.name}")
            return []


def _close(connections: "dict[str, Connection]") -> None:
    closing = [submit(each.close()) for each in connections.values()]
    if not is_background_thread():  # where the garbage collector may close an agent
        wait(closing, _CLOSING_SECONDS)
