"""Telegram's messages turned into ours, and ours into its."""

import html
import re
from typing import Any

from wengu.channels.dialects import Dialect, pinned
from wengu.channels.values import Address, Attachment, Inbound, Message, Press, Text

Json = dict[str, Any]

_NOTICES = {
    "pinned_message",
    "forum_topic_created",
    "forum_topic_edited",
    "message_auto_delete_timer_changed",
}


class _Html(Dialect):
    def text(self, raw: str) -> str:
        return html.escape(raw, quote=False)

    def bold(self, inner: str) -> str:
        return f"<b>{inner}</b>"

    def italic(self, inner: str) -> str:
        return f"<i>{inner}</i>"

    def struck(self, inner: str) -> str:
        return f"<s>{inner}</s>"

    def code(self, raw: str) -> str:
        return f"<code>{self.text(raw)}</code>"

    def code_block(self, raw: str, language: str) -> str:
        named = f' class="language-{html.escape(language)}"' if language else ""
        return pinned(f"<pre><code{named}>{self.text(raw)}</code></pre>")

    def link(self, inner: str, url: str) -> str:
        return f'<a href="{html.escape(url)}">{inner}</a>'

    def quote(self, inner: str) -> str:
        return f"<blockquote>{re.sub('</?blockquote>', '', inner)}</blockquote>"  # they cannot nest


HTML = _Html()


def as_object(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def inbound_of(update: Json, me: Json) -> Inbound | None:
    message, query = as_object(update.get("message")), as_object(update.get("callback_query"))
    if message.get("chat") and not _NOTICES & message.keys():
        return _message({"message_id": update["update_id"]} | message, me)
    if query.get("data") and as_object(query.get("message")).get("chat"):
        return Press(str(query["id"]), _address(query["message"]), str(query["from"]["id"]), query["data"])
    return None


def _message(message: Json, me: Json) -> Message:
    sender = message.get("from") or message["chat"]
    text, mentions = message.get("text") or message.get("caption") or "", 0
    if name := me.get("username"):
        text, mentions = re.subn(rf"(?ai)(?:^(/[\w-]+)@{name}\b|(?<![\w/])@{name}\b ?)", r"\1", text)
    answered = as_object(message.get("reply_to_message"))
    is_to_me = "id" in me and as_object(answered.get("from")).get("id") == me["id"]
    return Message(
        id=f"{me.get('id', '')}:{message['message_id']}",  # another bot counts from 1 again
        address=_address(message),
        sender=str(sender["id"]),
        text="/help" if text.strip() == "/start" else text.strip(),  # what the Start button sends
        attachments=_attachments(message),
        sender_name=sender.get("first_name") or "",
        # Every message in a topic "replies" to the notice of its creation.
        is_mention=bool(mentions) or (is_to_me and "forum_topic_created" not in answered),
        is_from_bot=bool(sender.get("is_bot")),
    )


def _address(message: Json) -> Address:
    """A chain of replies has a thread's id too, which Telegram refuses when it is sent back."""
    chat = message["chat"]
    thread = message.get("message_thread_id", "") if message.get("is_topic_message") else ""
    is_group = chat["type"] != "private" if "type" in chat else str(chat["id"]).startswith("-")
    return Address(str(chat["id"]), str(thread), is_group)


def _attachments(message: Json) -> tuple[Attachment, ...]:
    """A photo comes in several sizes, the largest last."""
    photo = message.get("photo")
    file, name = (photo[-1], "photo.jpg") if photo else (message.get("document"), "file")
    return (
        (Attachment(file.get("file_name") or name, file["file_id"], file.get("file_size")),) if file else ()
    )


def place_of(to: Address) -> Json:
    return {"chat_id": to.chat, "message_thread_id": to.thread or None}


def content_of(text: Text) -> Json:
    keys = [{"text": button.label, "callback_data": button.value} for button in text.buttons]
    rows = [keys] if sum(len(button.label) for button in text.buttons) <= 24 else [[key] for key in keys]
    return {
        "text": text.body if text.is_plain else HTML.render(text.body),
        "parse_mode": None if text.is_plain else "HTML",
        "reply_markup": {"inline_keyboard": rows} if keys else None,
        "link_preview_options": {"is_disabled": True},  # a preview would fetch a model's URL unasked
    }
