"""The files of a workspace that go out with a reply."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from urllib.parse import unquote

from wengu.channels.records.outbox import Content
from wengu.channels.wording import literal
from wengu.core.errors import UsageError
from wengu.core.language import Language, Phrase
from wengu.runtime.attachments import permitted
from wengu.slash.markdown import parse
from wengu.tools.kit import Kit

MOST_FILES = 5

_MOST_NAMES = 200
_WORDS = (re.compile(r"[\w./-]+"), re.compile(r"[\w./-]+", re.ASCII))  # Chinese puts no space before a name
_NOT_THERE = Phrase(
    "The workspace has no file {name} that may be sent.", "工作区中没有可以发送的文件 {name}。"
)
_TOO_LARGE = Phrase(
    "{name} is over the limit of {megabytes:g} MB, so it stays in the workspace.",
    "{name} 超过 {megabytes:g} MB 的上限，仍保存在工作区中。",
)
_TOO_MANY = Phrase(
    "A reply takes at most {limit} files. Ask with `/file PATH` for these: {names}",
    "一条回复最多附 {limit} 个文件。其余文件可用 `/file 路径` 获取：{names}",
)
_UNSENDABLE = Phrase(
    "{name} cannot be sent on this platform, so it stays in the workspace.",
    "此平台无法发送 {name}，文件仍保存在工作区中。",
)


def named_files(kit: Kit, markdown: str, since: datetime, limit: int, language: Language) -> list[Content]:
    """Those that the text links to, and those that it names and that were written `since`."""
    found: dict[Path, None] = {}
    for name, is_linked in list(dict.fromkeys(_names(markdown)))[:_MOST_NAMES]:
        if (path := _sendable(kit, name)) and (is_linked or path.stat().st_mtime >= since.timestamp()):
            found[path] = None
    contents = [_content(path, limit, language) for path in list(found)[:MOST_FILES]]
    if left := [path.relative_to(kit.workspace).as_posix() for path in list(found)[MOST_FILES:]]:
        contents.append(Content(literal(_TOO_MANY.say(language, limit=MOST_FILES, names=", ".join(left)))))
    return contents


def asked_file(kit: Kit, name: str, limit: int, language: Language) -> Content:
    if path := _sendable(kit, name):
        return _content(path, limit, language)
    raise UsageError(_NOT_THERE.say(language, name=repr(name[:200])))


def apology(name: str, size: int, limit: int, language: Language) -> Content:
    phrase = _TOO_LARGE if 0 < limit < size else _UNSENDABLE
    megabytes = limit / (2**20 if limit % 10**6 else 10**6)  # as the setting or the platform states it
    return Content(literal(phrase.say(language, name=name, megabytes=round(megabytes, 3))))


def _names(markdown: str) -> Iterator[tuple[str, bool]]:
    for token in (inner for block in parse(markdown) for inner in block.children or ()):
        if target := token.attrs.get("href") or token.attrs.get("src"):
            yield unquote(str(target)).removeprefix("sandbox:"), True
        elif token.type == "code_inline":
            yield token.content, False
        else:
            words = (word.rstrip(".") for pattern in _WORDS for word in pattern.findall(token.content))
            yield from ((word, False) for word in words if "." in word)


def _sendable(kit: Kit, name: str) -> Path | None:
    """Only from the workspace. A file goes unmasked, so neither a guarded nor a hidden one, such as .env."""
    if os.path.isfile(kit.workspace / name):  # noqa: PTH113 (never raises)
        with suppress(UsageError):
            path = permitted(name, kit, "en")
            if path.is_relative_to(kit.workspace) and os.access(path, os.R_OK):
                is_hidden = any(part.startswith(".") for part in path.relative_to(kit.workspace).parts)
                return None if is_hidden else path
    return None


def _content(path: Path, limit: int, language: Language) -> Content:
    if (size := path.stat().st_size) > limit:
        return apology(path.name, size, limit, language)
    return Content(file_name=path.name, data=path.read_bytes(), language=language)
