"""WeCom's messages turned into ours, and ours into its."""

import json
import re
from typing import Any
from uuid import uuid4

from wengu.channels.dialects import PLAIN
from wengu.channels.failures import RetryError
from wengu.channels.values import Address, Attachment, Inbound, Message, Press, Text

Json = dict[str, Any]
_MENTION = re.compile(r"^\s*@\S+|(?<![A-Za-z0-9])@\S+\s*$")  # WeCom does not say which is the robot's


def inbound_of(body: Json, request: str) -> Inbound | None:
    event = body.get("event", {})
    if event.get("eventtype") == "disconnected_event":
        raise RetryError("Another program has connected as this robot, and WeCom allows only one.", after=60)
    sender, is_group = body["from"]["userid"], body.get("chattype") == "group"
    chat = body["chatid"] if is_group else sender
    if event.get("eventtype") == "template_card_event":
        value = event.get("template_card_event", event)["event_key"]
        return Press(body["msgid"], Address(chat, is_group=is_group), sender, value)  # it takes no reply
    if event:
        return None
    pieces = body["mixed"]["msg_item"] if body["msgtype"] == "mixed" else [body]
    text = "\n".join(
        piece[kind]["content"] for piece in pieces if (kind := piece["msgtype"]) in ("text", "voice")
    )
    return Message(
        id=body["msgid"],
        address=Address(chat, is_group=is_group, handle=request),
        sender=sender,
        text=(_MENTION.sub("", text, count=1) if is_group else text).strip(),
        attachments=tuple(_attachment(piece) for piece in pieces if piece["msgtype"] in ("image", "file")),
        is_mention=is_group,  # no other message in a group reaches the robot
    )


def _attachment(piece: Json) -> Attachment:
    media = piece[piece["msgtype"]]
    return Attachment("", json.dumps([media["url"], media["aeskey"]]))


def stream_of(stream: str, content: str, *, is_finished: bool) -> Json:
    return {"msgtype": "stream", "stream": {"id": stream, "content": content, "finish": is_finished}}


def card_of(text: Text) -> Json:
    """A card holds too little text to be the message, so it follows that and repeats its first words."""
    return {
        "card_type": "button_interaction",
        "task_id": uuid4().hex,
        "main_title": {"title": PLAIN.render(text.body[:200]).strip().partition("\n")[0][:26] or "Wengu"},
        "button_list": [{"text": button.label, "key": button.value} for button in text.buttons],
    }
