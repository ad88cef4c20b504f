"""What a Chat Completions server's refusal says about the request that it would accept."""

import re
from collections.abc import Iterator

from wengu.core.errors import ModelError
from wengu.core.patterns import Pattern

_REASONING = r"(?:reasoning_content|reasoning_details|['\"`.]reasoning['\"`])"
_UNWANTED = (
    r"(?:unsupported|not (?:support|permit|allow)|unknown|unrecogni[sz]ed|unexpected|extra.(?:in|for))"
)
_CURES = (
    ("narrow_schemas", r"invalid schema for function|input_schema does not support"),
    ("no_reasoning_replay", rf"^(?=.*{_UNWANTED}).*{_REASONING}"),
    ("echo_reasoning", r"reasoning_content"),
    ("no_reasoning_replay", _REASONING),
    ("no_stream_options", r"stream_options|include_usage"),
    ("max_completion_tokens", rf"max_completion_tokens|^(?=.*{_UNWANTED}).*max_tokens"),
    ("no_reasoning_effort", r"reasoning.effort"),
    ("no_tool_choice", r"tool.choice"),
    ("short_call_ids", r"length of 9|9 alphanumeric|length 9"),
    ("alternate_roles", r"must alternate|unexpected role|successive user|consecutive (?:user|assistant)"),
    ("sign_calls", r"missing.{0,9}thought.?signature"),
)
_USE_RESPONSES = Pattern(r"(?:use|only supported in) /?v1/responses", re.IGNORECASE)


def cures_for(error: ModelError) -> Iterator[str]:
    """The quirks that might answer a refusal, likeliest first. A template's refusal can be an HTTP 500."""
    if error.kind in ("bad_format", "bad_signature", "server"):
        yield from (quirk for quirk, sign in _CURES if re.search(sign, str(error), re.IGNORECASE))


def points_to_responses(error: ModelError) -> bool:
    return bool(_USE_RESPONSES.search(str(error)))
