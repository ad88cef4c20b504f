"""Telegram's Bot API, by long polling."""

import asyncio
import logging
import warnings
from contextlib import suppress
from io import BytesIO
from typing import Any
from urllib.parse import quote

from telegram import Bot, InputFile
from telegram.constants import FileSizeLimit, MessageLimit
from telegram.error import TelegramError

from wengu.channels import failures
from wengu.channels.adapter import Abilities, Adapter, Inbox
from wengu.channels.adapters.telegram.messages import HTML, Json, as_object, content_of, inbound_of, place_of
from wengu.channels.adapters.telegram.transport import Refusal, Transport
from wengu.channels.downloads import download
from wengu.channels.values import Address, Attachment, File, Press, Text
from wengu.home.sections.channels import TelegramSettings

_IDLE_SECONDS = 0.2
_log = logging.getLogger(__name__)

for _name in ("telegram.Bot", "httpx", "httpx2"):  # below this level they log URLs, which hold the token
    logging.getLogger(_name).setLevel(logging.WARNING)


class Telegram(Adapter):
    abilities = Abilities(
        max_text=MessageLimit.MAX_TEXT_LENGTH.value,
        max_buttons=12,
        max_file_bytes=FileSizeLimit.FILESIZE_UPLOAD.value,
        can_edit=True,
    )

    def __init__(self, settings: TelegramSettings) -> None:
        token, root = quote(settings.token.get_secret_value().strip(), ":"), settings.api_base.rstrip("/")
        self._seconds = wait = settings.timeout
        self._http = Transport(
            connect_timeout=wait, read_timeout=wait, write_timeout=wait, media_write_timeout=wait
        )
        self._bot = Bot(token, f"{root}/bot", f"{root}/file/bot", self._http, self._http)
        self._me: Json = {}
        # The SDK's typed methods would lose a whole batch to one object that lacks a field.
        warnings.filterwarnings("ignore", r"Please use 'Bot\.")

    async def run(self, inbox: Inbox) -> None:
        try:
            with suppress(failures.RefusedError):
                self._me = as_object(await self._call("getMe"))
            await self._offer("deleteWebhook")  # one that is set forbids polling
            await self._poll(inbox)
        except failures.RefusedError as error:  # a malformed token is answered with a 404
            raise failures.CredentialsError(f"{error}. Check the token and api_base.") from None
        finally:
            await self._http.shutdown()

    async def send(self, to: Address, text: Text) -> str:
        sent = await self._call("sendMessage", **place_of(to), **content_of(text))
        return str(as_object(sent).get("message_id", 0))

    async def edit(self, to: Address, sent: str, text: Text) -> None:
        try:
            edited = await self._call("editMessageText", chat_id=to.chat, message_id=sent, **content_of(text))
        except failures.RefusedError as error:
            if "is not modified" in str(error):
                return
            raise
        if not as_object(edited):  # Telegram returns the message; a lesser server agrees to any method
            raise failures.RefusedError("The server did not edit the message.")

    async def upload(self, to: Address, file: File) -> None:
        if file.is_image and len(file.data) <= FileSizeLimit.PHOTOSIZE_UPLOAD:
            with suppress(failures.RefusedError):  # as for a very narrow one, which can still go as a file
                await self._call("sendPhoto", **place_of(to), photo=_streamed(file))
                return
        await self._call("sendDocument", **place_of(to), document=_streamed(file))

    async def fetch(self, attachment: Attachment, limit: int) -> File:
        found = await self._call("getFile", file_id=attachment.source)
        if not (path := as_object(found).get("file_path")):
            raise failures.RefusedError("Telegram gave no path for the file.")
        return await download(f"{self._bot.base_file_url}/{quote(path)}", limit, self._seconds)

    async def typing(self, to: Address) -> None:
        await self._offer("sendChatAction", **place_of(to), action="typing")

    def size(self, markdown: str) -> int:
        return len(HTML.render(markdown).encode("utf-16-le", "replace")) // 2

    async def _poll(self, inbox: Inbox) -> None:
        """Only an answered poll is progress, so the first is not held. The offset acknowledges."""
        offset, hold = None, 0
        while True:
            updates = await self._call(
                "getUpdates", offset=offset, timeout=hold, allowed_updates=["message", "callback_query"]
            )
            inbox.progress()
            asked = offset
            for update in updates if isinstance(updates, list) else ():
                await self._take(update, inbox)
                offset = int(update["update_id"]) + 1
            if offset == asked:  # a server that does not hold polls would be asked without a pause
                await asyncio.sleep(_IDLE_SECONDS)
            hold = int(self._seconds * 2 / 3)

    async def _take(self, update: Json, inbox: Inbox) -> None:
        try:
            inbound = inbound_of(update, self._me)
        except (AttributeError, KeyError, TypeError) as error:  # or each poll would bring it again
            _log.warning("Skipped a Telegram update that could not be read: %r", error)
            return
        if inbound:
            await inbox.receive(inbound)
        if isinstance(inbound, Press):
            await self._offer("answerCallbackQuery", callback_query_id=inbound.id)

    async def _offer(self, method: str, **fields: Any) -> None:
        """A call that no reply depends on."""
        with suppress(failures.ChannelError):
            await self._call(method, **fields)

    async def _call(self, method: str, **fields: Any) -> Any:
        try:
            return await self._bot.do_api_request(method, fields)
        except Refusal as refusal:
            moved = refusal.parameters.get("migrate_to_chat_id")  # the group has become a supergroup
            if moved and moved != fields.get("chat_id"):
                return await self._call(method, **fields | {"chat_id": moved})
            raise refusal.failure(self._told(method, f"{refusal.code} {refusal}")) from None
        except TelegramError as error:
            raise failures.RetryError(self._told(method, str(error))) from None

    def _told(self, method: str, words: str) -> str:
        return f"Telegram's {method} failed: {words.replace(self._bot.token, '[token]')[:300]}"


def _streamed(file: File) -> InputFile:
    """In pieces, so that the deadline is each piece's and a slow line can carry a large file."""
    return InputFile(BytesIO(file.data), file.name, read_file_handle=False)
