"""Nothing is lost or done twice, on each database."""

import re
import threading
from datetime import timedelta

import pytest

from tests.channels.conftest import SETTINGS
from tests.channels.rig import NEEDS_APPROVAL, QUICK, Recorded, new_id
from tests.channels.storm import Storm, turns
from tests.support.clock import move_clock
from tests.support.sandboxes import eventually
from tests.support.service import served
from tests.support.turns import Hold
from wengu.channels.adapters.webhook import Webhook
from wengu.channels.gateway import gateway
from wengu.channels.records.health import HealthTable, read_health
from wengu.channels.records.outbox import Content, OutboxTable, Parcel
from wengu.channels.values import Address
from wengu.cli.doctor.channels import channels
from wengu.cli.doctor.patient import Patient
from wengu.home.sections.channels import ChannelsSettings


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def site(request, tmp_path_factory):
    url = request.getfixturevalue("postgres_server").new_database() if request.param == "postgres" else None
    with served(tmp_path_factory.mktemp("delivery"), model=Recorded(), database_url=url, **SETTINGS) as site:
        yield site


def doctor(rig):
    settings = rig.service.settings
    url = settings.database_url and settings.database_url.get_secret_value()
    arguments = {"database_url": url, "channels": {"webhook": rig.platform.settings()}}
    return channels(Patient(rig.service.root, "en", arguments))


def test_field_report_45_a_result_refused_inside_http_200_is_shown_kept_and_sent_once(connect):
    rig = connect()
    reminder = rig.remind(words := f"Water{new_id()}")
    rig.platform.planned.append("dormant")
    rig.fire(reminder)
    assert eventually(lambda: any(run.delivery_error for run in rig.runs_of(reminder)))
    rig.restart()
    rig.ask("Hello", "Done", sender=rig.friend)

    assert [(run.status, run.delivery) for run in rig.runs_of(reminder)] == [("done", "failed")]
    assert eventually(lambda: "Not yet delivered: 1. reply_url answered" in doctor(rig).detail)
    assert (doctor(rig).status, rig.replies(words)) == ("warning", [])

    rig.settle()
    assert len(rig.replies(words)) == 1
    assert [(run.status, run.delivery) for run in rig.runs_of(reminder)] == [("done", "delivered")]
    assert eventually(lambda: doctor(rig).status == "ok")


def test_a_reply_that_is_given_up_after_days_of_waiting_shows_in_the_health(site, monkeypatch):
    outbox, parcel = (
        OutboxTable(site.service.database, "wecom"),
        Parcel(new_id(), Address("7"), Content("Hi")),
    )
    outbox.post(parcel)
    move_clock(monkeypatch, days=2)
    outbox.give_up(parcel, "Refused.")

    [health] = read_health(site.service.database.query, ChannelsSettings(wecom={}))
    assert (health.given_up, health.delivery_error) == (1, "Refused.")


def test_a_turn_that_outlasts_the_gateway_is_answered_by_the_next_and_its_words_are_not_kept(connect):
    rig = connect()
    rig.say(text := rig.script(hold := Hold(), "Finished [it](kept.txt)"))
    (rig.service.homes.workspace(rig.site.user) / "kept.txt").write_bytes(b"\0\xff")
    assert hold.is_reached()
    rig.stop()
    assert rig.health().state == "stopped"
    hold.release()
    rig.say(rig.script("Sent meanwhile"))
    rig.start()
    rig.settle()

    assert [each.file or each.text[:8] for each in rig.platform.sent[:3]] == [
        "Finished",
        ("kept.txt", b"\0\xff"),
        "Sent mea",
    ]
    assert rig.turns(text) == 1
    for table in ("channel_inbox", "channel_outbox"):
        assert rig.service.database.query(f"SELECT body FROM {table} WHERE body IS NOT NULL") == []


def test_of_two_gateways_one_holds_the_platform_and_the_other_takes_over(connect, monkeypatch):
    holders, run = [], Webhook.run
    monkeypatch.setattr(
        Webhook, "run", lambda *given: holders.append(threading.current_thread()) or run(*given)
    )
    rig = connect()
    rig.settle()
    with gateway(rig.service, QUICK):
        rig.settle()
        assert len(holders) == 1
        rig.stop()
        rig.settle()

    assert len(set(holders)) == 2
    assert len(rig.platform.sent) == 3


def test_many_messages_with_duplicates_and_restarts_get_one_turn_and_one_reply_each(connect):
    rig = connect()
    rig.platform.planned += ["server", None, None, "rate_limit"] * 4
    storm = Storm(rig.platform, [rig.me, rig.friend], messages=20, most_waiting=6)
    storm.blow(rig.restart, restarts=2, text=lambda mark: rig.script(f"To {mark}", text=mark))
    rig.settle()

    once = {str(number): 1 for number in range(20)}
    assert (turns(rig.service), storm.replies()) == (once, once)
    assert storm.duplicates
    assert storm.is_in_order()


def test_field_report_48_a_message_sent_again_at_once_after_a_restart_and_hours_later(connect, monkeypatch):
    rig = connect()
    incoming = rig.say(text := rig.script("Only once"))
    rig.deliver(incoming)
    rig.reply("Only once")
    rig.restart()
    rig.deliver(incoming)
    rig.stop()
    move_clock(monkeypatch, hours=7)
    rig.platform.age = -7 * 3600
    rig.start()
    rig.settle()
    rig.deliver(incoming)
    rig.settle()

    assert (rig.turns(text), len(rig.replies("Only once"))) == (1, 1)


def test_a_late_yes_to_a_question_that_timed_out_does_not_approve_the_next(connect):
    rig = connect()
    first = rig.ask(rig.script(NEEDS_APPROVAL, "Gave up"), "May I")
    assert "Reply yes / no" in first.text
    rig.service.database.query("UPDATE questions SET expires = asked")
    rig.reply("Gave up")

    second = rig.ask(rig.script(NEEDS_APPROVAL, "Worked out"), "May I")
    rig.ask("yes", "Nothing is approved yet")
    rig.ask("好", "还没有批准")
    assert len(rig.service.questions.pending(rig.site.user)) == 1

    rig.ask(re.search(r"Reply (yes \d+) / no", second.text)[1], "Worked out")
    assert "42" in repr(rig.site.model.requests[-1].messages)


def test_a_server_that_cannot_start_a_channel_gives_way_to_its_holder(connect):
    database, minute = connect(start=False).service.database, timedelta(minutes=1)
    table = HealthTable(database, "slack")

    def shown():
        return [(each.state, each.error) for each in read_health(database.query, ChannelsSettings())]

    table.write_fault("No SDK", minute)
    assert shown() == [("failed", "No SDK")]
    table.write("connected", "", None, minute)
    table.write_fault("No SDK", minute)
    assert shown() == [("connected", "")]
    table.write("stopped", "", None, -minute)
    table.write_fault("No SDK", minute)
    assert shown() == [("failed", "No SDK")]
