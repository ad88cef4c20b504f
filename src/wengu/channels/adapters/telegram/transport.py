"""Requests to Telegram, and what its refusals mean."""

import json
import re
from typing import Any

from telegram.error import TelegramError
from telegram.request import HTTPXRequest

from wengu.channels import failures
from wengu.channels.adapters.telegram.messages import Json, as_object


class Refusal(TelegramError):
    def __init__(self, status: int, answer: Json) -> None:
        super().__init__(str(answer.get("description", "with no reason given")))
        code = answer.get("error_code")
        self.code = code if isinstance(code, int) else 400 if answer and status == 200 else status
        self.parameters = as_object(answer.get("parameters"))

    def failure(self, told: str) -> failures.ChannelError:
        words = self.message.lower()
        if self.code == 401:
            return failures.CredentialsError(f"{told}. Check the token.")
        if self.code == 501 or (400 <= self.code < 500 and self.code not in (408, 409, 429)):
            kinds = (kind for sign, kind in _REFUSALS.items() if re.search(sign, words))
            return next(kinds, failures.RefusedError)(told)
        return failures.RetryError(told, self.parameters.get("retry_after"))


_REFUSALS: dict[str, type[failures.ChannelError]] = {
    "parse entities|entities_too_long|entity url": failures.FormatError,
    "blocked by the user|initiate conversation": failures.DormantError,
    "file is too big": failures.TooLargeError,
}


class Transport(HTTPXRequest):
    """The SDK misses an error inside HTTP 200, and takes a missing method for a wrong token."""

    async def do_request(self, *args: Any, **kwargs: Any) -> tuple[int, bytes]:
        status, body = await super().do_request(*args, **kwargs)
        try:
            answer = as_object(json.loads(body))
        except ValueError:
            answer = {}
        if status != 200 or not answer.get("ok"):
            raise Refusal(status, answer)
        return status, body if "result" in answer else b'{"result": true}'
