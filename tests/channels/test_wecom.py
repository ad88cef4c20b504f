"""What is peculiar to WeCom. The contract suite holds the rest."""

import io
import random

import pytest
from openpyxl import Workbook

from tests.channels.alone import Alone
from tests.channels.rig import new_id
from tests.channels.standin import Incoming
from tests.support.turns import Hold
from wengu.channels import failures
from wengu.channels.values import Address, Attachment, Button, File, Text

pytest.importorskip("aibot")


@pytest.fixture
def bot(platform, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", platform.environment()["SSL_CERT_FILE"])
    with Alone("wecom", platform) as bot:
        yield bot


@pytest.fixture
def chat(bot, platform):
    platform.call(platform.push(Incoming("1", "7", "7", "hello")))
    return bot.next().address


def test_field_report_47_a_reply_outlives_a_lapsed_subscription(connect):
    rig = connect("wecom")
    rig.say(text := rig.script(hold := Hold(), "Not lost"))
    assert hold.is_reached()
    rig.platform.wait_for(lambda: rig.platform.typing)
    rig.platform.is_subscribed = False
    hold.release()
    rig.reply("Not lost")
    rig.settle()

    assert rig.platform.refusals == [846609, 846605]
    assert rig.replies("Not lost") == rig.platform.pushed
    assert (len(rig.platform.pushed), rig.platform.subscriptions, rig.turns(text)) == (1, 2, 1)


def test_a_file_is_named_by_its_download_or_else_for_its_content(connect):
    book, saved = Workbook(), io.BytesIO()
    book.active.append([cell := f"Plum{new_id()}"])
    book.save(saved)
    rig = connect("wecom")
    for given, saved_as in [("../销售 表.xlsx", "/销售_表.xlsx"), ("", "/file.xlsx")]:
        rig.ask("", "Done", file=(given, saved.getvalue()))
        assert all(word in rig.site.model.requests[-1].messages[-1].text for word in (cell, saved_as))


def test_the_reply_fills_the_bubble_that_showed_work(bot, platform, chat):
    bot.do("typing", chat)
    bot.do("typing", chat)
    assert len(platform.open_streams) == 1
    bot.do("send", chat, Text("First"))
    bot.do("send", chat, Text("Second"))

    assert [each.text for each in platform.sent] == ["First", "Second"]
    assert not platform.open_streams
    assert not platform.pushed


def test_buttons_that_are_refused_do_not_fail_their_text(bot, platform, chat, caplog):
    bot.do("send", chat, Text("Pick", tuple(Button(f"{n}", f"{n}") for n in range(7))))
    assert [(each.text, each.buttons) for each in platform.sent] == [("Pick", {})]
    assert "40016" in caplog.text


def test_a_large_file_goes_in_chunks(bot, platform):
    data = random.Random(1).randbytes(600_000)
    bot.do("upload", Address("7"), File("报告.bin", data))
    assert platform.sent[0].file == ("报告.bin", data)


def test_a_mixed_message_is_decrypted_up_to_the_limit(bot, platform):
    items = [
        {"msgtype": "text", "text": {"content": "@温故\u2005ask @李雷"}},
        {"msgtype": "image", "image": platform.offer("a.png", data := b"x" * 64)},
    ]
    incoming = Incoming("1", "7", "50", "", is_group=True)
    platform.call(platform.push_content(incoming, {"msgtype": "mixed", "mixed": {"msg_item": items}}))
    message = bot.next()
    [image] = message.attachments

    assert (message.text, bot.do("fetch", image, 64).data) == ("ask @李雷", data)
    with pytest.raises(failures.TooLargeError):
        bot.do("fetch", image, 63)
    with pytest.raises(failures.RefusedError, match="decrypt"):
        bot.do("fetch", Attachment("image", image.source.replace("AAEC", "BBBB")), 64)


def test_an_address_at_the_end_is_not_taken_for_the_mention(bot, platform):
    text = {"msgtype": "text", "text": {"content": "Now @Wengu write to ada@example.com"}}
    platform.call(platform.push_content(Incoming("1", "7", "50", "", is_group=True), text))
    assert bot.next().text.endswith("ada@example.com")


def test_a_broken_message_and_other_events_are_passed_over(bot, platform):
    platform.call(platform.push_content(Incoming("1", "7", "7", ""), {"msgtype": "text"}))
    platform.call(
        platform.push_event({"msgid": "2", "from": {"userid": "7"}, "event": {"eventtype": "enter_chat"}})
    )
    platform.call(
        platform.push_content(Incoming("3", "7", "7", ""), {"msgtype": "voice", "voice": {"content": "你好"}})
    )
    assert bot.next().text == "你好"


def test_a_second_program_on_the_same_robot_is_named(bot, platform):
    platform.call(platform.push_event({"msgid": "1", "event": {"eventtype": "disconnected_event"}}))
    with pytest.raises(failures.RetryError, match="Another program") as raised:
        bot.wait_for_the_end()
    assert raised.value.after


def test_an_unknown_certificate_is_not_given_the_secret(platform):
    with pytest.raises(failures.RetryError, match="SSLCertVerificationError"), Alone("wecom", platform):
        pass
    assert platform.subscriptions == 0
