"""Slack's messages turned into ours, and ours into its."""

import html
import re
from typing import Any

from wengu.channels.dialects import Dialect, pinned
from wengu.channels.values import Address, Attachment, Inbound, Message, Press, Text

Json = dict[str, Any]

_WRITTEN = (None, "file_share", "thread_broadcast", "me_message", "bot_message")
"""The other subtypes are notices, as of an edit or a new member."""
_SUMMARY_BYTES = 3900
"""An edit fails if `text` is over 4,000 bytes, even where blocks are shown in its place."""
_TAG = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")
_BARE_URL = re.compile(r"(https?://[\w#$%&+,./:;=?@~-]*[\w/=#-])", re.ASCII)


class _Mrkdwn(Dialect):
    def text(self, raw: str) -> str:
        """Slack is told to find nothing by itself, since it would find mentions. So links are found here."""
        parts = map(_escaped, _BARE_URL.split(raw))
        return "".join(f"<{part}>" if index % 2 else part for index, part in enumerate(parts))

    def bold(self, inner: str) -> str:
        return _emphasised("*", inner)

    def italic(self, inner: str) -> str:
        return _emphasised("_", inner)

    def struck(self, inner: str) -> str:
        return _emphasised("~", inner)

    def code(self, raw: str) -> str:
        return f"`{_escaped(raw)}`"

    def code_block(self, raw: str, language: str) -> str:
        return pinned("```\n" + _escaped(raw).replace("```", "`\u200b`\u200b`") + "\n```")

    def link(self, inner: str, url: str) -> str:
        return f"<{_escaped(url)}|{re.sub('[<>]', '', inner)}>"

    def heading(self, inner: str, level: int) -> str:
        return inner if "*" in inner else self.bold(inner)


MRKDWN = _Mrkdwn()


def _escaped(raw: str) -> str:
    return html.escape(raw, quote=False)


def _emphasised(mark: str, inner: str) -> str:
    """A mark counts only at the edge of a word, and Chinese has no spaces to make one."""
    edge = "" if inner.isascii() else "\u200b"
    return f"{edge}{mark}{inner}{mark}{edge}"


def inbound_of(payload: Json, me: str) -> Inbound | None:
    if payload.get("type") == "block_actions" and "message" in payload:
        return _press(payload)
    event = payload.get("event") or {}
    is_written = event.get("type") in ("message", "app_mention") and event.get("subtype") in _WRITTEN
    return _message(event, me) if is_written and event.get("user") != me else None


def _message(event: Json, me: str) -> Message:
    """A mention may come as both kinds of event, which must read as one message."""
    is_group = event.get("channel_type") != "im"
    thread = event.get("thread_ts") or (event["ts"] if is_group else "")
    text, mentions = re.subn(rf"<@{me}(\|[^>]*)?> ?", "", event.get("text") or "")
    return Message(
        id=event["ts"],
        address=Address(event["channel"], thread, is_group, handle=event["ts"]),
        sender=event.get("user") or event.get("bot_id", ""),
        text=html.unescape(_TAG.sub(_as_typed, text)).strip(),
        attachments=tuple(
            Attachment(file.get("name") or "file", file.get("url_private", ""), file.get("size"))
            for file in event.get("files", ())
            if file.get("subtype") not in ("slack_audio", "slack_video")
        ),
        is_mention=bool(mentions) or event.get("parent_user_id") == me,
        is_from_bot=bool(event.get("bot_id")),
    )


def _as_typed(tag: re.Match[str]) -> str:
    target, label = tag.groups("")
    if target[0] in "@#!":
        return target[0].replace("!", "@") + (label.lstrip("@") or target[1:])
    if label and re.sub(r"^\w+:(//)?", "", target) == label:  # Slack made the link, as it does of notes.md
        return label
    return target if label in ("", target) else f"[{label}]({target})"


def _press(payload: Json) -> Press:
    channel, action = payload["channel"], payload["actions"][0]
    is_group = channel.get("name") != "directmessage"
    address = Address(channel["id"], payload["message"].get("thread_ts", ""), is_group)
    return Press(action["action_ts"], address, payload["user"]["id"], action.get("value", ""))


def content_of(text: Text) -> Json:
    body = _escaped(text.body) if text.is_plain else MRKDWN.render(text.body)
    form = {"type": "plain_text", "emoji": False} if text.is_plain else {"type": "mrkdwn", "verbatim": True}
    blocks: list[Json] = [{"type": "section", "text": form | {"text": body}, "expand": True}]
    if buttons := [
        {"type": "button", "text": {"type": "plain_text", "text": each.label[:75]}, "value": each.value}
        for each in text.buttons
    ]:
        blocks.append({"type": "actions", "elements": buttons})
    summary = body.encode(errors="replace")[:_SUMMARY_BYTES].decode(errors="ignore")
    return {"blocks": blocks, "text": summary, "parse": "none"}
