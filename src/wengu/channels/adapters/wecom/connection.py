"""The long connection to WeCom, and the requests that are made over it."""

import asyncio
import json
import logging
import re

import httpx2
from aibot.types import WsCmd
from aibot.utils import generate_req_id
from aibot.ws import WsConnectionManager
from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from wengu.channels.adapter import Inbox
from wengu.channels.adapters.wecom.messages import Json, inbound_of
from wengu.channels.failures import CredentialsError, RefusedError, RetryError
from wengu.home.sections.channels import WeComSettings

_NOT_SUBSCRIBED = 846609
_EXPIRED = {846604, 846605, 846608}
_BUSY = {-1, 6000, 45009, 45033, 846607}
_log = logging.getLogger(__name__)


class ExpiredError(RetryError):
    """The request that was being replied to is too old, or came over an earlier connection."""


class _QuietLog:
    """The SDK prints by default, and each fault that it logs is raised too."""

    debug = info = warn = error = staticmethod(_log.debug)


class Connection(WsConnectionManager):
    """The SDK's own loop misses a clean close, hides its pongs, and trusts no private certificate."""

    def __init__(self, settings: WeComSettings) -> None:
        super().__init__(_QuietLog())
        self._settings = settings
        self._reply_ack_timeout = settings.timeout

    async def listen(self, inbox: Inbox) -> None:
        url, seconds = self._settings.api_base, self._settings.timeout
        tls = httpx2.create_ssl_context() if url.startswith("wss") else None
        try:
            async with connect(
                url, ssl=tls, open_timeout=seconds, ping_interval=None, close_timeout=1
            ) as self._ws:
                await self._serve(inbox)
        except (OSError, WebSocketException) as error:
            raise RetryError(f"The connection to WeCom failed: {type(error).__name__}") from None

    async def _serve(self, inbox: Inbox) -> None:
        tasks = [asyncio.create_task(self._read(inbox)), asyncio.create_task(self._stay_subscribed(inbox))]
        try:
            await next(asyncio.as_completed(tasks))
        finally:
            for task in tasks:
                task.cancel()
            self._clear_pending_messages("The connection ended")
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _stay_subscribed(self, inbox: Inbox) -> None:
        bot = {"bot_id": self._settings.bot_id, "secret": self._settings.secret.get_secret_value()}
        try:
            await self.ask(WsCmd.SUBSCRIBE, bot)
        except RefusedError as error:
            raise CredentialsError(f"{error}. Check the robot's ID and secret.") from None
        while True:
            inbox.progress()
            await asyncio.sleep(min(self._settings.timeout, 30))
            await self.ask(WsCmd.HEARTBEAT, {})

    async def _read(self, inbox: Inbox) -> None:
        async for data in self._ws:
            frame = json.loads(data)
            if "cmd" not in frame:
                self._handle_reply_ack(frame["headers"]["req_id"], frame)
                continue
            try:
                inbound = inbound_of(frame["body"], frame["headers"]["req_id"])
            except (KeyError, TypeError, ValueError) as error:
                _log.warning("Skipped a WeCom message that could not be read: %r", error)
                continue
            if inbound:
                await inbox.receive(inbound)

    async def ask(self, command: str, body: Json, request: str = "") -> Json:
        try:
            answer = await self.send_reply(request or generate_req_id(command), body, command)
        except (RuntimeError, OSError, WebSocketException) as error:
            refusal = re.search(r"errcode=(-?\d+), errmsg=(.*)", str(error))  # the SDK gives it only as text
            if not refusal:
                raise RetryError(f"WeCom did not answer: {type(error).__name__}") from None
            code, words = int(refusal[1]), f"WeCom answered {refusal[1]}: {refusal[2]}"
            if code == _NOT_SUBSCRIBED:
                await self._ws.close()  # so that the gateway connects, and subscribes, again
            if code in _EXPIRED:
                raise ExpiredError(words) from None
            raise (RetryError if code in {_NOT_SUBSCRIBED, *_BUSY} else RefusedError)(words) from None
        return answer.get("body") or {}
