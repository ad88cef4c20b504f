"""The checks in their order, cheapest first. A path is closed unless it is named here."""

from contextlib import ExitStack
from hmac import compare_digest
from urllib.parse import parse_qsl

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wengu.channels.adapters import webhook
from wengu.core.errors import WenguError
from wengu.service.service import Service
from wengu.service.users import User
from wengu.web.auth import COOKIE, CSRF_FIELD, CSRF_HEADER, SIGN_IN, csrf_token
from wengu.web.errors import ApiError, refusal_of
from wengu.web.guards.bodies import read_body
from wengu.web.guards.origins import check_host, check_origin
from wengu.web.guards.rates import OpenLimit, RateLimit

CALLBACK = "/v1/approvals/callback"
_TAKE_ONE_TIME_TOKENS = (SIGN_IN, CALLBACK)
_OPEN_BODY_BYTES = 16 * 1024
_MAX_URL_BYTES = 32 * 1024  # a search of 2,000 Chinese characters takes 18,000
_MAX_HEADER_BYTES = 32 * 1024
_MAX_FORM_FIELDS = 1000
_SAFE_METHODS = ("GET", "HEAD", "OPTIONS")


class Admission:
    def __init__(self, app: ASGIApp, service: Service, hosts: tuple[str, ...]) -> None:
        self._app = app
        self._service, self._users = service, service.users
        self._settings = settings = service.settings.service
        self._hosts = {host.lower() for host in (*settings.hosts, *hosts)}
        self._requests = RateLimit(settings.requests_per_minute, "service.requests_per_minute")
        self._open = OpenLimit(settings.open_requests_per_user, "service.open_requests_per_user")
        self._failures = RateLimit(settings.failed_sign_ins_per_minute, "service.failed_sign_ins_per_minute")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request = Request(scope, receive)
        with ExitStack() as closing:
            try:
                body = await self._admit(request, closing)
            except (ApiError, WenguError) as refusal:
                await _answer(request, refusal_of(request, refusal))(scope, receive, send)
            except ClientDisconnect:
                pass
            else:
                await self._app(scope, _again(body, receive), self._counting(request, send))

    async def _admit(self, request: Request, closing: ExitStack) -> bytes:
        path = request.scope["path"]
        _check_head(request.scope)
        check_host(request.headers, self._hosts)
        check_origin(request.headers, self._settings.origins)
        if path in _TAKE_ONE_TIME_TOKENS:
            self._failures.check((_client(request), "one-time"))
        if path in ("/healthz", *_TAKE_ONE_TIME_TOKENS) or path.startswith("/static/"):
            return await read_body(request, _OPEN_BODY_BYTES)
        if path == webhook.PATH and self._service.settings.channels.webhook:  # its signature is its token
            self._requests.check(webhook.PATH)
            return await read_body(request, webhook.MAX_BODY_BYTES, is_json=True)
        user = request.scope["user"] = await self._identify(request)
        self._requests.take(user.id)
        closing.enter_context(self._open.counting(user.id))
        body = await read_body(request, int(self._settings.max_body_mb * 2**20), "service.max_body_mb")
        if "authorization" not in request.headers:
            _check_cookie_use(request, body)
        return body

    async def _identify(self, request: Request) -> User:
        """A good token always works, so nobody can lock others out by failing from a shared address."""
        user = None
        if "authorization" in request.headers:
            scheme, _, token = request.headers["authorization"].partition(" ")
            if scheme.lower() == "bearer":
                user = await run_in_threadpool(self._users.authenticate, token.strip(), kind="api")
        elif cookie := request.cookies.get(COOKIE):
            user = await run_in_threadpool(self._users.authenticate, cookie, kind="cookie")
        else:
            raise _unauthorized(
                "Send a token, as Authorization: Bearer TOKEN. `wengu users token` makes one."
            )
        if user is None:
            self._failures.take(_client(request))
            raise _unauthorized("The token is wrong, expired or revoked.")
        return user

    def _counting(self, request: Request, send: Send) -> Send:
        """Where a route checks the credentials, only its answer tells whether they were good."""
        path = request.scope["path"]

        async def send_and_count(message: Message) -> None:
            if message["type"] == "http.response.start":
                if path == webhook.PATH and request.method == "POST" and message["status"] != 401:
                    self._requests.count(path)  # only what is signed, so no stranger uses up the allowance
                elif path in _TAKE_ONE_TIME_TOKENS and message["status"] >= 400:
                    self._failures.count((_client(request), "one-time"))
            await send(message)

        return send_and_count if path in (webhook.PATH, *_TAKE_ONE_TIME_TOKENS) else send


def _check_head(scope: Scope) -> None:
    query = scope["query_string"]
    if len(scope["raw_path"]) + len(query) > _MAX_URL_BYTES:
        raise ApiError(414, "url_too_long", f"A URL holds at most {_MAX_URL_BYTES:,} bytes.")
    if sum(len(name) + len(value) for name, value in scope["headers"]) > _MAX_HEADER_BYTES:
        message = f"The headers, cookies included, hold at most {_MAX_HEADER_BYTES:,} bytes."
        raise ApiError(431, "headers_too_large", message)
    if "\0" in scope["path"] or b"%00" in query:
        raise ApiError(400, "bad_url", "A URL cannot hold a NUL character.")


def _check_cookie_use(request: Request, body: bytes) -> None:
    """A browser sends the cookie unasked, so the request must show that our own page made it."""
    check_origin(request.headers)
    if request.method in _SAFE_METHODS:
        return
    given = request.headers.get(CSRF_HEADER) or _form_field(body, CSRF_FIELD)
    if not compare_digest(given.encode(), csrf_token(request.cookies[COOKIE]).encode()):
        raise ApiError(403, "bad_csrf_token", "The page's CSRF token is missing or stale. Reload the page.")


def _form_field(body: bytes, name: str) -> str:
    try:
        return dict(parse_qsl(body.decode("latin-1"), max_num_fields=_MAX_FORM_FIELDS)).get(name, "")
    except ValueError:
        return ""


def _unauthorized(message: str) -> ApiError:
    return ApiError(401, "invalid_api_key", message, headers={"WWW-Authenticate": "Bearer"})


def _answer(request: Request, refusal: ApiError) -> Response:
    """A person at a browser is sent to sign in."""
    if refusal.status == 401 and not request.scope["path"].startswith("/v1/"):
        if "hx-request" in request.headers:
            return Response(status_code=401, headers={"HX-Redirect": SIGN_IN})
        if "text/html" in request.headers.get("accept", ""):
            return RedirectResponse(SIGN_IN, 303)
    return refusal.response()


def _client(request: Request) -> str:
    return request.client.host if request.client else ""


def _again(body: bytes, receive: Receive) -> Receive:
    waiting: list[Message] = [{"type": "http.request", "body": body, "more_body": False}]

    async def receive_again() -> Message:
        return waiting.pop() if waiting else await receive()

    return receive_again
