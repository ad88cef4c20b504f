"""A request in the form of Anthropic's Messages protocol."""

import hashlib
import json

from wengu.core.messages import Image, JsonObject, Message, Part, Reasoning, Text, ToolCall, ToolResult
from wengu.core.model import Request
from wengu.core.tool import ToolSpec
from wengu.models.anthropic_thinking import THINKING_BLOCKS, binds_thinking, output_fields
from wengu.models.options import ModelOptions
from wengu.models.portable import portable_id, portable_name, portable_schema

_BLANK = "(empty)"
_IMAGE_TYPES = ("image/jpeg", "image/png", "image/gif", "image/webp")


def encode_request(request: Request, name: str, issuer: str, options: ModelOptions) -> tuple[JsonObject, str]:
    """The body, and a fingerprint of the prompt, which the reply's thinking blocks will be bound to."""
    system = [_text(request.system)] if request.system.strip() else []
    tools = [_encode_tool(spec) for spec in request.tools]
    history = _History([system, tools], binds_thinking(name))
    for message in request.messages:
        history.add(message.for_issuer(issuer))
    history.end_with_user()
    turns = history.turns
    body = {"model": name, "messages": turns, **output_fields(name, options, request.max_tokens, turns)}
    if system:
        body["system"] = system
    if tools:
        body["tools"] = tools
        if request.must_answer:
            body["tool_choice"] = {"type": "none"}
    _mark_breakpoints(tools, system, turns)
    return body | dict(options.extra_body), history.fingerprint


class _History:
    """Turns that alternate, begin with the user's, and hold nothing blank."""

    def __init__(self, preamble: object, binds_thinking: bool) -> None:
        self.turns: list[JsonObject] = []
        self._hash = hashlib.sha256(json.dumps(preamble).encode())
        self._binds_thinking = binds_thinking

    @property
    def fingerprint(self) -> str:
        return self._hash.hexdigest()[:16]

    def add(self, message: Message) -> None:
        if message.role != "assistant":
            self._append("user", self._blocks(message) or [_text(_BLANK)])
            return
        self.end_with_user()
        blocks = self._blocks(message)
        while blocks and blocks[-1]["type"] in THINKING_BLOCKS:  # a turn may not end in thought
            blocks.pop()
        if blocks:
            self._append("assistant", blocks)

    def end_with_user(self) -> None:
        """A final assistant turn would be a prefill, which current models refuse."""
        if not self.turns or self.turns[-1]["role"] != "user":
            self._append("user", [_text(_BLANK)])

    def _append(self, role: str, blocks: list[JsonObject]) -> None:
        self._hash.update(json.dumps([role, blocks]).encode())
        if not self.turns or self.turns[-1]["role"] != role:
            self.turns.append({"role": role, "content": []})
        content = self.turns[-1]["content"]
        content.extend(blocks)
        content.sort(key=lambda block: block["type"] != "tool_result")  # results must come first

    def _blocks(self, message: Message) -> list[JsonObject]:
        return [block for part in message.parts if (block := self._block(part))]

    def _block(self, part: Part) -> JsonObject | None:
        match part:
            case Text():
                return _text(part.text) if part.text.strip() else None
            case Image() if part.media_type in _IMAGE_TYPES:
                source = {"type": "base64", "media_type": part.media_type, "data": part.data}
                return {"type": "image", "source": source}
            case Image():
                return _text(f"[An image ({part.media_type}) that this model cannot read was left out.]")
            case Reasoning():
                return self._thought(part)
            case ToolCall():
                name = portable_name(part.name)
                return {"type": "tool_use", "id": portable_id(part.id), "name": name, "input": part.arguments}
            case ToolResult():
                return _encode_result(part)

    def _thought(self, part: Reasoning) -> JsonObject | None:
        state = part.state
        if not state or (self._binds_thinking and state.get("prompt") != self.fingerprint):
            return None
        if "data" in state:
            return {"type": "redacted_thinking", "data": state["data"]}
        return {"type": "thinking", "thinking": part.text, "signature": state.get("signature", "")}


def _text(text: str) -> JsonObject:
    return {"type": "text", "text": text}


def _encode_result(result: ToolResult) -> JsonObject:
    content = result.text if result.text.strip() else _BLANK
    block: JsonObject = {
        "type": "tool_result",
        "tool_use_id": portable_id(result.call_id),
        "content": content,
    }
    return block | {"is_error": True} if result.is_error else block


def _encode_tool(spec: ToolSpec) -> JsonObject:
    schema = portable_schema(spec.parameters)
    return {"name": spec.name, "description": spec.description, "input_schema": schema}


def _mark_breakpoints(tools: list[JsonObject], system: list[JsonObject], turns: list[JsonObject]) -> None:
    """All four that are allowed.

    The server looks only 20 blocks back from a mark, which one round of parallel calls can exceed, so the
    end of the previous request is marked as well as the end of this one.
    """
    user_turns = [turn["content"] for turn in turns if turn["role"] == "user"]
    for blocks in filter(None, [tools, system, *user_turns[-2:]]):
        blocks[-1]["cache_control"] = {"type": "ephemeral"}
