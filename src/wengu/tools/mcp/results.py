"""A server's result, as text for a model. What is not text becomes a file that other tools can open."""

import base64
import hashlib
import json
import mimetypes
from pathlib import Path
from typing import TYPE_CHECKING

from wengu.core.errors import ToolError
from wengu.home.textfiles import write_atomic

if TYPE_CHECKING:
    from mcp.types import CallToolResult, ContentBlock

FOLDER = "mcp-results"
MAX_FILE_BYTES = 20_000_000
MAX_FILES = 20


def as_text(result: "CallToolResult", workspace: Path) -> str:
    """Raises `ToolError` for a result that the server marks as an error."""
    files = _Files(workspace)
    parts = [_block(block, files) for block in result.content]
    has_text = any(block.type == "text" and block.text.strip() for block in result.content)
    if result.structured_content is not None and not has_text:  # else the text says the same
        parts.append(json.dumps(result.structured_content, ensure_ascii=False))
    text = "\n".join(filter(None, parts))
    if result.is_error:
        raise ToolError(text or "The server reported an error, and gave no reason.")
    return text or "Done."


class _Files:
    def __init__(self, workspace: Path) -> None:
        self._workspace = workspace
        self._count = 0

    def save(self, encoded: str, media_type: str | None) -> str:
        kind = media_type or "data"
        self._count += 1
        if self._count > MAX_FILES or len(encoded.rstrip("=")) * 3 // 4 > MAX_FILE_BYTES:
            return f"[{kind}, not saved: the limit is {MAX_FILES} files of {MAX_FILE_BYTES // 10**6} MB]"
        try:
            data = base64.b64decode(encoded)
            name = (
                f"{FOLDER}/{hashlib.sha256(data).hexdigest()[:16]}{mimetypes.guess_extension(kind) or '.bin'}"
            )
            if (file := self._workspace / name).resolve() != file:
                return f"[{kind}, not saved: {FOLDER} holds or is a link]"
            if not file.exists():
                write_atomic(file, data)
        except (ValueError, OSError) as error:
            return f"[{kind}, not saved: {error}]"
        return f"[{kind}, saved as {name}]"


def _block(block: "ContentBlock", files: _Files) -> str:
    if block.type == "text":
        return block.text
    if block.type == "resource_link":
        return f"[{block.name}]({block.uri}) {block.description or ''}".rstrip()
    if block.type != "resource":
        return files.save(block.data, block.mime_type)
    resource = block.resource
    body = resource.text if hasattr(resource, "text") else files.save(resource.blob, resource.mime_type)
    return f"{resource.uri}:\n{body}"
