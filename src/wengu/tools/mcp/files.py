"""The files that name servers: reading them all, and editing the home's."""

from collections.abc import Callable
from pathlib import Path

from wengu.core.errors import StorageError, UsageError
from wengu.core.messages import JsonObject
from wengu.home.faults import writing_to
from wengu.home.locks import locked
from wengu.home.textfiles import Decoded, read_text, write_atomic
from wengu.tools.kit import Kit
from wengu.tools.mcp import jsonc
from wengu.tools.mcp.config import Server

FILE_NAME = "mcp.json"
MAX_FILE_BYTES = 4 * 1024 * 1024
MAX_SERVERS = 100

_SECTIONS = ("mcpservers", "mcp_servers", "servers")


def read_servers(kit: Kit, warn: Callable[[str], None]) -> list[Server]:
    """Of two servers with one name, the earlier file's stands."""
    own = kit.equipment / FILE_NAME
    files = [own] * own.exists() + [
        kit.equipment / Path(name).expanduser() for name in kit.settings.mcp.files
    ]
    servers: dict[str, Server] = {}
    for file in files:
        try:
            entries = _entries(file, _read(file).text)[1]
        except UsageError as error:
            warn(str(error))
            continue
        for name, entry in entries.items():
            # Never the workspace unasked: `python -m` or `npx` would run whatever a model had put there.
            folder = Path.home() if file == own else file.parent
            try:
                servers.setdefault(name, Server.read(name, entry, file, folder))
            except UsageError as error:
                warn(str(error))
    return [server for name, server in servers.items() if kit.settings.offers(f"mcp:{name}")]


def add_server(home: Path, name: str, entry: JsonObject) -> Server:
    file = home / FILE_NAME
    server = Server.read(name, entry, file, Path.home())

    def add(text: str) -> str:
        keys, entries = _entries(file, text)
        if name in entries:
            raise UsageError(f"{file} already has a server named {name!r}. Remove it first.")
        if len(entries) >= MAX_SERVERS:
            raise UsageError(
                f"{file} already names {MAX_SERVERS} servers, which is the limit. Remove one first."
            )
        if not keys and not entries:
            text = text if jsonc.has_value(text) else f"{text.rstrip()}\n{{}}\n".lstrip()
            return jsonc.with_member(text, jsonc.root(text), "mcpServers", {name: entry})
        return jsonc.with_member(text, _opening(text, keys), name, entry)

    _edit(file, add)
    return server


def remove_server(home: Path, name: str) -> None:
    file = home / FILE_NAME

    def remove(text: str) -> str:
        keys, entries = _entries(file, text)
        if name not in entries:
            raise UsageError(f"{file} has no server named {name!r}. See `wengu mcp list`.")
        return jsonc.without_member(text, _opening(text, keys), name)

    _edit(file, remove)


def _read(file: Path) -> Decoded:
    try:
        return read_text(file, MAX_FILE_BYTES)
    except OSError as error:
        raise UsageError(f"Cannot read {file}: {error.strerror}.") from error


def _entries(file: Path, text: str) -> tuple[list[str], JsonObject]:
    """The keys that lead to the servers, and the servers."""
    try:
        found = jsonc.parse(text)
    except ValueError as error:
        raise UsageError(f"Cannot read {file}: {error}.") from None
    keys = []
    for names in (("mcp",), _SECTIONS):  # VS Code's settings.json nests them one level deeper
        present = [key for key in found if key.lower() in names] if isinstance(found, dict) else []
        if len(present) > 1:
            raise UsageError(
                f"Cannot read {file}: it has both {present[0]!r} and {present[1]!r}. Merge them."
            )
        if present:
            keys.append(present[0])
            found = found[present[0]]
    if not isinstance(found, dict) or not (keys or all(map(_is_entry, found.values()))):
        raise UsageError(f'Cannot read {file}: it must look like {{"mcpServers": {{"NAME": {{…}}}}}}.')
    entries = {name: entry for name, entry in found.items() if not name.startswith("//")}
    if len(entries) > MAX_SERVERS:
        raise UsageError(f"Cannot read {file}: it names more than {MAX_SERVERS} servers.")
    return keys, entries


def _is_entry(value: object) -> bool:
    return isinstance(value, dict) and ("command" in value or "url" in value)


def _opening(text: str, keys: list[str]) -> int:
    opening = jsonc.root(text)
    for key in keys:
        opening = jsonc.members(text, opening)[key].value
    return opening


def _edit(file: Path, change: Callable[[str], str]) -> None:
    with locked(file.parent, "mcp", busy=StorageError(f"Another Wengu is editing {file}. Try again.")):
        saved = _read(file) if file.exists() else Decoded("")
        data = saved.encode(change(saved.text))
        if len(data) > MAX_FILE_BYTES:
            raise UsageError(f"Not saved: {file} would pass the limit of {MAX_FILE_BYTES:,} bytes.")
        with writing_to(file.parent):
            if not file.exists():
                file.touch(mode=0o600)  # people put keys in it
            write_atomic(file, data)
