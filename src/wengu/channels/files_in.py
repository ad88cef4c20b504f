"""Attachments: fetched within the limit, saved in the user's workspace, and handed to the turn."""

import asyncio
import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from wengu.agent import Agent
from wengu.channels.connection import Connection
from wengu.channels.desk import Desk
from wengu.channels.failures import ChannelError, RetryError, TooLargeError
from wengu.channels.values import Attachment, File
from wengu.core.errors import UsageError, WenguError
from wengu.core.language import Language, Phrase
from wengu.home.images import media_type_of
from wengu.home.textfiles import write_atomic
from wengu.runtime.attachments import MAX_FILES, TOO_MANY_FILES, attach

FOLDER = "attachments"

_TRIES = 3
_MAX_STEM, _MAX_SUFFIX = 50, 10
_DOCUMENTS = (
    (".pdf", b"%PDF-", b""),
    (".pptx", b"PK", b"ppt/presentation.xml"),
    (".docx", b"PK", b"word/document.xml"),
    (".xlsx", b"PK", b"xl/workbook.xml"),
)
_TOO_LARGE = Phrase(
    "{name} is over the limit of {megabytes:g} MB, so the message was not read. Send a smaller file.",
    "{name} 超过 {megabytes:g} MB 的上限，这条消息未被处理。请发送更小的文件。",
)
_NOT_FETCHED = Phrase(
    "{name} could not be fetched ({error}), so the message was not read.",
    "无法获取 {name}（{error}），这条消息未被处理。",
)
_NOT_SAVED = Phrase("Cannot save {name} in the workspace: {error}.", "无法把 {name} 保存到工作区：{error}。")
_SAVED = Phrase("[Attached: {paths}]", "[附件：{paths}]")


async def fetch_all(
    desk: Desk, connection: Connection, attachments: Sequence[Attachment], language: Language
) -> list[File]:
    if len(attachments) > MAX_FILES:
        raise UsageError(TOO_MANY_FILES.say(language, limit=MAX_FILES))
    files = []
    for attachment in attachments:
        name = _safe(attachment.name)
        try:
            file = await _fetch(desk, connection, attachment)
            name = _safe(attachment.name or file.name)
            files.append(File(name if "." in name else name + _suffix_of(file.data), file.data))
        except TooLargeError:
            megabytes = desk.service.settings.channels.max_attachment_mb
            raise UsageError(_TOO_LARGE.say(language, name=name, megabytes=megabytes)) from None
        except ChannelError as error:
            raise UsageError(_NOT_FETCHED.say(language, name=name, error=desk.describe(error))) from None
    return files


def save_all(agent: Agent, folder: str, files: Sequence[File], language: Language) -> tuple[str, list[str]]:
    """A line that names them all, and those that fit in the message. Tools can read the others."""
    paths: list[str] = []
    for number, file in enumerate(files):
        is_repeated = any(earlier.name.lower() == file.name.lower() for earlier in files[:number])
        paths.append(f"{FOLDER}/{folder}/{f'{number}-' if is_repeated else ''}{file.name}")
        _save(agent, paths[-1], file, language)
    riding: list[str] = []
    for path in paths:
        if _can_ride(agent, [*riding, path]):
            riding.append(path)
    return _SAVED.say(language, paths=", ".join(paths)), riding


async def _fetch(desk: Desk, connection: Connection, attachment: Attachment) -> File:
    limit, failures = desk.max_file_bytes, 0
    if (attachment.size or 0) > limit:
        raise TooLargeError
    while True:
        try:
            file = await (await connection.ready()).fetch(attachment, limit)
            break
        except RetryError:
            if (failures := failures + 1) == _TRIES:
                raise
            await asyncio.sleep(desk.pace.backoff(failures, most=10))
    if len(file.data) > limit:
        raise TooLargeError
    return file


def _safe(name: str) -> str:
    """Its sender chose it, so it may hold a path, or words meant for the model."""
    path = PurePosixPath(re.sub(r"[^\w.-]+", "_", re.split(r"[/\\]", name)[-1]).strip("._-") or "file")
    return path.stem[:_MAX_STEM] + path.suffix[:_MAX_SUFFIX]


def _suffix_of(data: bytes) -> str:
    """Some platforms give a file no name, and a document is read by its suffix."""
    if media_type := media_type_of(data[:16]):
        return "." + media_type.removeprefix("image/")
    return next((suffix for suffix, start, part in _DOCUMENTS if data.startswith(start) and part in data), "")


def _save(agent: Agent, name: str, file: File, language: Language) -> None:
    path: Path = agent.kit.boundary.require(agent.workspace / name, to_write=True)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomic(path, file.data)
    except OSError as error:
        raise UsageError(_NOT_SAVED.say(language, name=file.name, error=error.strerror)) from error


def _can_ride(agent: Agent, paths: Sequence[str]) -> bool:
    try:
        attach(paths, agent.kit, agent.model.profile, "en")
    except WenguError:
        return False
    return True
