"""What to tell the user when a model server fails, whatever its protocol."""

import json
import re
import ssl
from collections.abc import Iterator, Mapping

import httpx2

from wengu.core.errors import FailureKind, ModelError
from wengu.core.language import Phrase
from wengu.core.patterns import Pattern
from wengu.models.classifier import classify, retry_after, window_in
from wengu.models.endpoint import Endpoint

_MAX_QUOTE = 400
_MAX_CAUSES = 10
_VERSIONED_PATH = Pattern(r"/v\d")
_AND_PROXY = Phrase(" and any HTTPS_PROXY", " 和 HTTPS_PROXY")
_ADVICE: dict[FailureKind, Phrase] = {
    "billing": Phrase(
        "The account is out of credit or quota: top it up, or use another key.",
        "账户的余额或配额已用完：请充值，或换一个密钥。",
    ),
    "rate_limit": Phrase(
        "A rate limit was reached: try again later, or set max_calls_per_minute.",
        "已达到速率限制：请稍后再试，或设置 max_calls_per_minute。",
    ),
    "overload": Phrase("It is overloaded: try again.", "服务过载：请重试。"),
    "server": Phrase("It has a fault: try again.", "服务出现故障：请重试。"),
    "timeout": Phrase("It ran out of time: try again.", "服务超时：请重试。"),
    "context_overflow": Phrase(
        "The conversation is too long for the model: send less, or set context_window.",
        "对话超出了模型的上下文长度：请减少内容，或设置 context_window。",
    ),
    "payload_too_large": Phrase(
        "The request is too large: send less text or smaller images.", "请求过大：请减少文字或缩小图片。"
    ),
    "content_policy": Phrase(
        "Its content policy stopped the request: reword it, or use another model.",
        "请求被它的内容政策拦截：请换一种说法，或换一个模型。",
    ),
    "bad_format": Phrase("It refused the request.", "它拒绝了这个请求。"),
    "bad_signature": Phrase(
        "It refused the model's earlier reasoning: start a new conversation.",
        "它拒绝了模型先前的推理内容：请开始新对话。",
    ),
}
_WEB_PAGE = Phrase(
    "{server} sent a web page, not a model's answer. {advice}",
    "{server} 返回的是网页，不是模型的回答。{advice}",
)
_STATUS = Phrase(
    "The model server at {server} answered HTTP {status}. {advice}{quote}",
    "模型服务 {server} 返回了 HTTP {status}。{advice}{quote}",
)
_PROXY = Phrase(
    "The proxy refused the model server at {server} ({cause}). Check HTTPS_PROXY and NO_PROXY.",
    "代理拒绝连接模型服务 {server}（{cause}）。请检查 HTTPS_PROXY 和 NO_PROXY。",
)
_INSECURE = Phrase(
    "No secure connection to the model server at {server} ({cause}). "
    "Use http:// if it has no TLS, or set SSL_CERT_FILE if it has a private certificate.",
    "无法与模型服务 {server} 建立安全连接（{cause}）。"
    "如果它没有 TLS，请改用 http://；如果它使用私有证书，请设置 SSL_CERT_FILE。",
)
_UNREACHABLE = Phrase(
    "Cannot reach the model server at {server} ({cause}). "
    "Check that it is running, and check api_base{proxy}.",
    "无法连接模型服务 {server}（{cause}）。请确认它正在运行，并检查 api_base{proxy}。",
)
_SILENT = Phrase(
    "The model server at {server} stopped responding. If the model is only slow, raise first_byte_timeout.",
    "模型服务 {server} 没有响应。如果只是模型较慢，请调高 first_byte_timeout。",
)
_CUT_OFF = Phrase(
    "The answer from the model server at {server} was cut off ({cause}). Try again.",
    "模型服务 {server} 的回答被中断（{cause}）。请重试。",
)
_WRONG_KEY = Phrase(
    "It refused the API key: check api_key (WENGU_API_KEY).",
    "它拒绝了 API 密钥：请检查 api_key（WENGU_API_KEY）。",
)
_NO_KEY = Phrase(
    "It needs an API key: set api_key (WENGU_API_KEY).", "它需要 API 密钥：请设置 api_key（WENGU_API_KEY）。"
)
_UNKNOWN_MODEL = Phrase(
    "It does not know the model {model!r}: check model_name.",
    "它没有 {model!r} 这个模型：请检查 model_name。",
)
_CHECK_ADDRESS = Phrase("Check api_base and model_name.", "请检查 api_base 和 model_name。")
_LACKS_V1 = Phrase(
    "The address probably lacks /v1: set api_base to {server}/v1",
    "地址可能缺少 /v1：请把 api_base 设为 {server}/v1",
)
_SAID = Phrase(" (The server said: {words})", "（服务端的说明：{words}）")


class BadResponse(Exception):
    """A response cannot be used. The text continues "The model server at …"; `said` is the server's own.

    Without a `kind`, it is classified from `said`, or is a fault of the server if that says nothing.
    """

    def __init__(self, problem: str, said: object = None, kind: FailureKind | None = None) -> None:
        super().__init__(problem)
        self.said = said
        self.kind = kind


def response_failure(endpoint: Endpoint, error: BadResponse) -> ModelError:
    kind = error.kind or classify(None, error.said)
    advice = f" {_ADVICE[kind].en}" if error.said and kind in _ADVICE else ""
    message = f"The model server at {endpoint.label} {error}.{advice}{_quote(endpoint, error.said)}"
    return _failure(message, kind, {}, error.said)


def web_page_failure(endpoint: Endpoint) -> ModelError:
    return ModelError(_WEB_PAGE.both(server=endpoint.label, advice=_address_advice(endpoint)))


def status_failure(
    endpoint: Endpoint, model: str, status: int, headers: Mapping[str, str], body: bytes
) -> ModelError:
    location = next((value for name, value in headers.items() if name.lower() == "location"), None)
    said = f"Moved to {location}" if location and status < 400 else _parse(body)
    kind = classify(status, said)
    advice = _advice(endpoint, model, kind)
    # A 401 is not quoted: servers put part of the rejected key in it.
    quote = "" if status == 401 else _quote(endpoint, said)
    message = _STATUS.both(server=endpoint.label, status=status, advice=advice, quote=quote)
    return _failure(message, kind, headers, said)


def transport_failure(endpoint: Endpoint, error: Exception) -> ModelError:
    """`error` comes from httpx2, or from an SDK whose errors have names like its."""
    chain = list(_causes(error))
    names = " ".join(base.__name__ for link in chain for base in type(link).__mro__)
    telling = next((link for link in chain if isinstance(link, httpx2.RequestError)), error)
    cause = " ".join(endpoint.redact(str(telling)).split())[:_MAX_QUOTE].rstrip(".") or type(telling).__name__
    connecting = re.search(r"ConnectError|ConnectTimeout|EndpointConnection|ConnectionRefused", names)
    if "Proxy" in names:
        message = _PROXY.both(server=endpoint.label, cause=cause)
        return ModelError(message, "connection")
    if "Timeout" not in names and _is_tls_refusal(chain, cause):
        message = _INSECURE.both(server=endpoint.label, cause=cause)
        return ModelError(message, "tls")
    if connecting:
        proxy = "" if endpoint.is_private else _AND_PROXY.both()
        message = _UNREACHABLE.both(server=endpoint.label, cause=cause, proxy=proxy)
        return ModelError(message, "connection")
    if "Timeout" in names:
        message = _SILENT.both(server=endpoint.label)
        return ModelError(message, "timeout")
    return ModelError(_CUT_OFF.both(server=endpoint.label, cause=cause), "cut_stream")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(_MAX_CAUSES):
        if error is None:
            return
        yield error
        error = error.__cause__


def _is_tls_refusal(chain: list[BaseException], cause: str) -> bool:
    """A connection that merely dropped is worth another try, though TLS reports that too."""
    is_unverified = any(isinstance(link, ssl.SSLCertVerificationError) for link in chain)
    return is_unverified or bool(re.search(r"certificate|WRONG_VERSION|RECORD_LAYER|HANDSHAKE_FAIL", cause))


def _failure(message: str, kind: FailureKind, headers: Mapping[str, str], said: object) -> ModelError:
    window = window_in(said) if kind == "context_overflow" else None
    return ModelError(message, kind, retry_after=retry_after(headers, said), window=window)


def _advice(endpoint: Endpoint, model: str, kind: FailureKind) -> str:
    if kind == "auth" and endpoint.key:
        return _WRONG_KEY.both()
    if kind == "auth":
        return _NO_KEY.both()
    if kind == "unknown_model":
        return _UNKNOWN_MODEL.both(model=model)
    return _ADVICE[kind].both() if kind in _ADVICE else _address_advice(endpoint)


def _address_advice(endpoint: Endpoint) -> str:
    if _VERSIONED_PATH.search(endpoint.base.path):
        return _CHECK_ADDRESS.both()
    return _LACKS_V1.both(server=endpoint.label)


def _parse(body: bytes) -> object:
    text = body.decode(errors="replace").strip()
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None if text.startswith("<") else text


def _message_in(said: object) -> str:
    """The sentence inside any of the shapes that servers give an error."""
    while True:
        match said:
            case [{"error": _} as inner]:
                said = inner
            case dict() if inner := said.get("message") or said.get("error") or said.get("detail"):
                said = inner
            case _:
                return str(said or "")


def _quote(endpoint: Endpoint, said: object) -> str:
    """One short line, safe to print on a terminal."""
    text = " ".join(endpoint.redact(_message_in(said)).split())
    shown = "".join(filter(str.isprintable, text[:_MAX_QUOTE])) + ("…" if len(text) > _MAX_QUOTE else "")
    return _SAID.both(words=shown) if shown else ""
