"""Which kind of failure a server reported, whatever its protocol.

Wording outranks the status: providers send an empty account as 400, 402, 403 or 429, and an overflow as
400, 413 or 500, or inside a 200 stream.
"""

import re
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz

from wengu.core.errors import FailureKind

_MAX_TEXT = 4000
_MAX_DEPTH = 8
# Other fields may echo the request, whose words are the user's and say nothing of the failure.
_TELLING_FIELDS = {"error", "code", "error_code", "type", "status", "message", "msg", "reason"}
_TELLING_FIELDS |= {"detail", "details", "metadata", "raw"}

# The first match wins. Texts are lower case, with spaces for underscores.
_WORDINGS: dict[FailureKind, str] = {
    "bad_signature": r"invalid.{0,12}signature.{0,20}thinking|thinking.{0,20}signature|thought ?signature"
    r"|thinking.{0,80}cannot be modified|encrypted content|reasoning ?content.{0,20}signature"
    r"|item.{0,20}'rs .{0,100}(not found|without its required)",
    "auth": r"(invalid|incorrect|missing).{0,4}api.?key|api.?key (is )?(not valid|invalid|expired)"
    r"|authentication.?(error|fail)|unauthenticated|unrecognizedclient|expiredtoken|accessdenied"
    r"|permission (error|denied)|令牌已过期|无效的令牌|身份验证失败|鉴权失败",
    "billing": r"insufficient.{0,10}(quota|balance|credit|fund)|credit balance|billing (error|hard|not)"
    r"|exceeded current quota|more credits|arrearage|payment required"
    r"|spend limit (exceeded|reached)|organization usage limit|your specified.{0,12}api usage limits"
    r"|余额不足|欠费|额度不足|额度已用",
    "rate_limit": r"rate.?limit|too many requests|throttl|resource.{0,10}exhausted|limit requests"
    r"|too many tokens, please wait|频率|限流|并发.{0,4}(过|上限)|请求过",
    "context_overflow": r"context.{0,10}(length|window|size|limit).{0,30}(exceed|is only|of only|\d)"
    r"|(exceed|longer than|greater than).{0,40}(context|token limit|max.{0,20}(tokens|length|len\b))"
    r"|(prompt|input) (is )?too long|range of input length|maximum (model|prompt) length"
    r"|too many (input )?tokens|上下文.{0,8}(超|过长)|超[出过].{0,12}(上下文|长度)"
    r"|(prompt|输入).{0,6}(超长|过长)",
    "payload_too_large": r"(request|payload|entity|body|image).{0,12}too large|image exceeds"
    r"|payload size exceeds|请求体.{0,4}过大",
    "content_policy": r"content.{0,12}(filter|policy)|data.?inspection.?failed|inappropriate content"
    r"|content exists risk|considered high risk|prohibited content|moderation|guardrail"
    r"|policy violation|^bio policy$"
    r"|^(safety|refusal|sensitive|recitation|blocklist)$|敏感|违规",
    "unknown_model": r"\bmodel\b.{0,100}(not found|not exist)|(unknown|invalid|no such|not found the) model"
    r"|not a valid model|models/\S+ is not found|model identifier is invalid|模型.{0,40}不存在",
    "overload": r"overload|service.?unavailable|(server|engine|system) is busy|loading model|model is loading"
    r"|modelnotready|at capacity|insufficient system resource|繁忙|负载|访问量过大",
}
_STATUSES: dict[int, FailureKind] = {
    401: "auth",
    402: "billing",
    403: "auth",
    404: "setup",
    405: "setup",
    407: "setup",
    408: "timeout",
    409: "server",
    413: "payload_too_large",
    424: "server",
    429: "rate_limit",
    451: "content_policy",
    503: "overload",
    504: "timeout",
    529: "overload",
}
_OUR_FAULT = r"invalid (request|argument|prompt|(base64 )?image)|validation|image (too small|parse error)"
_WINDOWS = (
    r"n ctx\W{1,4}(\d+)",
    r"context (?:length|window|size|limit)(?: is| of)?(?: only)? \(?(\d+)",
    r"\d+(?: tokens)? > (\d+)",
    r"(?:tokens allowed|token limit|model length|prompt length)(?: is| of|:)? \(?(\d+)",
    r"input length should be \[1, ?(\d+)",
    r"(?:最大|上限|限制)\D{0,12}(\d+)",
)
_PLAUSIBLE_WINDOWS = range(256, 100_000_000)


def classify(status: int | None, said: object) -> FailureKind:
    """`status` is None for an error inside a successful response."""
    text = _text_of(said)
    status = status or next((int(code) for code in re.findall(r"(?m)^[45]\d\d$", text)), None)
    if status == 401:
        return "auth"
    for kind, wording in _WORDINGS.items():
        if re.search(wording, text, re.MULTILINE) and (status != 429 or kind in ("billing", "overload")):
            return kind
    if status is None:
        return "bad_format" if re.search(_OUR_FAULT, text) else "server"
    if status == 404 and re.search(r"\bmodel\b|模型", text):
        return "unknown_model"
    return _STATUSES.get(status, "server" if status >= 500 else "bad_format" if status >= 400 else "setup")


def window_in(said: object) -> int | None:
    """The context window that an overflow's message states."""
    text = re.sub(r"(?<=\d),(?=\d{3})", "", _text_of(said))
    stated = (int(number) for pattern in _WINDOWS for number in re.findall(pattern, text))
    return next((number for number in stated if number in _PLAUSIBLE_WINDOWS), None)


def retry_after(headers: Mapping[str, str], said: object) -> float | None:
    """The seconds that the server asks us to wait, from its headers or else its words."""
    named = {name.lower(): value.strip() for name, value in headers.items()}
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"\d{1,12}(\.\d+)?", named.get(name, "")):
            return float(named[name]) * unit
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(named.get("retry-after", "")):
            return max(0, mktime_tz(date) - time.time())
    if match := re.search(r"(?:again|retry) (?:in|after) (\d{1,6}(?:\.\d+)?) ?(ms|s)", _text_of(said)):
        return float(match[1]) / (1000 if match[2] == "ms" else 1)
    return None


def _text_of(said: object) -> str:
    return "\n".join(_statements(said, _MAX_DEPTH))[:_MAX_TEXT].lower().replace("_", " ")


def _statements(said: object, depth: int) -> Iterator[str]:
    if isinstance(said, str | int):
        yield str(said)
    elif isinstance(said, list) and depth:
        for item in said:
            yield from _statements(item, depth - 1)
    elif isinstance(said, dict) and depth:
        if isinstance(said.get("n_ctx"), int):  # llama.cpp
            yield f"n_ctx: {said['n_ctx']}"
        for name, value in said.items():
            if str(name).lower() in _TELLING_FIELDS:
                yield from _statements(value, depth - 1)
