"""Conversations for protocol tests, and ways to run them."""

import asyncio

import pytest

from wengu.core.errors import ModelError
from wengu.core.messages import Image, Message, Reasoning, Text, ToolCall, ToolResult
from wengu.core.model import Request
from wengu.core.tool import ToolSpec

READ = ToolSpec("read", "Read a file.", {"type": "object", "properties": {"path": {"type": "string"}}})
_LISTS = {
    "ids": {"type": "array"},
    "type": {"anyOf": [{"type": ["array", "null"]}], "default": {"type": "array"}},
}
LOOSE = ToolSpec("find", "Find rows.", {"properties": _LISTS, "anyOf": [{"required": ["ids"]}]})
"""A sound schema, of a kind that MCP servers send and strict services refuse."""
NARROWED = {
    "type": "object",
    "properties": {
        "ids": {"type": "array", "items": {}},
        "type": {"anyOf": [{"type": ["array", "null"], "items": {}}], "default": {"type": "array"}},
    },
}
HELLO = Message("user", (Text("hello"),))
_FOREIGN_ID = "functions.read:0|" + "x" * 80

AWKWARD = (
    Message("assistant", (Text("A greeting written by code."),)),
    Message("user", (Text(""),)),
    Message("user", (Text("看图 \udcff"), Image("image/png", "aGk="))),
    Message(
        "assistant",
        (
            Reasoning("secret", {"type": "reasoning", "signature": "theirs", "encrypted_content": "theirs"}),
            Text(" "),
            ToolCall("made.up tool", {"path": "\udcff"}, _FOREIGN_ID, state={"signature": "theirs"}),
        ),
        "other",
        "other at elsewhere",
    ),
    Message("tool", (ToolResult(_FOREIGN_ID, "made.up tool", "", is_error=True),)),
    Message("user", (Text("Try the other file."),)),
    Message("assistant", ()),
    HELLO,
)


def request(*messages, tools=(READ,), **fields):
    return Request("Be brief.", messages or (HELLO,), tools, **fields)


def results_for(message):
    return Message("tool", tuple(ToolResult(call.id, call.name, "done") for call in message.calls))


def streamed(model, asked=None):
    async def collect():
        return [item async for item in model.stream(asked or request())]

    return asyncio.run(collect())


def reply_to(model, asked=None):
    return streamed(model, asked)[-1]


def failure_of(model):
    with pytest.raises(ModelError) as caught:
        streamed(model)
    return caught.value


def cancel_after_first_delta(model):
    async def run():
        stream = model.stream(request())
        await anext(stream)
        waiting = asyncio.ensure_future(anext(stream))
        await asyncio.sleep(0.02)
        waiting.cancel()
        await asyncio.wait([waiting])

    asyncio.run(run())
