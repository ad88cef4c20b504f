"""What Ollama sends back: a model's description, and the lines of a reply."""

import json
import re
from collections.abc import Iterator
from typing import Any, Self

from pydantic import AliasPath, BaseModel, Field, ValidationError

from wengu.core.messages import JsonObject, Message
from wengu.core.model import Reply, StreamItem, Usage
from wengu.models.failures import BadResponse
from wengu.models.markup.composer import Composer


class _Wire(BaseModel):
    @classmethod
    def read(cls, payload: JsonObject) -> Self:
        if payload.get("error"):
            raise BadResponse("reported an error", payload)
        try:
            return cls.model_validate(payload)
        except ValidationError as error:
            where = ".".join(map(str, error.errors()[0]["loc"]))
            raise BadResponse(f"sent an answer that is not in Ollama's form (at {where})") from None


class ModelCard(_Wire):
    """The answer of /api/show."""

    capabilities: list[str] | None = None
    parameters: str | None = None
    model_info: JsonObject | None = None
    think_values: list[bool | str] | None = Field(
        default=None, validation_alias=AliasPath("thinking", "values")
    )

    def may(self, capability: str) -> bool:
        """Old versions list no capabilities."""
        return self.capabilities is None or capability in self.capabilities

    @property
    def trained_window(self) -> int | None:
        info = self.model_info or {}
        length = info.get(f"{info.get('general.architecture')}.context_length")
        return length if isinstance(length, int) and length > 0 else None

    @property
    def configured_window(self) -> int | None:
        """The size in the model's Modelfile."""
        line = re.search(r"^num_ctx\s+(\d{1,9})\s*$", self.parameters or "", re.MULTILINE)
        return int(line[1]) if line else None


class _Call(_Wire):
    id: str | None = None
    name: str | None = Field(default=None, validation_alias=AliasPath("function", "name"))
    arguments: Any = Field(default=None, validation_alias=AliasPath("function", "arguments"))


class _Line(_Wire):
    content: str | None = Field(default=None, validation_alias=AliasPath("message", "content"))
    thinking: str | None = Field(default=None, validation_alias=AliasPath("message", "thinking"))
    calls: list[_Call] | None = Field(default=None, validation_alias=AliasPath("message", "tool_calls"))
    done: bool = False
    done_reason: str | None = None
    prompt_eval_count: int | None = None
    prompt_eval_cached_count: int | None = None
    eval_count: int | None = None


class OllamaReply:
    def __init__(self, model: str, issuer: str, composer: Composer) -> None:
        self._model = model
        self._issuer = issuer
        self._composer = composer
        self._last = _Line.read({})

    def add(self, payload: JsonObject | None) -> Iterator[StreamItem]:
        if payload is None or self._last.done:
            return
        line = self._last = _Line.read(payload)
        calls = self._composer.calls
        for call in line.calls or ():  # each arrives whole, and old versions give them all index 0
            calls.add(len(calls), call.id or "", call.name or "", json.dumps(call.arguments or {}))
        yield from self._composer.add(line.thinking or "", line.content or "")

    def finish(self) -> Iterator[StreamItem]:
        last = self._last
        if not last.done:
            raise BadResponse("cut off its answer before the end. Try again", kind="cut_stream")
        if last.done_reason not in (None, "", "stop", "length"):
            raise BadResponse("stopped its answer early", last.done_reason, "cut_stream")
        hit_limit = last.done_reason == "length"
        yield from self._composer.flush(hit_limit=hit_limit)
        parts = self._composer.parts(None, hit_limit=hit_limit)
        usage = Usage.reported(last.prompt_eval_count, last.eval_count, last.prompt_eval_cached_count, 0)
        yield Reply(
            Message("assistant", parts, self._model, self._issuer), "length" if hit_limit else "end", usage
        )
