"""Files that ride with a message. Their text goes into its context, so it is never the user's own words."""

import os
from collections.abc import Sequence
from pathlib import Path

from wengu.core.errors import ToolError, UsageError
from wengu.core.frozen import frozen
from wengu.core.language import Language, Phrase
from wengu.core.messages import Image
from wengu.core.model import ModelProfile
from wengu.home.images import media_type_of, read_image
from wengu.home.textfiles import stream_lines
from wengu.runtime.context import note
from wengu.tools.documents.formats import document_lines, is_document
from wengu.tools.files.off_limits import OffLimits
from wengu.tools.kit import Kit
from wengu.tools.permissions.places import holds_credentials, is_private

MAX_FILES = 10
MAX_TEXT_BYTES = 100_000
_BYTES_PER_WINDOW_TOKEN = 1.5  # leaves about half of the window free, in Chinese too
_SIGNATURE_BYTES = 16

TOO_MANY_FILES = Phrase("A message takes at most {limit} files.", "一条消息最多附 {limit} 个文件。")
_NOT_A_FILE = Phrase("Cannot attach {path}: there is no such file.", "无法附上 {path}：没有这个文件。")
_UNREADABLE = Phrase("Cannot attach {path}: {reason}.", "无法附上 {path}：{reason}。")
_GUARDED = Phrase(
    "Cannot attach {path}: it holds credentials or Wengu's private data, or a permission rule guards it.",
    "无法附上 {path}：其中有凭据或温故的私有数据，或受权限规则保护。",
)
_TOO_LONG = Phrase(
    "Cannot attach {path}: a message takes {limit:,} bytes of text from files. "
    "Name it without the @, and it can be read in parts.",
    "无法附上 {path}：一条消息最多附 {limit:,} 字节的文本。去掉 @ 直接写文件名，即可分段读取。",
)


@frozen
class Attached:
    paths: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    images: tuple[Image, ...] = ()


def attach(names: Sequence[str | Path], kit: Kit, model: ModelProfile, language: Language) -> Attached:
    """Raises a `WenguError` unless every file can go whole."""
    if len(names) > MAX_FILES:
        raise UsageError(TOO_MANY_FILES.say(language, limit=MAX_FILES))
    paths = list(dict.fromkeys(permitted(name, kit, language) for name in names))
    window = model.context_window or MAX_TEXT_BYTES
    room = limit = min(MAX_TEXT_BYTES, int(window * _BYTES_PER_WINDOW_TOKEN))
    notes, images = [], []
    for path in paths:
        content = _content(path, room, language)
        if isinstance(content, Image):
            images.append(content)
        elif (room := room - _size(content)) < 0:
            raise UsageError(_TOO_LONG.say(language, path=path, limit=limit))
        else:
            notes.append(note("attached", kit.secrets.mask(content), path=path))
    return Attached(tuple(map(str, paths)), tuple(notes), tuple(images))


def permitted(name: str | Path, kit: Kit, language: Language) -> Path:
    """Pasted text may name a file too, so what a tool could not read unasked is refused."""
    path = Path(os.path.realpath(kit.workspace / os.path.expanduser(name)))  # noqa: PTH111 (never raises)
    kit.boundary.require(path)
    if not os.path.isfile(path):  # noqa: PTH113 (never raises)
        raise UsageError(_NOT_A_FILE.say(language, path=name))
    if is_private(path, kit.home.root) or holds_credentials(path, kit.workspace) or path in OffLimits(kit):
        raise UsageError(_GUARDED.say(language, path=name))
    return path


def _content(path: Path, room: int, language: Language) -> Image | str:
    """Text is read only until it overflows `room`."""
    try:
        with path.open("rb") as file:
            is_image = media_type_of(file.read(_SIGNATURE_BYTES)) is not None
        if is_image:
            return read_image(path)
        lines = []
        for line in document_lines(path) if is_document(path) else stream_lines(path, MAX_TEXT_BYTES):
            lines.append(line)
            if (room := room - _size(line)) < 0:
                break
    except (OSError, UsageError, ToolError) as error:
        told = str(error).removeprefix(f"Cannot read {path}: ").rstrip(".")
        reason = error.strerror if isinstance(error, OSError) else told
        raise UsageError(_UNREADABLE.say(language, path=path, reason=reason)) from error
    return "".join(lines)


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))
