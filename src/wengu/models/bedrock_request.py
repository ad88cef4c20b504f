"""The fields of a Converse request. What a model accepts depends on its family, which its id tells."""

import base64
import json
import re
from collections.abc import Iterator, Sequence

from wengu.core.messages import Image, JsonObject, Message, Reasoning, Text, ToolCall, ToolResult
from wengu.core.model import Request
from wengu.core.tool import ToolSpec
from wengu.models.anthropic_thinking import output_fields
from wengu.models.options import ModelOptions
from wengu.models.portable import json_bytes, portable_id, portable_name, portable_schema

_CLAUDE = re.compile(r"anthropic\.claude")
_NOVA = re.compile(r"amazon\.nova")
_FIRST_NOVA = re.compile(r"amazon\.nova-(micro|lite|pro)-v1")  # these do not reason
_CACHING_CLAUDE = re.compile(r"anthropic\.claude-(3-5-haiku|3-7|[a-z]+-\d)")
_MESSAGES_TYPES = {"reasoningContent": "thinking", "toolResult": "tool_result"}
_CACHE_POINT = {"cachePoint": {"type": "default"}}
_FILLER = "(empty)"  # blank text is refused


def request_fields(name: str, issuer: str, request: Request, options: ModelOptions) -> JsonObject:
    messages = [message.for_issuer(issuer) for message in request.messages]
    turns = _turns(name, messages, has_tools=bool(request.tools))
    fields: JsonObject = {"modelId": name, "messages": turns}
    if request.system.strip():
        fields["system"] = [{"text": _clean(request.system)}]
    if request.tools:
        fields["toolConfig"] = {"tools": [_tool(spec) for spec in request.tools]}
    if _CLAUDE.search(name):
        fields |= _claude_output(name, options, request.max_tokens, turns)
    else:
        fields |= _other_output(name, options, request.max_tokens)
    if options.extra_body:
        own = fields.get("additionalModelRequestFields", {})
        fields["additionalModelRequestFields"] = {**own, **options.extra_body}
    _add_cache_points(name, fields)
    return fields


def _tool(spec: ToolSpec) -> JsonObject:
    described = {"name": spec.name, "description": spec.description or spec.name}
    return {"toolSpec": {**described, "inputSchema": {"json": portable_schema(spec.parameters)}}}


def _turns(name: str, messages: Sequence[Message], *, has_tools: bool) -> list[JsonObject]:
    """Turns must alternate, from the user's to the user's, so neighbours of one role are joined."""
    is_rich = bool(_CLAUDE.search(name) or _NOVA.search(name))
    turns: list[JsonObject] = []
    for message in messages:
        role = "assistant" if message.role == "assistant" else "user"
        for block in _blocks(message if has_tools else _calls_as_text(message), has_status=is_rich):
            if not is_rich and role == "user" and "toolResult" not in block and _ends_in_result(turns):
                _append(turns, "assistant", {"text": _FILLER})  # these refuse results and text in one turn
            _append(turns, role, block)
    if not turns or turns[0]["role"] != "user":
        turns.insert(0, {"role": "user", "content": [{"text": _FILLER}]})
    if turns[-1]["role"] != "user":  # it would be a prefill, which current models refuse
        _append(turns, "user", {"text": _FILLER})
    return turns


def _append(turns: list[JsonObject], role: str, block: JsonObject) -> None:
    if not turns or turns[-1]["role"] != role:
        turns.append({"role": role, "content": []})
    turns[-1]["content"].append(block)


def _ends_in_result(turns: list[JsonObject]) -> bool:
    return bool(turns) and "toolResult" in turns[-1]["content"][-1]


def _calls_as_text(message: Message) -> Message:
    """Calls and results are refused in a request that offers no tools."""
    if not (message.calls or message.results):
        return message
    calls = [f"[called {c.name} with {json_bytes(c.arguments).decode()}]" for c in message.calls]
    results = [f"[{result.name} returned]\n{result.text}" for result in message.results]
    kept = [part for part in message.parts if isinstance(part, Text | Image)]
    return Message(message.role, (*kept, *map(Text, calls + results)))


def _blocks(message: Message, *, has_status: bool) -> Iterator[JsonObject]:
    if message.role == "assistant" and not (message.text.strip() or message.calls):
        yield {"text": _FILLER}  # a turn may not be empty, nor end in reasoning
        return
    for part in message.parts:
        match part:
            case Text(text) if text.strip() or not (message.text.strip() or message.calls):
                yield {"text": _clean(text) if text.strip() else _FILLER}
            case Image(media_type, data):
                source = {"bytes": base64.b64decode(data)}
                yield {"image": {"format": media_type.removeprefix("image/"), "source": source}}
            case Reasoning(text, {"signature": signature}):
                yield {"reasoningContent": {"reasoningText": {"text": text, "signature": signature}}}
            case Reasoning(state={"redacted": data}):
                yield {"reasoningContent": {"redactedContent": base64.b64decode(data)}}
            case ToolCall(tool, arguments, call_id):
                use = {"toolUseId": portable_id(call_id), "name": portable_name(tool)}
                yield {"toolUse": {**use, "input": json.loads(json_bytes(arguments))}}
            case ToolResult():
                yield _result(part, has_status=has_status)


def _result(result: ToolResult, *, has_status: bool) -> JsonObject:
    content = [{"text": _clean(result.text) if result.text.strip() else _FILLER}]
    status = {"status": "error"} if result.is_error and has_status else {}
    return {"toolResult": {"toolUseId": portable_id(result.call_id), "content": content, **status}}


def _clean(text: str) -> str:
    """Without lone surrogates, which are refused."""
    return text.encode(errors="replace").decode()


def _claude_output(
    name: str, options: ModelOptions, limit: int | None, turns: list[JsonObject]
) -> JsonObject:
    """Bedrock passes Claude's own fields through, so its rules for thinking are those of Messages."""
    outline = [{"role": turn["role"], "content": [_outline(turn["content"][0])]} for turn in turns]
    own = output_fields(name, options, limit, outline)
    fields = {"inferenceConfig": {"maxTokens": own.pop("max_tokens")}}
    return {**fields, "additionalModelRequestFields": own} if own else fields


def _outline(block: JsonObject) -> JsonObject:
    return {"type": _MESSAGES_TYPES.get(next(iter(block)), "text")}


def _other_output(name: str, options: ModelOptions, limit: int | None) -> JsonObject:
    fields: JsonObject = {"inferenceConfig": {"maxTokens": limit}} if limit else {}
    if options.reasoning in (None, "off") or _FIRST_NOVA.search(name):
        return fields
    if _NOVA.search(name):
        config = {"type": "enabled", "maxReasoningEffort": options.reasoning}
        allowed = {} if options.reasoning == "high" else fields  # at that effort, a limit is refused
        return {**allowed, "additionalModelRequestFields": {"reasoningConfig": config}}
    return {**fields, "outputConfig": {"effort": options.reasoning}}


def _add_cache_points(name: str, fields: JsonObject) -> None:
    """The last two user turns are marked: one is where the previous request wrote, one is for the next."""
    is_claude = _CACHING_CLAUDE.search(name)
    if "system" in fields and (is_claude or _NOVA.search(name)):
        fields["system"].append(_CACHE_POINT)
    if is_claude:
        for turn in [turn for turn in fields["messages"] if turn["role"] == "user"][-2:]:
            turn["content"].append(_CACHE_POINT)
