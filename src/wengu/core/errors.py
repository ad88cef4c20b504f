"""Faults that are expected in normal use. Each message names the cause and, where there is one, the fix."""

from typing import Literal

FailureKind = Literal[
    "auth",
    "billing",
    "rate_limit",
    "overload",
    "server",
    "timeout",
    "connection",
    "tls",
    "context_overflow",
    "payload_too_large",
    "unknown_model",
    "content_policy",
    "bad_format",
    "bad_signature",
    "cut_stream",
    "setup",
]


class WenguError(Exception):
    """Front ends show the message with no traceback, and one made by `Phrase.both` in the user's language."""


class UsageError(WenguError):
    """A bad argument, setting or file that the user can correct."""


class NotFoundError(UsageError):
    """Nothing has that name or id. What belongs to another user is not found either."""


class StorageError(WenguError):
    """The home or its database cannot be read or written."""


class ModelError(WenguError):
    """A model could not be reached, loaded or understood."""

    def __init__(
        self,
        message: str,
        kind: FailureKind = "setup",
        *,
        retry_after: float | None = None,
        window: int | None = None,
    ) -> None:
        super().__init__(message)
        self.kind: FailureKind = kind
        self.retry_after = retry_after
        """Seconds that the server asked us to wait."""
        self.window = window
        """The context window, when an overflow's message states it."""


class ToolError(WenguError):
    """A call was invalid or failed. The message goes back to the model."""


def needs_extra(what: str, extra: str) -> str:
    """In a clone, the `pip` on PATH is not that of the environment which `scripts/start` made."""
    return (
        f"{what} needs the extra `{extra}`. In a clone, run `scripts/setup {extra}`. "
        f"Where pip installed Wengu, run: pip install 'wengu[{extra}]'"
    )
