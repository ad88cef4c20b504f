"""The body of a Responses request."""

import json
import re
from collections.abc import Iterator

from wengu.core.messages import Image, JsonObject, Message, Reasoning, Text, ToolCall
from wengu.core.model import Request
from wengu.core.tool import ToolSpec
from wengu.models.options import Effort, ModelOptions
from wengu.models.portable import portable_id, portable_name, portable_schema

_MIN_OUTPUT_TOKENS = 16
_NEVER_REASONS = re.compile(r"(^|[/:])(chatgpt-|gpt-[34]|gpt-5-chat)")
_LEAST_EFFORTS = (
    (r"(^|[/:])o[134]\b", "low"),
    (r"(^|[/:])gpt-5(-mini|-nano)?(-[\d-]+)?$", "minimal"),
    (r"(^|[/:])gpt-5-pro", "high"),
    (r"(^|[/:])gpt-(5[\d.]*-codex|6-astra|6\.\d)", "low"),
)
"""The models that refuse the effort "none", or may."""


def request_body(name: str, issuer: str, request: Request, options: ModelOptions) -> JsonObject:
    items = [item for message in request.messages for item in _items(message.for_issuer(issuer))]
    body: JsonObject = {"model": name, "input": items, "stream": True, "store": False}
    if request.system:
        body["instructions"] = request.system
    if request.tools:
        body["tools"] = [_tool(spec) for spec in request.tools]
        if request.must_answer:
            body["tool_choice"] = "none"
    if request.max_tokens:
        body["max_output_tokens"] = max(request.max_tokens, _MIN_OUTPUT_TOKENS)
    if not _NEVER_REASONS.search(name):  # those models refuse the fields
        body |= _reasoning_fields(name, options.reasoning)
    return {**body, **options.extra_body}


def _reasoning_fields(name: str, wanted: Effort | None) -> JsonObject:
    """No summary is asked for: OpenAI refuses that to an organisation which it has not verified."""
    effort = _least_effort(name) if wanted == "off" else wanted
    fields: JsonObject = {} if effort == "none" else {"include": ["reasoning.encrypted_content"]}
    return fields | {"reasoning": {"effort": effort}} if effort else fields


def _least_effort(name: str) -> str:
    return next((effort for models, effort in _LEAST_EFFORTS if re.search(models, name)), "none")


def _tool(spec: ToolSpec) -> JsonObject:
    # Left unsaid, strict mode makes every optional parameter a required one.
    described = {"name": spec.name, "description": spec.description, "strict": False}
    return {"type": "function", **described, "parameters": portable_schema(spec.parameters)}


def _items(message: Message) -> Iterator[JsonObject]:
    if message.role == "assistant":
        yield from _assistant_items(message)
        return
    for result in message.results:
        yield {"type": "function_call_output", "call_id": portable_id(result.call_id), "output": result.text}
    if content := list(_user_content(message)):
        yield {"type": "message", "role": "user", "content": content}


def _user_content(message: Message) -> Iterator[JsonObject]:
    for part in message.parts:
        match part:
            case Text(text) if text:
                yield {"type": "input_text", "text": text}
            case Image(media_type, data):
                yield {
                    "type": "input_image",
                    "image_url": f"data:{media_type};base64,{data}",
                    "detail": "auto",
                }


def _assistant_items(message: Message) -> list[JsonObject]:
    items: list[JsonObject] = []
    label: JsonObject = {}
    for part in message.parts:
        match part:
            case Reasoning(state=dict(item)) if item.get("type") == "reasoning":
                items.append(item)
            case Reasoning(state={"phase": phase}):
                label = {"phase": phase}
            case Text(text) if text:
                items.append({"type": "message", "role": "assistant", "content": text, **label})
                label = {}
            case ToolCall():
                items.append(_call(part))
    while items and items[-1]["type"] == "reasoning":  # refused without the item that it led to
        items.pop()
    return items


def _call(call: ToolCall) -> JsonObject:
    """The item's own id is left out: it would refer to something that the server did not store."""
    return {
        "type": "function_call",
        "call_id": portable_id(call.id),
        "name": portable_name(call.name),
        "arguments": json.dumps(call.arguments, ensure_ascii=False),
    }
