"""Slack, by Socket Mode.

The SDK makes every API call. The socket is read here, because the SDK's reader hides a failure to connect,
does not report a dropped connection, and hands over messages in no fixed order.
"""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import aiohttp
from slack_sdk.errors import SlackApiError, SlackClientError
from slack_sdk.web.async_client import AsyncWebClient

from wengu.channels import failures
from wengu.channels.adapter import Abilities, Adapter, Inbox
from wengu.channels.adapters.slack.messages import MRKDWN, Json, content_of, inbound_of
from wengu.channels.downloads import download
from wengu.channels.values import Address, Attachment, File, Text
from wengu.home.sections.channels import SlackSettings

_BAD_TOKEN = {"invalid_auth", "not_authed", "account_inactive", "token_revoked", "token_expired"}
_PASSING = {
    "ratelimited",
    "rate_limited",
    "internal_error",
    "fatal_error",
    "service_unavailable",
    "request_timeout",
}
_BAD_MARKUP = {"invalid_blocks", "invalid_blocks_format", "msg_blocks_too_long"}


class Slack(Adapter):
    abilities = Abilities(
        max_text=3000, max_buttons=25, max_file_bytes=10**9, can_edit=True, seconds_between_sends=1.2
    )

    def __init__(self, settings: SlackSettings) -> None:
        self._settings = settings
        self._web = AsyncWebClient(
            settings.token.get_secret_value(), f"{settings.api_base.rstrip('/')}/api/", retry_handlers=[]
        )
        self._me = ""
        self._marked: deque[Address] = deque(maxlen=100)

    async def run(self, inbox: Inbox) -> None:
        wait = self._settings.timeout
        async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(connect=wait, sock_read=wait)) as http:
            self._web.session = http
            with _translated("the bot token", refused=failures.CredentialsError):
                self._me = (await self._web.auth_test()).get("user_id", "")
            if not self._me:
                raise failures.CredentialsError("Slack's token must be the bot's, which starts with xoxb-.")
            socket = await self._connect(http)
            while True:
                with _translated("the connection"):
                    await self._listen(socket, inbox)
                old, socket = socket, await self._connect(http)  # so that Slack always has one to write to
                await old.close()

    async def send(self, to: Address, text: Text) -> str:
        with _translated("a message"):
            sent = await self._web.chat_postMessage(
                channel=to.chat,
                thread_ts=to.thread or None,
                unfurl_links=False,  # a preview would fetch a model's URL unasked
                unfurl_media=False,
                **content_of(text),
            )
        return str(sent["ts"])

    async def edit(self, to: Address, sent: str, text: Text) -> None:
        with _translated("an edit"):
            await self._web.chat_update(channel=to.chat, ts=sent, **content_of(text))

    async def upload(self, to: Address, file: File) -> None:
        with _translated("a file"):
            await self._web.files_upload_v2(
                channel=to.chat, thread_ts=to.thread or None, filename=file.name, file=file.data
            )

    async def fetch(self, attachment: Attachment, limit: int) -> File:
        host, own = (urlsplit(url).hostname for url in (attachment.source, self._settings.api_base))
        if not f".{host}".endswith(f".{own}"):  # the token must go nowhere else
            raise failures.RefusedError("The file is kept outside Slack, or is not shared with this app.")
        bearer = {"Authorization": f"Bearer {self._web.token}"}
        file = await download(attachment.source, limit, self._settings.timeout, bearer)
        if len(file.data) != attachment.size and file.data[:14].lower() == b"<!doctype html":
            raise failures.RefusedError("Slack sent its sign-in page. Give the app the files:read scope.")
        return file

    async def typing(self, to: Address) -> None:
        """A bot cannot be shown typing, so it marks the message as seen."""
        if to.handle and to not in self._marked:
            self._marked.append(to)
            with suppress(failures.ChannelError), _translated("a reaction"):
                await self._web.reactions_add(channel=to.chat, timestamp=to.handle, name="eyes")

    def size(self, markdown: str) -> int:
        return len(MRKDWN.render(markdown))

    async def _connect(self, http: aiohttp.ClientSession) -> aiohttp.ClientWebSocketResponse:
        token = self._settings.app_token.get_secret_value().strip()
        with _translated("the app token", refused=failures.CredentialsError):
            url = (await self._web.apps_connections_open(app_token=token))["url"]
        with _translated("the connection"):
            return await http.ws_connect(url, autoping=False, proxy=self._web.proxy)

    async def _listen(self, socket: aiohttp.ClientWebSocketResponse, inbox: Inbox) -> None:
        """Returns when Slack asks for a fresh connection, as it does every few hours."""
        while (envelope := await self._next(socket, inbox)).get("type") != "disconnect":
            if inbound := inbound_of(envelope.get("payload") or {}, self._me):
                await inbox.receive(inbound)
            if "envelope_id" in envelope:
                await socket.send_json({"envelope_id": envelope["envelope_id"]})
        if (reason := envelope.get("reason")) == "link_disabled":
            raise failures.CredentialsError("Socket Mode is turned off in the Slack app's settings.")
        if reason not in ("warning", "refresh_requested"):
            raise failures.RetryError(f"Slack ended the connection: {reason}")

    async def _next(self, socket: aiohttp.ClientWebSocketResponse, inbox: Inbox) -> Json:
        while True:
            try:
                frame = await socket.receive(self._settings.timeout)
            except TimeoutError:
                await socket.ping()
                continue
            if frame.type not in (aiohttp.WSMsgType.TEXT, aiohttp.WSMsgType.PING, aiohttp.WSMsgType.PONG):
                raise failures.RetryError("The connection to Slack was lost.")
            inbox.progress()
            if frame.type == aiohttp.WSMsgType.PING:
                await socket.pong(frame.data)
            elif frame.type == aiohttp.WSMsgType.TEXT and frame.data.startswith("{"):
                return dict(frame.json())


@contextmanager
def _translated(what: str, refused: type[failures.ChannelError] = failures.RefusedError) -> Iterator[None]:
    """The SDK's own words hold URLs, and the socket's holds a ticket."""
    try:
        yield
    except SlackApiError as error:
        answer = getattr(error.response, "data", None)
        answer = answer if isinstance(answer, dict) else {}
        code, wait = answer.get("error"), error.response.headers.get("Retry-After", "")
        told = f"Slack refused {what}: {code or 'HTTP ' + str(getattr(error.response, 'status_code', 200))}"
        if not code or code in _PASSING:
            raise failures.RetryError(told, int(wait) if wait.isdigit() else None) from None
        if code in _BAD_TOKEN:
            raise failures.CredentialsError(told) from None
        kind = failures.FormatError if code in _BAD_MARKUP else refused
        raise kind(f"{told} ({answer['needed']})" if "needed" in answer else told) from None
    except (SlackClientError, aiohttp.ClientError, ConnectionError, TimeoutError) as error:
        raise failures.RetryError(f"Slack could not be reached for {what}: {type(error).__name__}") from None
