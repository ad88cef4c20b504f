"""WeCom's smart robot. Messages, replies and files all pass over its one long connection."""

import base64
import hashlib
import json
import logging
from contextlib import suppress
from uuid import uuid4

from aibot.crypto_utils import decrypt_file
from aibot.types import WsCmd

from wengu.channels.adapter import Abilities, Adapter, Inbox
from wengu.channels.adapters.wecom.connection import Connection, ExpiredError
from wengu.channels.adapters.wecom.messages import Json, card_of, stream_of
from wengu.channels.dialects import CommonMark
from wengu.channels.downloads import download
from wengu.channels.failures import ChannelError, RefusedError, TooLargeError
from wengu.channels.values import Address, Attachment, File, Text
from wengu.home.sections.channels import WeComSettings

CHUNK_BYTES = 512 * 1024
MAX_IMAGE_BYTES = 2_000_000
MAX_PADDING = 32
_MARKUP = CommonMark()
_log = logging.getLogger(__name__)


class WeCom(Adapter):
    # A chat takes 30 messages a minute.
    abilities = Abilities(max_text=20_480, max_buttons=6, max_file_bytes=20_000_000, seconds_between_sends=2)

    def __init__(self, settings: WeComSettings) -> None:
        self._settings = settings
        self._connection = Connection(settings)
        self._bubbles: dict[str, str] = {}
        """For a handle, the stream that is open and that its next reply will fill."""

    async def run(self, inbox: Inbox) -> None:
        await self._connection.listen(inbox)

    def size(self, markdown: str) -> int:
        return len(_MARKUP.render(markdown).encode())

    async def typing(self, to: Address) -> None:
        if to.handle and to.handle not in self._bubbles:
            self._bubbles[to.handle] = uuid4().hex
            await self._reply(to, stream_of(self._bubbles[to.handle], "…", is_finished=False))

    async def send(self, to: Address, text: Text) -> str:
        content = _MARKUP.text(text.body) if text.is_plain else _MARKUP.render(text.body)
        stream = self._bubbles.get(to.handle) or uuid4().hex
        if not await self._reply(to, stream_of(stream, content, is_finished=True)):
            await self._push(to, "markdown", {"content": content})
        self._bubbles.pop(to.handle, None)
        if text.buttons:
            try:
                await self._push(to, "template_card", card_of(text))
            except ChannelError as error:
                # Another try would repeat the text, which can be answered by typing.
                _log.warning("The buttons were not sent: %s", error)
        return ""

    async def upload(self, to: Address, file: File) -> None:
        is_image = file.is_image and len(file.data) <= MAX_IMAGE_BYTES and file.data[:4] != b"RIFF"  # no WebP
        kind, ask = "image" if is_image else "file", self._connection.ask
        starts = range(0, len(file.data), CHUNK_BYTES)
        digest = hashlib.md5(file.data, usedforsecurity=False).hexdigest()
        facts = {
            "filename": file.name,
            "total_size": len(file.data),
            "total_chunks": len(starts),
            "md5": digest,
        }
        upload = {"upload_id": (await ask("aibot_upload_media_init", {"type": kind, **facts}))["upload_id"]}
        for index, start in enumerate(starts):
            chunk = base64.b64encode(file.data[start : start + CHUNK_BYTES]).decode()
            await ask("aibot_upload_media_chunk", {**upload, "chunk_index": index, "base64_data": chunk})
        stored = await ask("aibot_upload_media_finish", upload)
        await self._push(to, kind, {"media_id": stored["media_id"]})

    async def fetch(self, attachment: Attachment, limit: int) -> File:
        url, key = json.loads(attachment.source)
        with suppress(TooLargeError):
            sealed = await download(url, limit + MAX_PADDING, self._settings.timeout)
            if len(data := _opened(sealed.data, key)) <= limit:
                return File(sealed.name, data)
        raise TooLargeError(f"It is over {limit:,} bytes.")

    async def _reply(self, to: Address, body: Json) -> bool:
        if to.handle:
            with suppress(ExpiredError):
                await self._connection.ask(WsCmd.RESPONSE, body, to.handle)
                return True
        return False

    async def _push(self, to: Address, kind: str, content: Json) -> None:
        chat = {"chatid": to.chat, "chat_type": 2 if to.is_group else 1}
        await self._connection.ask(WsCmd.SEND_MSG, {**chat, "msgtype": kind, kind: content})


def _opened(sealed: bytes, key: str) -> bytes:
    try:
        return bytes(decrypt_file(sealed, key))
    except (RuntimeError, ValueError):
        raise RefusedError("WeCom's key does not decrypt the file.") from None
