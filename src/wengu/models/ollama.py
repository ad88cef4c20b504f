"""Ollama's own API. Its compatible route ignores the context size, and silently drops what does not fit."""

import re
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing
from dataclasses import replace

from wengu.core.errors import ModelError
from wengu.core.messages import Image, JsonObject, Message
from wengu.core.model import Request, StreamItem
from wengu.models import http
from wengu.models.chat_request import UNSEEN_IMAGE, encode_tool
from wengu.models.endpoint import Endpoint, parse_url
from wengu.models.failures import BadResponse, response_failure
from wengu.models.markup.composer import Composer, may_omit_think_tag
from wengu.models.ollama_reply import ModelCard, OllamaReply
from wengu.models.options import Effort, ModelOptions, issuer_of

DEFAULT_WINDOW = 16_384  # Ollama reserves memory for the whole window when it loads the model
_DEFAULT_PORT = 11434
_ROUTE = re.compile(r"/(?:v1(?:/chat/completions)?|api(?:/chat)?)/*$")


class OllamaModel:
    def __init__(
        self, name: str, api_base: str, api_key: str | None = None, *, options: ModelOptions = ModelOptions()
    ) -> None:
        self._endpoint = Endpoint.parse(_root_of(api_base), "/api/chat", api_key)
        self._headers = {"Authorization": f"Bearer {self._endpoint.key}"} if self._endpoint.key else {}
        self._options = options
        self._issuer = issuer_of(name, self._endpoint)
        self._omits_think_tag = may_omit_think_tag(name)
        self._card: ModelCard | None = None
        self.profile = options.profile(name, self._endpoint)
        if name.endswith((":cloud", "-cloud")):  # a local Ollama passes these on to its maker's servers
            self.profile = replace(self.profile, is_local=False)

    async def find_window(self) -> int | None:
        """The size that every request sets."""
        try:
            return self._window(await self._look_up())
        except ModelError:  # the next request meets the same fault, and reports it
            return None

    async def stream(self, request: Request) -> AsyncGenerator[StreamItem]:
        body = self._body(request, await self._look_up())
        composer = Composer(request, omits_think_tag=self._omits_think_tag)
        reply = OllamaReply(self.profile.name, self._issuer, composer)
        try:
            async with aclosing(self._post(self._endpoint, body)) as payloads:
                async for payload in payloads:
                    for item in reply.add(payload):
                        yield item
            ending = list(reply.finish())
        except BadResponse as error:
            raise response_failure(self._endpoint, error) from None
        self._omits_think_tag |= composer.lacked_think_tag
        for item in ending:
            yield item

    def _post(self, endpoint: Endpoint, body: JsonObject) -> AsyncGenerator[JsonObject | None]:
        timeout = self._options.first_byte_timeout
        return http.post(endpoint, self.profile.name, self._headers, body, first_byte_timeout=timeout)

    async def _look_up(self) -> ModelCard:
        if self._card is None:
            show = self._post(replace(self._endpoint, route="/api/show"), {"model": self.profile.name})
            try:
                payloads = [payload async for payload in show]
                self._card = ModelCard.read(next(filter(None, payloads), {}))
            except BadResponse as error:
                raise response_failure(self._endpoint, error) from None
            except ModelError as error:
                if error.kind == "unknown_model":
                    advice = f"To fetch it, run: ollama pull {self.profile.name}"
                    raise ModelError(f"{error} {advice}", error.kind) from None
                if error.kind != "setup":
                    raise
                self._card = ModelCard()  # a gateway that passes on only /api/chat
        return self._card

    def _window(self, card: ModelCard) -> int:
        """Ollama lowers a larger size to the model's own, without saying so."""
        extra = self._options.extra_body.get("options", {}).get("num_ctx")
        wanted: int = extra or self._options.context_window or card.configured_window or DEFAULT_WINDOW
        return min(wanted, card.trained_window or wanted)

    def _body(self, request: Request, card: ModelCard) -> JsonObject:
        sees_images = self._options.sees_images and card.may("vision")
        messages = [{"role": "system", "content": request.system}] if request.system else []
        for message in request.messages:
            messages += _encode(message.for_issuer(self._issuer), sees_images)
        body: JsonObject = {"model": self.profile.name, "messages": messages, "stream": True}
        body |= {"truncate": False, "shift": False}  # an overflow must be an error, not a forgotten start
        if request.tools and not request.must_answer:  # there is no other way to forbid calls
            body["tools"] = [encode_tool(spec) for spec in request.tools]
        if (effort := self._options.reasoning) and card.may("thinking"):
            body["think"] = _think(effort, card.think_values or _usual_think_values(self.profile.name))
        extra = self._options.extra_body
        limit = {"num_predict": request.max_tokens} if request.max_tokens else {}
        options = {**limit, **extra.get("options", {}), "num_ctx": self._window(card)}
        return {**body, **extra, "options": options}


def _think(effort: Effort, offered: list[bool | str]) -> bool | str:
    """A level that the model lacks is ignored without a word, and some models cannot stop thinking."""
    if effort == "off":
        return "low" if False not in offered and "low" in offered else False
    return effort if effort in offered else True


def _usual_think_values(name: str) -> list[bool | str]:
    """Old versions do not list them."""
    return ["low", "medium", "high"] if "gpt-oss" in name else [False, True]


def _root_of(api_base: str) -> str:
    """As in OLLAMA_HOST, a bare host on a private network means Ollama's own port."""
    url = parse_url(api_base)
    if url.scheme == "http" and not re.search(r"://|:\d+(?:/|$)", api_base.strip()):
        url = url.copy_with(port=_DEFAULT_PORT)
    return str(url.copy_with(path=_ROUTE.sub("", url.path)))


def _encode(message: Message, sees_images: bool) -> Iterator[JsonObject]:
    if message.role == "tool":
        for result in message.results:
            names = {"tool_name": result.name, "tool_call_id": result.call_id}
            yield {"role": "tool", "content": result.text, **names}
        return
    item: JsonObject = {"role": message.role, "content": message.text}
    if images := [part.data for part in message.parts if isinstance(part, Image)]:
        item |= {"images": images} if sees_images else {"content": f"{message.text}\n{UNSEEN_IMAGE}"}
    if message.reasoning:
        item["thinking"] = message.reasoning
    if message.calls:
        item["tool_calls"] = [
            {"id": call.id, "function": {"index": index, "name": call.name, "arguments": call.arguments}}
            for index, call in enumerate(message.calls)
        ]
    yield item
