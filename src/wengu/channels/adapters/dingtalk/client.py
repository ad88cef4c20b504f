"""The stream from DingTalk and the calls to its API."""

import asyncio
import json
import logging
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any
from urllib.parse import quote

import httpx2
from dingtalk_stream import AckMessage, CallbackHandler, CallbackMessage, Credential, DingTalkStreamClient
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from wengu.channels.adapter import Inbox
from wengu.channels.adapters.dingtalk.messages import Json, inbound_of
from wengu.channels.failures import ChannelError, CredentialsError, RefusedError, RetryError
from wengu.home.sections.channels import DingTalkSettings

_EXPIRED = {"300001", "300005", "400101", "40014", "42001", "InvalidAuthentication"}
_BUSY = re.compile(r"^(-1|90002|90018|130101|410100|660026)$|qpslimit|throttl|too\.?fast", re.IGNORECASE)
_log = logging.getLogger(__name__)
_sdk_log = _log.getChild("sdk")
_sdk_log.setLevel(logging.ERROR)  # it warns of every ping


class ExpiredError(RetryError):
    """Of a webhook or an access token."""


class Client(DingTalkStreamClient):
    """The SDK's own requests go to fixed hosts with no deadline, and its loop cannot be cancelled."""

    def __init__(self, settings: DingTalkSettings) -> None:
        super().__init__(Credential(settings.client_id, settings.client_secret.get_secret_value()), _sdk_log)
        self._settings = settings
        self._api = f"{settings.api_base.rstrip('/')}/v1.0"
        self._token = ""

    async def listen(self, inbox: Inbox) -> None:
        seconds = self._settings.timeout
        try:
            async with httpx2.AsyncClient(timeout=seconds) as self._http:
                url = await self.open_connection()
                tls = httpx2.create_ssl_context() if url.startswith("wss") else None
                async with connect(url, ssl=tls, open_timeout=seconds, close_timeout=1) as self.websocket:
                    await self._read(inbox)
        except (OSError, WebSocketException) as error:
            raise RetryError(f"The connection to DingTalk failed: {type(error).__name__}") from None

    async def _read(self, inbox: Inbox) -> None:
        inbox.progress()
        pings = asyncio.create_task(self._ping(inbox))
        try:
            async for frame in self.websocket:
                if await self.route_message(json.loads(frame)) == self.TAG_DISCONNECT:
                    return
        finally:
            pings.cancel()

    async def _ping(self, inbox: Inbox) -> None:
        with suppress(ConnectionClosed):
            while True:
                await asyncio.sleep(self._settings.timeout)
                pong = await self.websocket.ping()
                await pong
                inbox.progress()

    def get_host_ip(self) -> str:
        """DingTalk does not need it, and the SDK would open a socket to a public address to learn it."""
        return ""

    async def open_connection(self) -> str:
        body = {
            "clientId": self.credential.client_id,
            "clientSecret": self.credential.client_secret,
            "subscriptions": [{"type": "CALLBACK", "topic": topic} for topic in self.callback_handler_map],
            "localIp": self.get_host_ip(),
        }
        opened = await self._sign_in("gateway/connections/open", body)
        return f"{opened['endpoint']}?ticket={quote(opened['ticket'], safe='')}"

    async def get_access_token(self) -> str:
        if not self._token:
            app = {"appKey": self.credential.client_id, "appSecret": self.credential.client_secret}
            self._token = (await self._sign_in("oauth2/accessToken", app))["accessToken"]
        return self._token

    async def upload_to_dingtalk(self, data: bytes, kind: str, name: str) -> str:
        async def request() -> Json:
            url = f"{self._settings.upload_base.rstrip('/')}/media/upload"
            query = {"access_token": await self.get_access_token()}
            return await self.post(url, params=query, data={"type": kind}, files={"media": (name, data)})

        return str((await self._renewing(request))["media_id"])

    async def call(self, path: str, body: Json) -> Json:
        async def request() -> Json:
            headers = {"x-acs-dingtalk-access-token": await self.get_access_token()}
            robot = {"robotCode": self.credential.client_id}
            return await self.post(f"{self._api}/robot/{path}", headers=headers, json={**body, **robot})

        return await self._renewing(request)

    async def _renewing(self, request: Callable[[], Awaitable[Json]]) -> Json:
        with suppress(ExpiredError):
            return await request()
        self._token = ""
        return await request()

    async def _sign_in(self, path: str, body: Json) -> Json:
        try:
            return await self.post(f"{self._api}/{path}", json=body)
        except (RefusedError, ExpiredError) as error:
            raise CredentialsError(f"{error}. Check the app's client ID and secret.") from None

    async def post(self, url: str, **content: Any) -> Json:
        try:
            response = await self._http.post(url, **content)
        except httpx2.HTTPError as error:
            raise RetryError(f"DingTalk did not answer: {type(error).__name__}") from None
        try:
            answer: Json = response.json()
        except ValueError:
            raise RetryError(f"DingTalk answered HTTP {response.status_code}, and not in JSON.") from None
        if response.is_success and str(answer.get("errcode", 0)) == "0":
            return answer
        raise _failure(response, answer)


def _failure(response: httpx2.Response, answer: Json) -> ChannelError:
    """The older API puts `errcode` in an HTTP 200, and the newer one puts `code` in an HTTP error."""
    code = str(answer.get("errcode", answer.get("code", response.status_code)))
    words = f"DingTalk answered {code}: {answer.get('errmsg', answer.get('message'))}"
    if code in _EXPIRED:
        return ExpiredError(words)
    is_busy = _BUSY.search(code) or response.status_code == 429 or response.is_server_error
    return RetryError(words) if is_busy else RefusedError(words)


class Handler(CallbackHandler):
    def __init__(self, inbox: Inbox) -> None:
        super().__init__()
        self._inbox = inbox

    async def process(self, callback: CallbackMessage) -> tuple[int, str]:
        if problem := callback.data.get("errorMessage"):  # as when the month's quota of calls is spent
            _log.warning("DingTalk withheld a message's content: %s", problem)
        try:
            inbound = inbound_of(callback.data)
        except (KeyError, TypeError, ValueError) as error:
            _log.warning("Skipped a DingTalk message that could not be read: %r", error)
        else:
            await self._inbox.receive(inbound)
        return AckMessage.STATUS_OK, "OK"
