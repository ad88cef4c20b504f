"""A real MCP server, from the `mcp` library. Run as a script, it serves stdio and notes its process id."""

import os
import sys
from pathlib import Path

from mcp import types
from mcp.server import MCPServer
from mcp.server.mcpserver import Image
from mcp.server.mcpserver.exceptions import ToolError

READ_ONLY = types.ToolAnnotations(read_only_hint=True)


def build():
    server = MCPServer("shop", log_level="CRITICAL")

    @server.tool(annotations=READ_ONLY)
    def add(a: int, b: int = 1) -> int:
        """Add two numbers."""
        return a + b

    @server.tool(annotations=READ_ONLY)
    def variable(name: str) -> str:
        return os.environ.get(name, "unset")

    @server.tool(annotations=types.ToolAnnotations(destructive_hint=True))
    def wipe() -> str:
        return "wiped"

    @server.tool()
    def refuse() -> str:
        raise ToolError("out of stock")

    @server.tool()
    def picture(times: int = 1) -> Image:
        return Image(data=b"pixels" * times, format="png")

    @server.tool()
    def crash(mark: str) -> str:
        with Path(mark).open("a") as file:
            file.write("ran\n")
        os._exit(1)

    return server


if __name__ == "__main__":
    with Path(sys.argv[1]).open("a") as starts:
        print(os.getpid(), file=starts)
    print("noise on standard error", file=sys.stderr)
    print("a banner that is not JSON", flush=True)
    build().run()
