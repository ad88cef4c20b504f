"""OpenAI's Chat Completions protocol, as compatible servers really speak it."""

from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing
from typing import Any

from wengu.core.errors import ModelError
from wengu.core.messages import JsonObject
from wengu.core.model import Model, Request, StreamItem
from wengu.models import http
from wengu.models.chat_quirks import cures_for, points_to_responses
from wengu.models.chat_reply import ReplyAssembler
from wengu.models.chat_request import RequestEncoder
from wengu.models.endpoint import Endpoint
from wengu.models.failures import BadResponse, response_failure
from wengu.models.markup.composer import Composer, may_omit_think_tag
from wengu.models.options import ModelOptions, issuer_of


class ChatCompletionsModel:
    """A request that is refused for a known quirk is sent again, corrected. What works is remembered."""

    def __init__(
        self, name: str, api_base: str, api_key: str | None = None, *, options: ModelOptions = ModelOptions()
    ) -> None:
        self._endpoint = Endpoint.parse(api_base, "/chat/completions", api_key)
        self._options = options
        self._issuer = issuer_of(name, self._endpoint)
        self._quirks = options.quirks
        self._omits_think_tag = may_omit_think_tag(name)
        self._responses: Model | None = None
        self.profile = options.profile(name, self._endpoint)

    def body(self, request: Request) -> JsonObject:
        return self._body(request, self._quirks)

    def stream(
        self, request: Request, *, extra_body: Mapping[str, Any] | None = None
    ) -> AsyncGenerator[StreamItem]:
        """`extra_body` adds fields to this one request."""
        return self._responses.stream(request) if self._responses else self._corrected(request, extra_body)

    async def _corrected(
        self, request: Request, extra_body: Mapping[str, Any] | None
    ) -> AsyncGenerator[StreamItem]:
        quirks, has_begun = self._quirks, False
        while True:
            body = {**self._body(request, quirks), **(extra_body or {})}
            try:
                async with aclosing(self._send(request, body)) as items:
                    async for item in items:
                        self._quirks, has_begun = quirks, True
                        yield item
                return
            except ModelError as error:
                if not has_begun and (cure := self._cure(request, quirks, error)):
                    quirks |= {cure}
                    continue
                if has_begun or not points_to_responses(error):
                    raise
                async with aclosing(self._by_responses(request, error)) as items:
                    async for item in items:
                        yield item
                return

    async def _by_responses(self, request: Request, refusal: ModelError) -> AsyncGenerator[StreamItem]:
        """OpenAI's newer models take tools only there. A gateway may pass that on, yet lack the route."""
        from wengu.models.responses import ResponsesModel

        endpoint = self._endpoint
        model = ResponsesModel(self.profile.name, str(endpoint.base), endpoint.key, options=self._options)
        try:
            async with aclosing(model.stream(request)) as items:
                async for item in items:
                    self._responses = model
                    yield item
        except ModelError as error:
            if error.kind == "setup":
                raise refusal from None
            raise

    def _body(self, request: Request, quirks: frozenset[str]) -> JsonObject:
        return RequestEncoder(self.profile.name, self._issuer, self._options, quirks).body(request)

    def _cure(self, request: Request, quirks: frozenset[str], error: ModelError) -> str | None:
        """Only a quirk that changes the request counts, so none is tried twice."""
        for cure in cures_for(error):
            if self._body(request, quirks | {cure}) != self._body(request, quirks):
                return cure
        return None

    async def _send(self, request: Request, body: JsonObject) -> AsyncGenerator[StreamItem]:
        name, endpoint = self.profile.name, self._endpoint
        headers = {"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}
        composer = Composer(request, omits_think_tag=self._omits_think_tag)
        assembler = ReplyAssembler(name, self._issuer, composer)
        response = http.post(
            endpoint, name, headers, body, first_byte_timeout=self._options.first_byte_timeout
        )
        try:
            async with aclosing(response) as payloads:
                async for payload in payloads:
                    for item in assembler.add(payload):
                        yield item
            ending = list(assembler.finish())
        except BadResponse as error:
            raise response_failure(endpoint, error) from None
        self._omits_think_tag |= composer.lacked_think_tag
        for item in ending:
            yield item
