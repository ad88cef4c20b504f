"""DingTalk, in Stream mode. A reply goes to its message's webhook, or once that expires to the robot API."""

import asyncio
import json
from contextlib import suppress
from pathlib import PurePath

from dingtalk_stream import ChatbotMessage

from wengu.channels.adapter import Abilities, Adapter, Inbox
from wengu.channels.adapters.dingtalk.client import Client, ExpiredError, Handler
from wengu.channels.adapters.dingtalk.messages import MARKUP, Json, dumps, forms_of
from wengu.channels.downloads import download
from wengu.channels.failures import ChannelError, RefusedError, RetryError
from wengu.channels.values import Address, Attachment, File, Text
from wengu.home.sections.channels import DingTalkSettings

_AT_WORK = {"emotionId": "2659900", "emotionName": "🤔", "text": "🤔", "backgroundId": "im_bg_1"}


class DingTalk(Adapter):
    # The robot API takes 15,000 bytes, and the title and buttons need some of that.
    abilities = Abilities(max_text=12_000, max_buttons=5, max_file_bytes=20_000_000)

    def __init__(self, settings: DingTalkSettings) -> None:
        self._settings = settings
        self._client = Client(settings)
        self._marked: set[str] = set()
        """The handles of messages that wear the reaction."""
        self._marking = asyncio.Lock()

    async def run(self, inbox: Inbox) -> None:
        self._client.register_callback_handler(ChatbotMessage.TOPIC, Handler(inbox))
        await self._client.listen(inbox)

    def size(self, markdown: str) -> int:
        rendered = MARKUP.render(markdown)
        # Markdown is also limited to 5,000 characters, so each counts as at least three bytes.
        return max(len(dumps(rendered).encode()), 3 * len(rendered))

    async def send(self, to: Address, text: Text) -> str:
        by_webhook, template, parameters = forms_of(text)
        if not await self._reply(to, by_webhook):
            await self._push(to, template, parameters)
        if to.handle in self._marked:
            self._marked.remove(to.handle)
            with suppress(ChannelError):  # a reaction that stays is no reason to send the reply again
                await self._react("recall", to)
        return ""

    async def upload(self, to: Address, file: File) -> None:
        suffix = PurePath(file.name).suffix[1:].lower()
        is_image = file.is_image and suffix != "webp"
        media = await self._client.upload_to_dingtalk(file.data, "image" if is_image else "file", file.name)
        if is_image:
            await self._push(to, "sampleImageMsg", {"photoURL": media})
        else:
            await self._push(to, "sampleFile", {"mediaId": media, "fileName": file.name, "fileType": suffix})

    async def fetch(self, attachment: Attachment, limit: int) -> File:
        found = await self._client.call("messageFiles/download", {"downloadCode": attachment.source})
        return await download(found["downloadUrl"], limit, self._settings.timeout)

    async def typing(self, to: Address) -> None:
        """DingTalk shows no typing, so the message wears a reaction until it is answered."""
        if to.handle and to.handle not in self._marked:
            self._marked.add(to.handle)
            await self._react("reply", to)

    async def _react(self, verb: str, to: Address) -> None:
        mark = {"emotionType": 2, "emotionName": _AT_WORK["emotionName"], "textEmotion": _AT_WORK}
        async with self._marking:  # or a quick reply could take it off before it is on
            await self._client.call(f"emotion/{verb}", json.loads(to.handle)["message"] | mark)

    async def _reply(self, to: Address, body: Json) -> bool:
        if to.handle and (webhook := json.loads(to.handle)["webhook"]):
            with suppress(ExpiredError):
                await self._client.post(webhook, json=body)
                return True
        return False

    async def _push(self, to: Address, template: str, parameters: Json) -> None:
        body = {"msgKey": template, "msgParam": dumps(parameters)}
        if to.is_group:
            await self._client.call("groupMessages/send", {**body, "openConversationId": to.chat})
            return
        answer = await self._client.call("oToMessages/batchSend", {**body, "userIds": [to.chat]})
        if answer.get("flowControlledStaffIdList"):
            raise RetryError("DingTalk is limiting messages to this user.")
        if answer.get("invalidStaffIdList"):
            raise RefusedError("DingTalk does not know this user in the app's organisation.")
