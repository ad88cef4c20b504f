"""What every request passes: the token, Host, Origin, CSRF, and limits of size and rate."""

import json
import socket

import pytest
from hypothesis import given
from hypothesis import strategies as st
from prometheus_client.parser import text_string_to_metric_families

from tests.support.api import HeldModel, first, follow, ok, refusal
from tests.support.clock import move_clock
from tests.support.service import served
from tests.support.web_server import Site
from wengu.core.errors import StorageError
from wengu.service.signatures import signed
from wengu.web.auth import CSRF_HEADER
from wengu.web.errors import ApiError
from wengu.web.guards.bodies import MAX_DEPTH, MAX_VALUES, check_structure

FRIEND, STRANGER = "https://chat.example", "https://elsewhere.example"
OPEN = {"/healthz", "/sign-in", "/static/{name}", "/v1/approvals/callback"}
ENTRY = {"text": "I like green tea"}
JSON = {"Content-Type": "application/json"}


@pytest.fixture
def site(tmp_path):
    limits = {"hosts": ["wengu.example"], "origins": [FRIEND], "max_body_mb": 1}
    with served(tmp_path, worker=False, service=limits) as site:
        yield site


def test_every_route_but_the_health_check_and_the_sign_in_needs_a_token(site):
    stranger, closed = site.stranger(), [route for route in site.routes if route.path_format not in OPEN]
    for route in closed:
        for method in route.methods - {"HEAD"}:
            assert refusal(stranger.request(method, route.path_format)) == (401, "invalid_api_key")

    assert {"/metrics", "/openapi.json", "/v1/models", "/chat"} <= {route.path_format for route in closed}
    assert ok(stranger.get("/healthz")) == {"status": "ok"}
    assert stranger.get("/chat", headers={"Accept": "text/html"}).headers["location"] == "/sign-in"


def test_only_a_user_is_told_what_is_wrong_with_the_database(site, monkeypatch, caplog):
    def fail(*_):
        raise StorageError("Cannot reach db.internal.")

    client, stranger = site.client(), site.stranger()
    with monkeypatch.context() as patched:
        patched.setattr(site.service.runs, "counts", fail)
        assert "db.internal" in client.get("/metrics").text
        patched.setattr(site.service.database, "query", fail)
        answers = [stranger.get("/healthz"), stranger.get("/sign-in?token=x"), client.get("/v1/models")]

    assert [(each.status_code, "db.internal" in each.text) for each in answers] == [(503, False)] * 3
    assert "db.internal" in caplog.text


def test_only_a_current_token_of_the_right_kind_is_taken(site):
    stranger, good, revoked = site.stranger(), site.token(), site.token()
    site.service.users.revoke(revoked)
    statuses = [
        stranger.get("/v1/models", headers={"Authorization": f"Bearer {token}"}).status_code
        for token in (good, revoked, site.token(kind="cookie"), site.token(kind="sign_in"))
    ]

    assert statuses == [200, 401, 401, 401]


def test_the_server_answers_only_to_its_own_names(site):
    stranger = site.stranger()
    for host in ("localhost:8765", "[::1]:8765", "Wengu.example"):
        ok(stranger.get("/healthz", headers={"Host": host}))
    for host in ("elsewhere.example", "localhost.elsewhere.example", "wengu.example@elsewhere.example"):
        assert refusal(stranger.get("/healthz", headers={"Host": host})) == (400, "bad_host")


def test_another_sites_page_needs_to_be_listed_and_to_have_a_token(site):
    api, browser = site.client(), site.browser()
    allowed = api.get("/v1/models", headers={"Origin": FRIEND})

    assert (allowed.status_code, allowed.headers["access-control-allow-origin"]) == (200, FRIEND)
    for client, origin in ((api, STRANGER), (api, "null"), (browser, STRANGER), (browser, FRIEND)):
        assert refusal(client.post("/v1/memory", json=ENTRY, headers={"Origin": origin})) == (
            403,
            "bad_origin",
        )


def test_a_cookie_changes_nothing_without_its_own_csrf_token(site):
    browser = site.browser()
    for token in ("", site.browser().headers[CSRF_HEADER]):
        reply = browser.post("/v1/memory", json=ENTRY, headers={CSRF_HEADER: token})
        assert refusal(reply) == (403, "bad_csrf_token")

    assert ok(browser.get("/v1/memory")) == []
    ok(browser.post("/v1/memory", json=ENTRY))


def test_a_body_that_is_too_large_too_deep_or_damaged_is_refused(site):
    api, large = site.client(), b" " * (2**20 + 1)
    for content, expected in (
        (large, (413, "too_large")),
        (iter([large]), (413, "too_large")),  # chunked, so with no length
        (b"[" * 1000, (400, "too_deep")),
        (b"[" + b"0," * 300_000, (413, "too_many_values")),
        (b'{"text": ', (400, "bad_json")),
        (b'{"text": "\\ud800"}', (400, "invalid_field")),
        ('{"text": "茶"}'.encode("gbk"), (400, "bad_request")),
    ):
        assert refusal(api.post("/v1/memory", content=content, headers=JSON)) == expected

    ok(api.post("/v1/memory", content=json.dumps(ENTRY).encode("utf-8-sig"), headers=JSON))


def test_a_body_past_the_limit_is_told_the_setting(site):
    assert "(service.max_body_mb)" in site.client().post("/v1/memory", content=bytes(2**20 + 1)).text


def test_the_longest_search_fits_in_a_url_and_a_longer_url_is_refused(site):
    api = site.client()
    assert ok(api.get("/v1/memory/search", params={"q": "茶" * 2000})) == []
    assert refusal(api.get("/" + "%E8%8C%B6" * 3641)) == (414, "url_too_long")


@pytest.mark.parametrize(("size", "status"), [(32_768, b"200"), (32_769, b"431")])
def test_headers_have_one_limit_in_however_many_packets_they_come(site, size, status):
    cookie = b"a" * (size - len("host" + "localhost" + "cookie"))
    with socket.create_connection(("127.0.0.1", int(site.root.rpartition(":")[2]))) as connection:
        connection.sendall(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\nCookie: " + cookie)
        ok(site.stranger().get("/healthz"))  # by now the server has read the first part
        connection.sendall(b"\r\n\r\n")
        assert connection.recv(100).split()[1] == status


def test_values_are_counted_as_stated():
    pairs = [{"a": 1}] * (MAX_VALUES // 2 - 1)
    check_structure(json.dumps([*pairs, 0]).encode())
    with pytest.raises(ApiError, match="100,000 values"):
        check_structure(json.dumps([*pairs, 0, 0]).encode())


def test_the_webhook_has_the_limits_of_json_and_a_rate_that_no_stranger_uses_up(tmp_path):
    secret, hello = "a-secret-that-both-sides-hold", b'{"sender": "ada"}'

    def post(body, key=secret):
        headers = signed(key, "1", body) | {"content-type": "text/plain"}
        return site.stranger().post("/channels/webhook", content=body, headers=headers).status_code

    with Site() as replies:
        channels = {"webhook": {"secret": secret, "reply_url": replies.url}}
        with served(tmp_path, worker=False, channels=channels, service={"requests_per_minute": 1}) as site:
            assert [post(b"[" + b"0," * MAX_VALUES), post(hello, "wrong")] == [413, 401]
            assert site.stranger().get("/channels/webhook").status_code == 405
            assert [post(hello), post(hello)] == [202, 429]


@given(st.text('[]{}",\\a'), st.integers(MAX_DEPTH - 2, MAX_DEPTH + 1))
def test_only_real_nesting_counts_as_depth(text, depth):
    body = f"[{json.dumps(text)},".encode() * depth + b"0" + b"]" * depth
    if depth > MAX_DEPTH:
        with pytest.raises(ApiError, match="nested"):
            check_structure(body)
    else:
        check_structure(body)


def test_rates_hold_for_each_user_and_failures_lock_no_good_token_out(tmp_path, monkeypatch):
    limits = {"requests_per_minute": 1, "failed_sign_ins_per_minute": 1}
    with served(tmp_path, worker=False, service=limits) as site:
        api, other = site.client(), site.client(site.service.users.add("ada"))
        guesser = site.stranger(headers={"Authorization": "Bearer guess"})
        replies = [client.get("/v1/models") for client in (guesser, guesser, api, api, other)]

        assert [reply.status_code for reply in replies] == [401, 429, 200, 429, 200]
        move_clock(monkeypatch, seconds=int(replies[3].headers["retry-after"]))
        ok(api.get("/v1/models"))


def test_open_streams_have_a_limit(tmp_path):
    with served(tmp_path, model=HeldModel(["One two"]), service={"open_requests_per_user": 1}) as site:
        run = site.service.runs.submit(site.user, "Hello")
        first(stream := follow(site.client(), {"id": run.id}), "text_delta")

        assert refusal(site.client().get("/v1/models")) == (429, "rate_limit_exceeded")
        stream.close()


def test_metrics_count_requests_by_route_and_hold_no_users_words(site):
    api = site.client()
    for path in ("/v1/memory/heron", "/v1/memory/heron", "/heron"):
        api.get(path)
    text = api.get("/metrics").text
    families = {family.name: family.samples for family in text_string_to_metric_families(text)}

    assert {each.labels["route"]: each.value for each in families["wengu_http_requests"]} == {
        "show_memory": 2,
        "none": 1,
    }
    assert "heron" not in text


def test_a_wrong_method_is_told_all_the_right_ones(site):
    reply = site.client().put("/v1/memory/any")

    assert (refusal(reply), reply.headers["allow"]) == ((405, "method_not_allowed"), "DELETE, GET, PATCH")


def test_a_fault_of_the_server_tells_the_client_nothing_of_it(site, monkeypatch):
    monkeypatch.setattr(site.service.runs, "list", lambda *_: {}["private words"])
    reply = site.client().get("/v1/runs")

    assert (refusal(reply), "private" in reply.text) == ((500, "internal_error"), False)
    assert "default-src 'none'" in reply.headers["content-security-policy"]
