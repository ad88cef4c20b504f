"""A request in Chat Completions form, for a server with the given quirks."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from wengu.core.frozen import frozen
from wengu.core.messages import Image, JsonObject, Message, Reasoning, Text, ToolCall
from wengu.core.model import Request
from wengu.core.tool import ToolSpec
from wengu.models.continuations import Continuations
from wengu.models.options import ModelOptions
from wengu.models.portable import Settled, portable_name, portable_schema

UNSEEN_IMAGE = "(an image, which this model cannot see)"
_FILLER = "(none)"  # for where a server demands text and there was none
_UNSIGNED = {"extra_content": {"google": {"thought_signature": "skip_thought_signature_validator"}}}


@dataclass(slots=True)
class _History:
    encoder: "RequestEncoder"
    items: list[JsonObject] = field(default_factory=list)
    ids: dict[str, str] = field(default_factory=dict)
    """As the latest calls were sent."""


_histories = Continuations[_History]()


@frozen
class RequestEncoder:
    model: str
    issuer: str
    options: ModelOptions
    quirks: frozenset[str]

    def body(self, request: Request) -> JsonObject:
        body: JsonObject = {"model": self.model, "messages": self._messages(request), "stream": True}
        if "no_stream_options" not in self.quirks:
            body["stream_options"] = {"include_usage": True}
        if request.tools:
            body["tools"] = [encode_tool(self._offered(spec)) for spec in request.tools]
            if request.must_answer and "no_tool_choice" not in self.quirks:
                body["tool_choice"] = "none"
        if request.max_tokens:
            name = "max_completion_tokens" if "max_completion_tokens" in self.quirks else "max_tokens"
            body[name] = request.max_tokens
        if (effort := self.options.reasoning) and "no_reasoning_effort" not in self.quirks:
            body["reasoning_effort"] = "none" if effort == "off" else effort
        return {**body, **self.options.extra_body}

    def _offered(self, spec: ToolSpec) -> ToolSpec:
        is_narrow = "narrow_schemas" in self.quirks
        return replace(spec, parameters=portable_schema(spec.parameters)) if is_narrow else spec

    def _messages(self, request: Request) -> list[JsonObject]:
        items = self._history(request.messages)
        if "alternate_roles" in self.quirks:
            items = list(_alternating(items))
        if "echo_reasoning" in self.quirks and "no_reasoning_replay" not in self.quirks:
            filler = {"reasoning_content": _FILLER}
            items = [filler | item if item["role"] == "assistant" else item for item in items]
        return [{"role": "system", "content": request.system}, *items] if request.system else items

    def _history(self, messages: Sequence[Message]) -> list[JsonObject]:
        """Each step sends all the steps before it again, and encodes only what is new."""
        history, new = _histories.take(messages)
        if history is None or history.encoder != self:
            history, new = _History(self), messages
        for message in new:
            if message.role == "assistant":
                history.ids = {call.id: self._id(call.id, message) for call in message.calls}
            history.items += map(Settled, self._items(message.for_issuer(self.issuer), history.ids))
        items = history.items.copy()
        _histories.keep(messages, history)
        return items

    def _items(self, message: Message, ids: dict[str, str]) -> Iterator[JsonObject]:
        if message.role == "assistant":
            yield self._assistant(message, ids)
        elif message.role == "user":
            yield {"role": "user", "content": self._content(message)}
        for result in message.results:
            call_id = ids.get(result.call_id, result.call_id)
            yield {"role": "tool", "tool_call_id": call_id, "content": result.text or _FILLER}

    def _content(self, message: Message) -> str | list[JsonObject]:
        if not any(isinstance(part, Image) for part in message.parts):
            return message.text or _FILLER
        parts: list[JsonObject] = []
        for part in message.parts:
            if isinstance(part, Image) and self.options.sees_images:
                url = f"data:{part.media_type};base64,{part.data}"
                parts.append({"type": "image_url", "image_url": {"url": url}})
            elif text := part.text if isinstance(part, Text) else UNSEEN_IMAGE:
                parts.append({"type": "text", "text": text})
        return parts if self.options.sees_images else "\n".join(part["text"] for part in parts)

    def _assistant(self, message: Message, ids: dict[str, str]) -> JsonObject:
        item: JsonObject = {"role": "assistant", "content": message.text or _FILLER}
        if calls := [_encode_call(call, ids[call.id]) for call in message.calls]:
            if "sign_calls" in self.quirks:
                calls[0] = _UNSIGNED | calls[0]
            item |= {"content": message.text or None, "tool_calls": calls}
        for part in message.parts:
            if isinstance(part, Reasoning) and "no_reasoning_replay" not in self.quirks:
                item |= self._reasoning(part)
        return item

    def _reasoning(self, reasoning: Reasoning) -> JsonObject:
        """Reasoning goes back in the field that it came in."""
        fields = dict(reasoning.state or {})
        name = fields.pop("field", None)
        if "echo_reasoning" in self.quirks:
            name = "reasoning_content"
        elif "reasoning_details" in fields:
            return fields
        return fields | {name: reasoning.text} if name and reasoning.text else fields

    def _id(self, call_id: str, message: Message) -> str:
        """A digest stands in for an id that the server might refuse, so it is the same in every request."""
        digest = hashlib.sha256(call_id.encode(errors="replace")).hexdigest()
        if "short_call_ids" in self.quirks:
            return call_id if re.fullmatch(r"[A-Za-z0-9]{9}", call_id) else digest[:9]
        if message.issuer == self.issuer or re.fullmatch(r"[A-Za-z0-9_-]{1,40}", call_id):
            return call_id
        return f"call_{digest[:24]}"


def encode_tool(spec: ToolSpec) -> JsonObject:
    function = {"name": spec.name, "description": spec.description, "parameters": spec.parameters}
    return {"type": "function", "function": function}


def _encode_call(call: ToolCall, call_id: str) -> JsonObject:
    function = {"name": portable_name(call.name), "arguments": json.dumps(call.arguments, ensure_ascii=False)}
    return {"id": call_id, "type": "function", "function": function, **(call.state or {})}


def _alternating(items: list[JsonObject]) -> Iterator[JsonObject]:
    """Fill in the missing turns. Merging neighbours would change messages that were already sent."""
    previous = "assistant"
    for item in items:
        if item["role"] == "user" and previous != "assistant":
            yield {"role": "assistant", "content": _FILLER}
        elif item["role"] == previous == "assistant":
            yield {"role": "user", "content": _FILLER}
        previous = item["role"]
        yield item
