"""Feishu and Lark, over the long connection. A reply is a card, which can hold tables and be edited."""

from contextlib import suppress
from datetime import timedelta
from typing import Any
from urllib.parse import quote

import httpx2

from wengu.channels.adapter import Abilities, Adapter, Inbox
from wengu.channels.adapters.feishu.connection import Connection
from wengu.channels.adapters.feishu.messages import Json, Markup, card_of, dumps
from wengu.channels.dialects import PLAIN, inert
from wengu.channels.downloads import download
from wengu.channels.failures import ChannelError, CredentialsError, FormatError, RefusedError, RetryError
from wengu.channels.values import Address, Attachment, File, Text
from wengu.core import clock
from wengu.home.sections.channels import FeishuSettings

MAX_IMAGE_BYTES = 10_000_000
_STALE_TOKEN = {99991661, 99991663}
_WRONG_CREDENTIALS = {10003, 10012, 10014, 10015, 99991543}
_BUSY = {99991400, 230020, 230049, 11232, 11233}
_BAD_CONTENT = {230001, 230025, 230099}


class Feishu(Adapter):
    # A card's request may be 30 KB, and the buttons need some of that.
    abilities = Abilities(max_text=24_000, max_buttons=8, max_file_bytes=30_000_000, can_edit=True)

    def __init__(self, settings: FeishuSettings) -> None:
        self._settings = settings
        self._base = settings.api_base.rstrip("/")
        self._token = ""
        self._token_ends = clock.now()

    async def run(self, inbox: Inbox) -> None:
        async with httpx2.AsyncClient(timeout=self._settings.timeout) as self._http:
            bot = (await self._call("GET", "bot/v3/info"))["bot"]["open_id"]
            await Connection(self._settings, bot, inbox).listen()

    def size(self, markdown: str) -> int:
        return len(dumps(dumps(Markup().render(markdown))).encode())  # JSON within JSON

    async def send(self, to: Address, text: Text) -> str:
        if text.is_plain and not text.buttons:
            return await self._post(to, "text", {"text": inert(text.body)}, text.key)
        return await self._post(to, "interactive", card_of(to, text), text.key)

    async def edit(self, to: Address, sent: str, text: Text) -> None:
        kind, _, message = sent.partition(":")
        path = f"im/v1/messages/{quote(message, safe='')}"
        if kind == "text":
            content = {"text": inert(text.body if text.is_plain else PLAIN.render(text.body))}
            await self._call("PUT", path, json={"msg_type": kind, "content": dumps(content)})
        else:
            await self._call("PATCH", path, json={"content": dumps(card_of(to, text))})

    async def upload(self, to: Address, file: File) -> None:
        if file.is_image and len(file.data) <= MAX_IMAGE_BYTES:
            kind, form = "image", {"image_type": "message"}
        else:
            kind, form = "file", {"file_type": "stream", "file_name": file.name}
        stored = await self._call("POST", f"im/v1/{kind}s", data=form, files={kind: (file.name, file.data)})
        await self._post(to, kind, {f"{kind}_key": stored["data"][f"{kind}_key"]}, file.key)

    async def fetch(self, attachment: Attachment, limit: int) -> File:
        url = f"{self._base}/open-apis/im/v1/messages/{attachment.source}"
        return await download(url, limit, self._settings.timeout, await self._authorization())

    async def _post(self, to: Address, kind: str, content: Json, key: str) -> str:
        body = {"msg_type": kind, "content": dumps(content), **({"uuid": key} if key else {})}
        where: Json
        if to.thread:
            path, where = f"/{quote(to.thread, safe='')}/reply", {"reply_in_thread": True}
        else:
            path, where = "?receive_id_type=chat_id", {"receive_id": to.chat}
        answer = await self._call("POST", f"im/v1/messages{path}", json={**body, **where})
        return f"{kind}:{answer['data']['message_id']}"

    async def _authorization(self) -> dict[str, str]:
        if clock.now() >= self._token_ends:
            app = {
                "app_id": self._settings.app_id,
                "app_secret": self._settings.app_secret.get_secret_value(),
            }
            granted = await self._request("POST", "auth/v3/tenant_access_token/internal", json=app)
            self._token = granted["tenant_access_token"]
            self._token_ends = clock.now() + timedelta(seconds=granted["expire"] - 300)
        return {"Authorization": f"Bearer {self._token}"}

    async def _call(self, method: str, path: str, **content: Any) -> Json:
        with suppress(_StaleTokenError):
            return await self._request(method, path, headers=await self._authorization(), **content)
        self._token_ends = clock.now()
        return await self._request(method, path, headers=await self._authorization(), **content)

    async def _request(self, method: str, path: str, **content: Any) -> Json:
        """The SDK's async client takes any HTTP 200 for success, and never drops a token that is refused."""
        try:
            response = await self._http.request(method, f"{self._base}/open-apis/{path}", **content)
        except httpx2.HTTPError as error:
            raise RetryError(f"Feishu did not answer: {type(error).__name__}") from None
        try:
            answer: Json = response.json()
        except ValueError:
            raise RetryError(f"Feishu answered HTTP {response.status_code}, and not in JSON.") from None
        if answer.get("code") != 0:
            raise _failure(response, answer)
        return answer


class _StaleTokenError(RetryError):
    pass


def _failure(response: httpx2.Response, answer: Json) -> ChannelError:
    code = answer.get("code")
    words = f"Feishu answered {code}: {answer.get('msg')}"
    if code in _BUSY or response.status_code == 429 or response.is_server_error:
        wait = response.headers.get("x-ogw-ratelimit-reset", "")
        return RetryError(words, int(wait) if wait.isdecimal() else None)
    if code in _STALE_TOKEN:
        return _StaleTokenError(words)
    if code in _WRONG_CREDENTIALS:
        return CredentialsError(f"{words}. Check the app's ID and secret.")
    return FormatError(words) if code in _BAD_CONTENT else RefusedError(words)
