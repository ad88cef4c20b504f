import logging

import pytest

from wengu.tools.builtin import notify as builtin

TOKEN = "dummy-token-0123456789"
MESSAGE = '完成 "a" <!channel>'
DINGTALK = {"msgtype": "text", "text": {"content": MESSAGE}}


@pytest.fixture
def notify(gate, site, monkeypatch):
    monkeypatch.setenv("WENGU_WEBHOOK_URL", f"{site.url}/hook?key={TOKEN}")
    return lambda shape, text=MESSAGE: gate(web={"webhook_format": shape}).call("notify", message=text)


def test_it_is_not_offered_without_a_webhook(gate):
    assert builtin.make(gate().kit) == []


@pytest.mark.parametrize(
    ("shape", "sent", "accepted", "refused"),
    [
        (None, {"text": MESSAGE}, "", {"ok": False}),
        ("slack", {"text": '完成 "a" &lt;!channel&gt;'}, "ok", "no_text"),
        ("feishu", {"msg_type": "text", "content": {"text": MESSAGE}}, {"code": 0}, {"code": 19024}),
        ("dingtalk", DINGTALK, {"errcode": 0}, {"errcode": 310000}),
        ("wecom", DINGTALK, {"errcode": 0}, "<html>Sign in to this network</html>"),
    ],
)
def test_each_service_gets_its_shape_and_may_refuse_inside_200(site, notify, shape, sent, accepted, refused):
    site.serve("/hook", accepted)
    assert notify(shape).text == "Sent."
    assert site.requests[0].json == sent
    site.serve("/hook", refused)
    assert notify(shape).is_error


def test_the_shape_follows_the_host(site, notify, monkeypatch):
    monkeypatch.setattr("wengu.tools.web.webhooks.host_of", lambda _: "oapi.dingtalk.com")
    site.serve("/hook", {"errcode": 0})
    assert not notify(None).is_error
    assert site.requests[0].json == DINGTALK


def test_the_token_reaches_neither_the_model_nor_a_log(site, notify, caplog):
    caplog.set_level(logging.INFO)
    site.serve("/hook", f"bad key {TOKEN}", status=403)
    result = notify(None)
    assert "HTTP 403" in result.text
    assert TOKEN not in result.text + caplog.text


@pytest.mark.parametrize("status", [302, 307])
def test_a_message_does_not_follow_a_redirect_elsewhere(site, other, notify, status):
    site.serve("/hook", status=status, location=other.serve("/"))
    assert "not sent again" in notify(None).text
    assert not other.requests


def test_a_message_that_would_be_cut_is_not_sent(site, notify):
    assert "2,048" in notify("wecom", "字" * 700).text
    assert "16,001 bytes, and the limit is 16,000" in notify(None, "x" * 16_001).text
    assert not site.requests
