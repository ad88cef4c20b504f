"""What is peculiar to Slack. The contract suite holds the rest."""

import re

import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

from tests.channels.alone import Alone
from tests.channels.standin import Incoming
from tests.channels.standins.slack import APP_TOKEN, BOT, TOKEN, Refusal
from wengu.channels import failures
from wengu.channels.values import Address, Attachment, Button, File, Text

pytest.importorskip("slack_sdk")

CHAT = Address("D1")


def push(platform, **fields):
    event = {"type": "message", "channel": "C1", "channel_type": "channel", "user": "U7", "ts": "1.5"}
    platform.call(platform.push_event(event | fields))


def test_a_mention_opens_a_thread_and_its_two_events_are_one_message(bot, platform):
    platform.call(platform.push(Incoming("15", "7", "50", "hello", is_group=True, mentions_bot=True)))
    message = bot.next()
    assert (message.text, message.address.thread, message.is_mention) == ("hello", "15", True)
    assert bot.next() == message


def test_a_reply_under_its_own_message_is_a_mention(bot, platform):
    push(platform, text="more", thread_ts="1.1", parent_user_id=BOT)
    push(platform, text="more", thread_ts="1.2", parent_user_id="U8")
    assert [bot.next().is_mention for _ in range(2)] == [True, False]


def test_a_press_and_a_file_keep_their_thread(bot, platform):
    platform.call(platform.push(Incoming("15", "7", "50", "hello", thread="11", is_group=True)))
    to = bot.next().address
    bot.do("send", to, Text("Run it?", (Button("Yes", "a:1"),)))
    bot.do("upload", to, File("a.txt", b"tea"))
    platform.call(platform.push_press("16", "7", platform.sent[0], "Yes"))
    assert bot.next().address == Address("50", "11", is_group=True)
    assert [message.thread for message in platform.sent] == ["11", "11"]


def test_its_own_messages_and_notices_are_acknowledged_and_passed_over(bot, platform):
    push(platform, text="mine", user=BOT, bot_id="B0WENGU")
    push(platform, subtype="message_changed", message={"text": "edited"})
    platform.call(platform.push_event({"type": "app_home_opened"}, "notice"))
    push(platform, text="hello")
    assert bot.next().text == "hello"
    platform.wait_for(lambda: "notice" in platform.acknowledged)


def test_text_is_read_as_it_was_typed(bot, platform):
    for sent, typed in [
        (" /new", "/new"),
        (f"<@{BOT}> /new", "/new"),
        ("a &lt;b&gt; &amp;lt; c", "a <b> &lt; c"),
        ("read <http://notes.md|notes.md>", "read notes.md"),
        ("<https://a.example/?x=1&amp;y=2>", "https://a.example/?x=1&y=2"),
        ("<https://a.example|the shop>", "[the shop](https://a.example)"),
        ("<mailto:ann@a.example|ann@a.example>", "ann@a.example"),
        ("<@U8> in <#C2|tea>, <!here>", "@U8 in #tea, @here"),
    ]:
        push(platform, text=sent)
        assert bot.next().text == typed


def test_markdown_becomes_mrkdwn(bot, platform):
    body = (
        "# Plan\n\n**a** *b* ~~c~~ [go](https://a.example/?x=1&y=2), https://b.example/x. **注意**这里\n\n"
        "- run\n  ```py\n  if x < 1:\n      y()\n  ```\n\n| 名称 | n |\n|---|---|\n| tea | 2 |"
    )
    bot.do("send", CHAT, Text(body))
    assert platform.sent[0].text == (
        "*Plan*\n\n*a* _b_ ~c~ <https://a.example/?x=1&amp;y=2|go>, <https://b.example/x>. "
        "\u200b*注意*\u200b这里\n\n• run\n  ```\nif x &lt; 1:\n    y()\n```\n\n"
        "```\n名称  n\n----  -\ntea   2\n```"
    )


PIECES = [*"<>|`*\n ", "<!here>", "<@U7>", "&lt;!channel&gt;", "!everyone", "http://a", "[", "](http://b)"]


@given(st.lists(st.sampled_from(PIECES)), st.booleans())
def test_no_text_makes_any_tag_but_a_link(bot, platform, pieces, is_plain):
    bot.do("send", CHAT, Text("x\n\n" + "".join(pieces), is_plain=is_plain))
    assert not re.search("<(?!http)", platform.sent[-1].text)
    assert not platform.sent[-1].mentions_everyone


def test_a_full_message_in_chinese_can_be_edited(bot, platform):
    body = "茶" * bot.adapter.abilities.max_text
    bot.do("edit", CHAT, bot.do("send", CHAT, Text("…")), Text(body))
    assert platform.sent[0].text == body


def test_a_message_is_marked_as_seen_once(bot, platform):
    for _ in range(3):
        bot.do("typing", Address("D1", handle="1.5"))
    assert platform.typing == ["D1"]


def test_each_refusal_is_raised_as_its_kind(bot, platform):
    no_scope = {"ok": False, "error": "missing_scope", "needed": "chat:write"}
    for response, kind, words in [
        (Refusal("not_in_channel").response, failures.RefusedError, "not_in_channel"),
        (Refusal("internal_error").response, failures.RetryError, "internal_error"),
        (Refusal("token_revoked").response, failures.CredentialsError, "token_revoked"),
        (web.json_response(no_scope), failures.RefusedError, "chat:write"),
        (web.Response(status=502, text="Bad Gateway"), failures.RetryError, "HTTP 502"),
        (web.Response(text="{", content_type="application/json"), failures.RetryError, "HTTP 200"),
    ]:
        platform.answers["chat.postMessage"] = lambda _, response=response: response
        with pytest.raises(kind, match=words):
            bot.do("send", CHAT, Text("hi"))


def test_a_rate_limit_says_how_long_to_wait(bot, platform):
    platform.answers["chat.postMessage"] = lambda _: (
        Refusal("ratelimited", 429, {"Retry-After": "17"}).response
    )
    with pytest.raises(failures.RetryError) as raised:
        bot.do("send", CHAT, Text("hi"))
    assert raised.value.after == 17


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"token": APP_TOKEN}, "bot token"),
        ({"app_token": TOKEN}, "app token"),
        ({"app_token": "x"}, "app token"),
    ],
)
def test_the_token_that_is_wrong_is_named(platform, changes, named):
    with pytest.raises(failures.CredentialsError, match=named), Alone("slack", platform, **changes):
        pass


def test_the_sign_in_page_is_not_taken_for_the_file(bot, platform):
    platform.can_read_files = False
    platform.call(platform.push(Incoming("1", "7", "7", "", file=("a.txt", b"tea"))))
    with pytest.raises(failures.RefusedError, match="files:read"):
        bot.do("fetch", bot.next().attachments[0], 1000)


def test_the_token_is_not_sent_for_a_file_on_another_host(bot, platform):
    elsewhere = platform.url.replace("127.0.0.1", "localhost")
    with pytest.raises(failures.RefusedError, match="outside Slack"):
        bot.do("fetch", Attachment("a.txt", f"{elsewhere}/files-pri/F1"), 1000)


def test_a_routine_refresh_loses_nothing(bot, platform):
    platform.call(platform.disconnect("refresh_requested"))
    push(platform, text="during")
    assert bot.next().text == "during"
    assert [method for method, _ in platform.calls].count("apps.connections.open") == 2


def test_socket_mode_turned_off_is_reported(bot, platform):
    platform.call(platform.disconnect("link_disabled"))
    with pytest.raises(failures.CredentialsError, match="Socket Mode"):
        bot.wait_for_the_end()


def test_a_quiet_connection_shows_progress_by_pings(platform):
    with Alone("slack", platform, timeout=1) as bot:
        platform.wait_for(lambda: bot.beats > 1)
