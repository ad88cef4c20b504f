"""`wengu mcp`: the MCP servers whose tools Wengu can use, and Wengu as one."""

import shlex
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wengu.cli.options import agent_arguments, home_option, json_option, list_by_default, open_agent
from wengu.cli.output import note, show, show_json, show_table
from wengu.cli.speech import language_for
from wengu.core.errors import ToolError, UsageError, needs_extra
from wengu.core.language import Phrase

if TYPE_CHECKING:
    from wengu.tools.mcp.config import Server
    from wengu.tools.mcp.source import McpSource

_NO_SERVERS = Phrase(
    "No MCP servers yet. Add one with `wengu mcp add`.", "还没有 MCP 服务器。可用 `wengu mcp add` 添加。"
)
_ADDED = Phrase(
    "Added {name}. Try it: wengu mcp test {name}", "已添加 {name}。可以试试：wengu mcp test {name}"
)
_REMOVED = Phrase("Removed {name}.", "已移除 {name}。")


@click.group(invoke_without_command=True)
@json_option
@home_option
def mcp(as_json: bool) -> None:
    """Add, list and test MCP servers, or be one."""
    list_by_default(list_servers, as_json)


@mcp.command("list")
@json_option
@home_option
def list_servers(as_json: bool) -> None:
    """List the servers, without starting any."""
    agent = open_agent()
    rows = [_details(server) for server in agent.mcp.servers(note)]
    if as_json:
        show_json(rows)
    else:
        table = [(r["name"], "disabled" if r["disabled"] else r["transport"], r["target"]) for r in rows]
        show_table(table, if_empty=_NO_SERVERS.say(language_for(agent)))


@mcp.command()
@click.argument("name")
@click.argument("target", nargs=-1, required=True, metavar="URL | -- COMMAND...")
@click.option("-e", "--env", multiple=True, metavar="NAME=VALUE", help="A variable for the command.")
@click.option("-H", "--header", multiple=True, metavar="'NAME: VALUE'", help="A header for the URL.")
@json_option
@home_option
def add(
    name: str, target: tuple[str, ...], env: tuple[str, ...], header: tuple[str, ...], as_json: bool
) -> None:
    """Add a server. For a secret write '${NAME}', and put its value in the home's .env."""
    agent = open_agent()
    server = agent.mcp.add(name, _entry(target, env, header))
    if as_json:
        show_json(_details(server))
    else:
        show(_ADDED.say(language_for(agent), name=name))


@mcp.command()
@click.argument("name")
@json_option
@home_option
def remove(name: str, as_json: bool) -> None:
    """Remove a server from the home's mcp.json."""
    agent = open_agent()
    agent.mcp.remove(name)
    if as_json:
        show_json({"name": name})
    else:
        show(_REMOVED.say(language_for(agent), name=name))


@mcp.command()
@click.argument("name", required=False)
@json_option
@home_option
@click.pass_context
def test(ctx: click.Context, name: str | None, as_json: bool) -> None:
    """Connect to one server, or to each, and list its tools afresh."""
    agent = open_agent()
    problems: list[str] = []
    servers = [s for s in agent.mcp.servers(problems.append) if (s.name == name if name else not s.disabled)]
    for problem in problems:
        note(problem)
    if name and not servers:
        raise UsageError(f"There is no usable MCP server named {name!r}. See `wengu mcp list`.")
    rows = _try_all(agent.mcp, servers)
    if as_json:
        show_json(rows)
    else:
        table = [
            (r["name"], "ok" if r["ok"] else "failed", r["error"] or ", ".join(r["tools"])) for r in rows
        ]
        show_table(table, if_empty=_NO_SERVERS.say(language_for(agent)))
    if not all(row["ok"] for row in rows) or (problems and not name):
        ctx.exit(1)


@mcp.command()
@click.option("--read-only", is_flag=True, help="Add no memory and run no recipe.")
@home_option
def serve(read_only: bool) -> None:
    """Offer memory and skills to another agent, over standard input and output."""
    if not find_spec("mcp"):
        raise UsageError(needs_extra("MCP", "mcp"))
    from wengu.agent import Agent
    from wengu.service.mcp_server import build_server

    arguments = agent_arguments()
    arguments["auto_approve"] = False
    with Agent(**arguments) as agent:
        build_server(agent, read_only=read_only).run("stdio")


def _try_all(source: "McpSource", servers: "list[Server]") -> list[dict[str, Any]]:
    import asyncio  # not at the top, where `wengu --help` would pay for it

    async def attempt(server: "Server") -> dict[str, Any]:
        try:
            tools = await source.connection(server).list_tools()
        except ToolError as error:
            return {"name": server.name, "ok": False, "tools": [], "error": str(error)}
        return {"name": server.name, "ok": True, "tools": [each.name for each in tools], "error": None}

    async def attempt_all() -> list[dict[str, Any]]:
        return await asyncio.gather(*map(attempt, servers))

    return asyncio.run(attempt_all())


def _entry(target: tuple[str, ...], env: tuple[str, ...], headers: tuple[str, ...]) -> dict[str, Any]:
    first, *rest = target
    is_url = "://" in first
    if (rest or env) if is_url else headers:
        raise UsageError("A URL takes only --header. A command takes arguments and --env.")
    if is_url:
        entry = {"type": "http", "url": first, "headers": _pairs(headers, ":", "--header")}
    else:
        # The server will start elsewhere, where `server.py` would mean another file.
        is_near = any(word and not Path(word).is_absolute() and _exists(word) for word in target)
        entry = {"command": first, "args": rest, "env": _pairs(env, "=", "--env")}
        entry["cwd"] = str(Path.cwd()) if is_near else ""
    return {key: value for key, value in entry.items() if value}


def _exists(word: str) -> bool:
    try:
        return Path(word).exists()
    except OSError:  # too long to be a name
        return False


def _pairs(items: tuple[str, ...], separator: str, flag: str) -> dict[str, str]:
    parts = [item.partition(separator) for item in items]
    if not all(name.strip() and found for name, found, _ in parts):
        raise UsageError(f"{flag} takes NAME{separator}VALUE.")
    return {name.strip(): value.strip() for name, _, value in parts}


def _details(server: "Server") -> dict[str, Any]:
    """Without its variables, headers and query, where keys are."""
    is_command = server.transport == "stdio"
    target = shlex.join([server.command, *server.args]) if is_command else server.url.partition("?")[0]
    return {key: getattr(server, key) for key in ("name", "transport", "disabled", "file")} | {
        "target": target
    }
