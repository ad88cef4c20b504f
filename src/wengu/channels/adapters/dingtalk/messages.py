"""DingTalk's messages turned into ours, and ours into its."""

import json
import re
from typing import Any
from urllib.parse import quote

from wengu.channels.dialects import PLAIN, CommonMark, Rows
from wengu.channels.values import Address, Attachment, Button, Inbound, Message, Press, Text

Json = dict[str, Any]
_PRESS = re.compile(r".*\[#([A-Za-z0-9:-]{1,64})\]")


def inbound_of(data: Json) -> Inbound:
    sender = data.get("senderStaffId") or data["senderId"]  # a guest has no staff ID
    is_group = data["conversationType"] == "2"
    message = {"openMsgId": data["msgId"], "openConversationId": data["conversationId"]}
    handle = dumps({"webhook": data.get("sessionWebhook"), "message": message})
    address = Address(data["conversationId"] if is_group else sender, is_group=is_group, handle=handle)
    text, attachments = _content(data)
    if pressed := _PRESS.fullmatch(text):
        return Press(data["msgId"], address, sender, pressed[1])
    name, is_mention = data.get("senderNick", ""), bool(data.get("isInAtList"))
    return Message(data["msgId"], address, sender, text, attachments, name, is_mention)


def _content(data: Json) -> tuple[str, tuple[Attachment, ...]]:
    content = data.get("content") or {}
    match data.get("msgtype"):
        case "text":
            pieces = [{"text": data.get("text", {}).get("content", "")}]
        case "richText":
            pieces = content.get("richText", [])
        case "picture" | "file":
            pieces = [content]
        case _:
            pieces = [{"text": content.get("recognition", "")}]  # a voice message comes transcribed
    files = (piece for piece in pieces if "downloadCode" in piece)
    return (
        "".join(piece.get("text", "") for piece in pieces).strip(),
        tuple(Attachment(file.get("fileName", "image"), file["downloadCode"]) for file in files),
    )


class _Markup(CommonMark):
    def render(self, markdown: str) -> str:
        rendered = super().render(markdown).replace("dtmd://", "dtmd:\u200b//")  # only a button may use it
        # Outside code, DingTalk joins two lines unless the first ends in two spaces.
        code_or_break = r"(?s)(`{3,}).*?\1|(?<!\n)\n(?!\n)"
        return re.sub(code_or_break, lambda found: found[0] if found[1] else "  \n", rendered)

    def table(self, rows: Rows) -> str:
        """Its Markdown has no tables, and a phone wraps aligned columns, so each row is a list item."""
        head, *body = ([self.text(cell) for cell in row] for row in rows)
        items = ([f"{name}: {cell}" for name, cell in zip(head, row, strict=True)] for row in body)
        return "\n".join(f"- {' · '.join(item)}" for item in items) or " · ".join(head)


MARKUP = _Markup()


def forms_of(text: Text) -> tuple[Json, str, Json]:
    """The message for a webhook, and its template and parameters for the robot API."""
    if text.is_plain:
        return {"msgtype": "text", "text": {"content": text.body}}, "sampleText", {"content": text.body}
    title = PLAIN.render(text.body[:200]).strip().partition("\n")[0][:40] or "Wengu"
    page = {"title": title, "text": MARKUP.render(text.body)}
    if not text.buttons:
        return {"msgtype": "markdown", "markdown": page}, "sampleMarkdown", page
    buttons = [{"title": button.label, "actionURL": _link(button)} for button in text.buttons]
    card = {"msgtype": "actionCard", "actionCard": {**page, "btns": buttons}}
    if len(buttons) == 1:
        only = {"singleTitle": buttons[0]["title"], "singleURL": buttons[0]["actionURL"]}
        return card, "sampleActionCard", page | only
    for number, button in enumerate(buttons, 1):
        page |= {f"actionTitle{number}": button["title"], f"actionURL{number}": button["actionURL"]}
    return card, f"sampleActionCard{len(buttons)}", page


def _link(button: Button) -> str:
    """It makes whoever presses it say this to the robot. A callback would need a template made by hand."""
    said = f"{' '.join(button.label.split())[:20]} [#{button.value}]"
    return f"dtmd://dingtalkclient/sendMessage?content={quote(said, safe='')}"


def dumps(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
