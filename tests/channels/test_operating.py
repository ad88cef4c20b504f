"""Setting up, bad input, and where an operator looks: the command, the doctor and the page."""

import asyncio
import json
import sys
from datetime import datetime

import pytest
from click.testing import CliRunner

from tests.channels.rig import new_id
from tests.channels.standins.webhook import signed_headers
from tests.support.pages import Tab
from tests.support.sandboxes import eventually
from wengu.channels import adapters
from wengu.channels.adapters.webhook import MAX_BODY_BYTES, Webhook
from wengu.channels.records.health import Health
from wengu.cli.commands.channels import channels
from wengu.cli.doctor.channels import channels as check
from wengu.cli.doctor.patient import Patient
from wengu.core.errors import NotFoundError, UsageError
from wengu.home.config import load_settings


def post(rig, event, **signing):
    body = event if isinstance(event, bytes) else json.dumps(event).encode()
    headers = signed_headers(new_id(), body, **signing)
    return rig.site.stranger().post("/channels/webhook", content=body, headers=headers)


def refusal(response):
    return response.status_code, response.json()["error"]["message"]


def test_settings_come_from_variables_and_a_token_may_not_be_in_git(tmp_path, monkeypatch):
    monkeypatch.setenv("WENGU_CHANNELS__TELEGRAM__TOKEN", "12:secret")
    monkeypatch.setenv("WENGU_CHANNELS__TELEGRAM__ALLOW", '[7, "8=local"]')
    settings = load_settings(tmp_path, {})
    assert settings.channels.telegram.allowed == {"7": "", "8": "local"}
    assert "12:secret" not in repr(settings)

    (tmp_path / "config.toml").write_text('[channels.slack]\napp_token = "xapp-1"')
    with pytest.raises(UsageError, match="WENGU_CHANNELS__SLACK__APP_TOKEN"):
        load_settings(tmp_path, {})


def test_a_webhook_refuses_what_is_unsigned_stale_or_malformed_and_goes_on(connect):
    rig = connect()
    event = {"sender": rig.me, "text": (text := rig.script("Never"))}
    refusals = [
        (rig.site.stranger().post("/channels/webhook", json=event), 401, "webhook-signature"),
        (post(rig, event, secret="another-secret"), 401, "signature is wrong"),
        (post(rig, event, age=400), 401, "300 seconds"),
        (post(rig, event, age=-400), 401, "300 seconds"),
        (post(rig, b"{"), 400, "Invalid JSON"),
        (post(rig, {"text": "Hi"}), 400, "sender"),
        (post(rig, event | {"type": "reply"}), 400, "type"),
        (post(rig, event | {"thread": "a\0"}), 400, "thread"),
        (post(rig, event | {"files": [{"name": "a", "data": "a"}]}), 400, "files.0.data"),
        (post(rig, b" " * (MAX_BODY_BYTES + 1)), 413, "limit"),
    ]
    for response, status, words in refusals:
        assert refusal(response)[0] == status
        assert words in refusal(response)[1]

    assert post(rig, {"type": "press", "sender": rig.me, "value": "answer:\0::"}).status_code == 202
    rig.reply("timed out")
    assert rig.turns(text) == 0


def test_a_reply_that_is_refused_for_its_credentials_is_kept_until_they_are_right(connect):
    rig = connect(start=False)
    rig.say(rig.script("Kept"))
    rig.configure(is_wrong=True)
    rig.start()
    assert eventually(lambda: rig.health().state == "failed")
    assert "WENGU_CHANNELS__WEBHOOK__SECRET" in rig.health().error

    rig.configure()
    rig.restart()
    rig.reply("Kept")


def test_a_channel_that_cannot_start_says_why_and_leaves_the_others_running(connect, monkeypatch):
    monkeypatch.setitem(adapters.ADAPTERS, "slack", ("Slack", ("no_such_sdk",)))
    monkeypatch.setitem(adapters.ADAPTERS, "wecom", ("WeCom", ()))
    rig = connect(channels={"slack": {"token": "a", "app_token": "b"}, "wecom": {"bot_id": "1"}})
    rig.settle()

    assert "pip install 'wengu[slack]'" in rig.health("slack").error
    assert "WENGU_CHANNELS__WECOM__SECRET" in rig.health("wecom").error


def test_a_channel_whose_sdk_is_installed_but_broken_shows_the_cause(connect, monkeypatch, tmp_path):
    (tmp_path / "slack_sdk.py").write_text("raise TypeError('built for another protobuf')")
    monkeypatch.syspath_prepend(tmp_path)
    for module in [
        name for name in sys.modules if name.startswith(("slack_sdk", f"{adapters.__name__}.slack"))
    ]:
        monkeypatch.delitem(sys.modules, module)
    settings = {"token": "xoxb-1", "app_token": "xapp-1"}
    rig = connect(start=False)
    rig.configure(channels={"slack": settings | {"api_base": rig.platform.url}})
    rig.start()

    assert eventually(lambda: rig.health("slack").state == "failed")
    assert "SDK cannot be imported" in (summary := rig.health("slack").summary("en"))
    assert "TypeError: built for another protobuf" in summary


def test_an_adapter_that_crashes_or_falls_silent_is_started_again(connect, monkeypatch, caplog):
    async def crash(adapter, inbox):
        raise KeyError(rig.platform.settings()["secret"])

    async def fall_silent(adapter, inbox):
        await asyncio.Event().wait()

    acts, run = [crash, fall_silent], Webhook.run
    monkeypatch.setattr(Webhook, "run", lambda *given: (acts.pop(0) if acts else run)(*given))
    rig = connect(start=False, timeout=0.5)
    rig.start()
    rig.ask(rig.script("Alive"), "Alive")

    assert "KeyError: '***'" in caplog.text
    assert "silent for 1.5 seconds" in caplog.text
    assert rig.platform.settings()["secret"] not in caplog.text


def test_the_command_pairs_lists_and_unlinks(connect, monkeypatch):
    rig, account = connect(), new_id()
    monkeypatch.setenv("WENGU_HOME", str(rig.service.root))

    def wengu(*arguments):
        return CliRunner().invoke(channels, arguments, catch_exceptions=False).stdout

    rig.ask(wengu("pair"), "Linked", sender=account)
    assert [(each["id"], each["user"]) for each in json.loads(wengu("list", "--json"))] == [
        (account, "local")
    ]
    assert eventually(lambda: wengu("status").startswith("webhook: Connected. Last heard from"))
    assert json.loads(wengu("status", "--json"))[0]["progress"]
    wengu("unlink", "webhook", account)
    rig.ask("Hello", "does not know you", sender=account)
    with pytest.raises(NotFoundError, match="No such account"):
        wengu("unlink", "webhook", account)


def test_the_doctor_tells_what_is_missing_without_making_a_file(tmp_path):
    def finding(**webhook):
        return check(Patient(tmp_path, "en", {"channels": {"webhook": webhook}}))

    lacking, idle = finding(secret="s" * 16), finding(secret="s" * 16, reply_url="http://127.0.0.1/")
    assert (lacking.status, idle.status) == ("failed", "warning")
    assert "WENGU_CHANNELS__WEBHOOK__REPLY_URL" in lacking.detail
    assert "wengu serve" in idle.detail
    assert list(tmp_path.iterdir()) == []


def test_the_page_links_and_unlinks_only_the_visitors_own_accounts(connect):
    rig, account = connect(), f"<b>{new_id()}"
    ada, admin = Tab(rig.site, rig.service.users.add("ada")), Tab(rig.site, rig.site.user)
    ada.open("/channels").press("Link an account")
    rig.ask(ada.page.xpath("//pre")[0].text, "Linked to the user ada", sender=account)

    assert eventually(lambda: "webhook Connected." in ada.open("/channels").text)
    assert account in ada.text
    assert rig.me not in ada.text
    assert account not in admin.open("/channels").text
    assert (
        admin.client.post("/channels/unlink", data={"channel": "webhook", "account": account}).status_code
        == 404
    )
    ada.press("Unlink")
    assert "None is linked yet" in ada.text


def test_a_summary_keeps_its_sentences_apart_and_dates_a_long_silence():
    long_ago = datetime(2020, 1, 2, 3, 4).astimezone()
    health = Health("feishu", "connecting", "No answer", long_ago, undelivered=1, delivery_error="Too fast")

    assert health.summary("en") == (
        "Connecting. Last heard from at 2020-01-02 03:04. Not yet delivered: 1. No answer. Too fast."
    )
