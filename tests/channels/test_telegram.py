"""What is peculiar to Telegram. The contract suite holds the rest."""

import logging

import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

from tests.channels.alone import Alone
from tests.channels.rig import STREAMING
from tests.channels.standin import Incoming, Sent
from tests.channels.standins.telegram import BOT, TOKEN, Platform
from tests.support.sandboxes import eventually
from tests.support.turns import Hold
from wengu.channels import failures
from wengu.channels.values import Address, Button, File, Text
from wengu.core import clock

pytest.importorskip("telegram")

CHAT = Address("7")


def heard(bot, **fields):
    message = {"message_id": 1, "chat": {"id": -5, "type": "supergroup"}, "from": {"id": 7}} | fields
    bot.platform.call(bot.platform.push_update({"message": message}))
    return bot.next()


def refusing(status, description="", **more):
    return lambda _: web.json_response({"ok": False, "description": description} | more, status=status)


def test_field_report_50_a_poll_that_is_never_answered_is_abandoned(connect):
    rig = connect("telegram", timeout=1)
    rig.settle()
    rig.platform.polls_to_ignore = 1
    rig.platform.wait_for(lambda: not rig.platform.polls_to_ignore)
    stuck = clock.now()
    rig.ask(text := rig.script("Still here"), "Still here")

    assert (rig.turns(text), len(rig.replies("Still here"))) == (1, 1)
    assert eventually(lambda: rig.health().is_well and rig.health().progress >= stuck)


@pytest.mark.parametrize(
    "to_other_methods",
    [
        lambda _: web.Response(status=404, text="No such page"),
        lambda _: web.json_response({"ok": False}),
        lambda _: web.json_response({"ok": True}),
    ],
    ids=["404", "not-ok", "ok"],
)
def test_a_server_needs_only_two_methods_and_the_barest_objects(connect, to_other_methods):
    def send(fields):
        platform.record(Sent("", fields["chat_id"], text=fields["text"]))
        return web.json_response({"ok": True, "result": {}})

    platform = Platform()
    lacking = ["getMe", "deleteWebhook", "sendChatAction", "editMessageText"]
    platform.answers = dict.fromkeys(lacking, to_other_methods) | {"sendMessage": send}
    rig = connect("telegram", platform, pace=STREAMING)
    text = rig.script(hold := Hold("Once upon "), "Once upon a time")
    platform.call(platform.push_update({"message": {"chat": {"id": int(rig.me)}, "text": text}}))
    rig.reply("Once")
    hold.release()

    assert rig.reply("Once upon a time").chat == rig.me
    assert len(platform.sent) == 2  # the draft that could not be edited, and the reply


def test_it_is_shown_typing_in_the_topic(bot, platform):
    bot.do("typing", Address("-5", "3", is_group=True))
    assert (
        "sendChatAction",
        {"chat_id": "-5", "message_thread_id": "3", "action": "typing"},
    ) in platform.calls


def test_only_its_own_name_is_a_mention(bot):
    for typed, text, is_mention in [
        ("@Wengu_Bot hello", "hello", True),
        ("你好@wengu_bot请总结", "你好请总结", True),
        ("/memory-strength@wengu_bot 3", "/memory-strength 3", True),
        ("/start@wengu_bot", "/help", True),
        ("/new@other_bot", "/new@other_bot", False),
        ("@wengu_bot2 hello", "@wengu_bot2 hello", False),
        ("write to ann@wengu_bot.example", "write to ann@wengu_bot.example", False),
    ]:
        message = heard(bot, text=typed)
        assert (message.text, message.is_mention) == (text, is_mention)


def test_a_reply_to_it_is_a_mention_but_opens_no_thread(bot):
    message = heard(bot, text="more", message_thread_id=3, reply_to_message={"from": BOT})
    assert message.is_mention
    assert message.address == Address("-5", is_group=True)


def test_a_message_in_a_topic_that_it_made_is_no_mention(bot):
    notice = {"from": BOT, "forum_topic_created": {"name": "Tea"}}
    message = heard(bot, text="hi", message_thread_id=3, is_topic_message=True, reply_to_message=notice)
    assert not message.is_mention
    assert message.address == Address("-5", "3", is_group=True)


def test_notices_and_edits_are_passed_over_and_a_sticker_is_not(bot, platform):
    chat = {"id": 7, "type": "private"}
    platform.call(platform.push_update({"message": {"message_id": 1, "chat": chat, "pinned_message": {}}}))
    platform.call(platform.push_update({"edited_message": {"message_id": 1, "chat": chat, "text": "x"}}))
    message = heard(bot, sticker={"file_id": "s"})
    assert (message.address.chat, message.text, message.attachments) == ("-5", "", ())


def test_markdown_becomes_telegrams_html(bot, platform):
    body = (
        "# Plan\n\n**a < b** & [go](https://a.example/?x=1&y=2) [Ann](tg://user?id=7)\n\n> one\n>> two\n\n"
        "- run\n  ```py\n  if x:\n      y()\n  ```\n\n| 名称 | n |\n|---|---|\n| tea | 2 |"
    )
    bot.do("send", CHAT, Text(body))
    assert platform.sent[0].text == (
        '<b>Plan</b>\n\n<b>a &lt; b</b> &amp; <a href="https://a.example/?x=1&amp;y=2">go</a> '
        "Ann (tg://user?id=7)\n\n<blockquote>one\n\ntwo</blockquote>\n\n"
        '• run\n  <pre><code class="language-py">if x:\n    y()</code></pre>\n\n'
        "<pre><code>名称  n\n----  -\ntea   2</code></pre>"
    )


@given(st.lists(st.sampled_from([*'*_`<>&"\n |x😀', "**", "~~", "```", "> ", "- ", "</b>", "[a](http://b)"])))
def test_any_markdown_is_accepted(bot, platform, pieces):
    bot.do("send", CHAT, Text("x\n\n" + "".join(pieces)))
    assert platform.sent[-1].text.startswith("x")


def test_an_emoji_counts_twice_towards_the_limit(bot):
    assert bot.adapter.size("😀" * 2048) == bot.adapter.abilities.max_text
    bot.do("send", CHAT, Text("😀" * 2048))
    with pytest.raises(failures.RefusedError, match="too long"):
        bot.do("send", CHAT, Text("😀" * 2049))


def test_an_update_that_cannot_be_read_does_not_hold_up_the_next(bot, platform):
    broken = {"chat": {"id": 7}, "document": {"file_name": "has no id"}}
    platform.call(platform.push_update({"message": broken}))
    assert heard(bot, text="Next").text == "Next"


def test_an_edit_removes_buttons_and_may_change_nothing(bot, platform):
    sent = bot.do("send", CHAT, Text("Run it?", (Button("Yes", "a:1"),)))
    assert platform.sent[0].buttons == {"Yes": "a:1"}
    for _ in range(2):
        bot.do("edit", CHAT, sent, Text("Run it?"))
    assert platform.sent[0].buttons == {}


def test_each_refusal_is_raised_as_its_kind_without_the_token(bot, platform):
    for answer, kind in [
        (refusing(200, "Bad Request: chat not found"), failures.RefusedError),
        (refusing(200, "Internal Server Error", error_code=500), failures.RetryError),
        (refusing(403, "Forbidden: bot was kicked from the group chat"), failures.RefusedError),
        (refusing(403, "Forbidden: bot was blocked by the user"), failures.DormantError),
        (refusing(401, "Unauthorized"), failures.CredentialsError),
        (refusing(404, f"No route for /bot{TOKEN}/sendMessage"), failures.RefusedError),
        (lambda _: web.Response(text="<html>Sign in to this network</html>"), failures.RetryError),
    ]:
        platform.answers["sendMessage"] = answer
        with pytest.raises(kind) as raised:
            bot.do("send", CHAT, Text("hi"))
        assert TOKEN not in str(raised.value)


def test_a_rate_limit_says_how_long_to_wait(bot, platform):
    platform.answers["sendMessage"] = refusing(200, error_code=429, parameters={"retry_after": 17})
    with pytest.raises(failures.RetryError) as raised:
        bot.do("send", CHAT, Text("hi"))
    assert raised.value.after == 17


def test_a_group_that_became_a_supergroup_is_followed(bot, platform):
    moved = refusing(400, "Bad Request: group chat was upgraded", parameters={"migrate_to_chat_id": -1005})
    platform.answers["sendMessage"] = lambda fields: moved(fields) if fields["chat_id"] == "-5" else None
    bot.do("send", Address("-5", is_group=True), Text("hi"))
    assert [message.chat for message in platform.sent] == ["-1005"]


def test_an_image_that_is_refused_as_a_photo_goes_as_a_file(bot, platform):
    platform.answers["sendPhoto"] = refusing(400, "Bad Request: PHOTO_INVALID_DIMENSIONS")
    bot.do("upload", Address("7", "3"), File("图.png", b"pixels", is_image=True))
    assert [(message.thread, message.file) for message in platform.sent] == [("3", ("图.png", b"pixels"))]


def test_a_file_past_telegrams_own_limit_is_too_large(bot, platform):
    platform.call(platform.push(Incoming("1", "7", "7", "", file=("big.csv", bytes(21 << 20)))))
    with pytest.raises(failures.TooLargeError):
        bot.do("fetch", bot.next().attachments[0], 100 << 20)


def test_the_token_is_in_no_log(platform, caplog):
    caplog.set_level(logging.DEBUG)
    with Alone("telegram", platform) as bot:
        platform.call(platform.push(Incoming("1", "7", "7", "", file=("a.txt", b"tea"))))
        assert bot.do("fetch", bot.next().attachments[0], 100).data == b"tea"
    assert TOKEN.partition(":")[2] not in caplog.text


@pytest.mark.parametrize("token", ["4242:wrong", "not a\ntoken/{token}"])
def test_a_wrong_token_is_named_as_the_cause(platform, token):
    with (
        pytest.raises(failures.CredentialsError, match="Check the token"),
        Alone("telegram", platform, token=token),
    ):
        pass


def test_a_webhook_left_by_another_program_is_removed(platform):
    platform.webhook = "https://old.example"
    with Alone("telegram", platform) as bot:
        assert heard(bot, text="hi").text == "hi"


def test_a_second_program_on_the_token_is_reported(bot, platform):
    platform.answers["getUpdates"] = refusing(409, "Conflict: terminated by other getUpdates request")
    platform.call(platform.push_update({}))
    with pytest.raises(failures.RetryError, match="409 Conflict: terminated by other"):
        bot.wait_for_the_end()
