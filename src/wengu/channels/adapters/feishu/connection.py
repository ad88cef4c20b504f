"""The long connection that brings Feishu's events."""

import asyncio
import json
import logging
from contextlib import suppress
from urllib.parse import parse_qs, urlsplit

import httpx2
from lark_channel.core.enum import LogLevel
from lark_channel.ws.client import Client, _new_ping_frame
from lark_channel.ws.enum import FrameType
from lark_channel.ws.exception import ClientException, ServerException
from lark_channel.ws.pb.pbbp2_pb2 import Frame
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from wengu.channels.adapter import Inbox
from wengu.channels.adapters.feishu.messages import inbound_of
from wengu.channels.failures import RetryError
from wengu.home.sections.channels import FeishuSettings

_log = logging.getLogger(__name__)


class Connection(Client):
    """The SDK's own loop is one for the whole process, cannot be stopped, and cannot await a handler."""

    def __init__(self, settings: FeishuSettings, bot: str, inbox: Inbox) -> None:
        secret = settings.app_secret.get_secret_value()
        super().__init__(settings.app_id, secret, LogLevel.ERROR, domain=settings.api_base.rstrip("/"))
        self._seconds, self._bot, self._inbox = settings.timeout, bot, inbox

    async def listen(self) -> None:
        try:
            url = await asyncio.to_thread(self._get_conn_url, timeout=self._seconds)
            tls = httpx2.create_ssl_context() if url.startswith("wss") else None
            async with connect(url, ssl=tls, open_timeout=self._seconds, close_timeout=1) as socket:
                await self._read(socket, int(parse_qs(urlsplit(url).query)["service_id"][0]))
        except (ClientException, ServerException) as error:
            raise RetryError(f"Feishu refused the long connection with {error}") from None
        except (OSError, WebSocketException) as error:
            raise RetryError(f"The connection to Feishu failed: {type(error).__name__}") from None

    async def _read(self, socket: ClientConnection, service: int) -> None:
        pings = asyncio.create_task(self._ping(socket, service))
        try:
            async for data in socket:
                self._inbox.progress()
                frame = Frame.FromString(data)
                if frame.method == FrameType.DATA.value and await self._take(frame):
                    frame.payload = b'{"code": 200}'
                    await socket.send(frame.SerializeToString())
        finally:
            pings.cancel()

    async def _ping(self, socket: ClientConnection, service: int) -> None:
        with suppress(ConnectionClosed):
            while True:
                await socket.send(_new_ping_frame(service).SerializeToString())
                await asyncio.sleep(min(self._seconds, self._ping_interval))

    async def _take(self, frame: Frame) -> bool:
        """Whether its event is now whole and dealt with. A large one comes in several frames."""
        head = {header.key: header.value for header in frame.headers}
        payload = self._combine(head["message_id"], int(head["sum"]), int(head["seq"]), frame.payload)
        if payload is None:
            return False
        try:
            inbound = inbound_of(json.loads(payload), self._bot)
        except (KeyError, TypeError, ValueError) as error:
            _log.warning("Skipped a Feishu event that could not be read: %r", error)
            return True
        if inbound:
            await self._inbox.receive(inbound)
        return True
