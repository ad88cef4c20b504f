"""Feishu's messages turned into ours, and ours into its."""

import json
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from wengu.channels.dialects import CommonMark, Rows, aligned, inert
from wengu.channels.values import Address, Attachment, Inbound, Message, Press, Text

Json = dict[str, Any]

MAX_TABLES = 3


def inbound_of(envelope: Json, bot: str) -> Inbound | None:
    header, event = envelope["header"], envelope["event"]
    if header["event_type"] == "card.action.trigger":
        value = event["action"]["value"]
        address = Address(event["context"]["open_chat_id"], value["thread"], value["is_group"])
        return Press(header["event_id"], address, event["operator"]["open_id"], value["value"])
    if header["event_type"] == "im.message.receive_v1" and event["sender"]["sender_id"]["open_id"] != bot:
        return _message(event["message"], event["sender"], bot)
    return None


def _message(message: Json, sender: Json, bot: str) -> Message:
    mentions = message.get("mentions") or []
    names = {one["key"]: "" if one["id"]["open_id"] == bot else f"@{one['name']}" for one in mentions}
    lines = _lines(message["message_type"], json.loads(message["content"]))
    # Only a topic has a thread_id. Its first message names it here, since that is what can be replied to.
    thread = (message.get("root_id") or message["message_id"]) if message.get("thread_id") else ""
    files = (_attachment(message["message_id"], piece) for line in lines for piece in line)
    return Message(
        id=message["message_id"],  # a message that is sent again may have a new event_id
        address=Address(message["chat_id"], thread, is_group=message["chat_type"] != "p2p"),
        sender=sender["sender_id"]["open_id"],
        text=_named("\n".join("".join(map(_words, line)) for line in lines), names).strip(),
        attachments=tuple(filter(None, files)),
        is_mention="" in names.values(),
        is_from_bot=sender["sender_type"] != "user",
    )


def _lines(kind: str, content: Json) -> list[list[Json]]:
    """Any message, in the shape of a rich one."""
    if kind == "post":
        return [[{"text": content.get("title") or ""}], *content["content"], content.get("files") or []]
    return [[content]] if kind in ("text", "image", "file") else []


def _words(piece: Json) -> str:
    words: str = piece["user_id"] if piece.get("tag") == "at" else piece.get("text", "")
    return f"{words} ({piece['href']})" if piece.get("href", words) != words else words


def _named(text: str, names: Mapping[str, str]) -> str:
    for key in sorted(names, key=len, reverse=True):  # @_user_10 before @_user_1
        text = text.replace(key, names[key])
    return text


def _attachment(message: str, piece: Json) -> Attachment | None:
    for kind in ("file", "image"):
        if key := piece.get(f"{kind}_key"):
            source = f"{quote(message, safe='')}/resources/{quote(key, safe='')}?type={kind}"
            return Attachment(piece.get("file_name") or kind, source)
    return None


class Markup(CommonMark):
    """One for each card, since a card with too many tables is refused whole."""

    tables = 0

    def table(self, rows: Rows) -> str:
        self.tables += 1
        return super().table(rows) if self.tables <= MAX_TABLES else self.code_block(aligned(rows), "")


def card_of(to: Address, text: Text) -> Json:
    if text.is_plain:
        elements: list[Json] = [{"tag": "div", "text": {"tag": "plain_text", "content": inert(text.body)}}]
    else:
        elements = [{"tag": "markdown", "content": Markup().render(text.body)}]
    where = {"thread": to.thread, "is_group": to.is_group}  # a press tells only the chat
    for button in text.buttons:
        label = {"tag": "plain_text", "content": button.label}
        callback = {"type": "callback", "value": {"value": button.value, **where}}
        elements.append({"tag": "button", "text": label, "behaviors": [callback]})
    return {"schema": "2.0", "config": {"update_multi": True}, "body": {"elements": elements}}


def dumps(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
