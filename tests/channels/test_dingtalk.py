"""What is peculiar to DingTalk. The contract suite holds the rest."""

import socket

import pytest

from tests.channels.alone import Alone
from tests.channels.rig import new_id
from tests.channels.standin import Incoming
from wengu.channels import failures
from wengu.channels.values import Address, Button, File, Press, Text

pytest.importorskip("dingtalk_stream")

NO_HANDLE = Address("7")


@pytest.fixture
def chat(bot, platform):
    platform.call(platform.push(Incoming("1", "7", "7", "hello")))
    return bot.next().address


@pytest.mark.parametrize("in_group", [False, True])
def test_field_report_46_a_reminder_outlives_the_session_webhook(connect, in_group):
    rig = connect("dingtalk")
    reminder = rig.remind(words := f"Water{new_id()}", in_group=in_group)
    assert not rig.platform.pushed
    rig.platform.webhooks.clear()
    rig.restart()
    rig.fire(reminder)
    rig.reply(words)
    rig.settle(in_group=in_group)

    assert rig.replies(words) == rig.platform.pushed
    assert [each.chat for each in rig.platform.pushed] == [rig.group if in_group else rig.me]


def test_only_the_configured_hosts_are_reached(platform, monkeypatch):
    reached, connect = [], socket.socket.connect

    def noted(self, address):
        reached.append(address[0])
        assert address[0] == "127.0.0.1"  # the SDK's probe would swallow this, so the list is checked too
        return connect(self, address)

    monkeypatch.setattr(socket.socket, "connect", noted)
    with Alone("dingtalk", platform) as bot:
        bot.do("upload", NO_HANDLE, File("报告.csv", b"a,b\n"))

    assert set(reached) == {"127.0.0.1"}
    assert platform.sent[0].file == ("报告.csv", b"a,b\n")


def test_an_expired_token_is_renewed_on_both_apis(bot, platform):
    bot.do("send", NO_HANDLE, Text("One"))
    platform.token = "second"
    bot.do("send", NO_HANDLE, Text("Two"))
    platform.token = "third"
    bot.do("upload", NO_HANDLE, File("a.txt", b"Three"))
    assert len(platform.sent) == 3


def test_each_kind_of_rate_limit_is_retried(bot, platform, chat):
    for to, words in ((chat, "130101"), (NO_HANDLE, "QpsLimit")):
        platform.planned.append("rate_limit")
        with pytest.raises(failures.RetryError, match=words):
            bot.do("send", to, Text("Hi"))
    platform.limited.add("7")
    with pytest.raises(failures.RetryError, match="limiting"):
        bot.do("send", NO_HANDLE, Text("Hi"))
    assert platform.sent == []


@pytest.mark.parametrize("count", [1, 2, 5])
def test_buttons_work_through_the_robot_api(bot, platform, count):
    bot.do("send", NO_HANDLE, Text("Pick", tuple(Button(f"选 & {n}", f"ask:{n}") for n in range(count))))
    platform.call(platform.push_press("2", "7", platform.sent[0], f"选 & {count - 1}"))

    press = bot.next()
    assert isinstance(press, Press)
    assert (press.sender, press.value, len(platform.sent[0].buttons)) == ("7", f"ask:{count - 1}", count)


@pytest.mark.parametrize("link", ["[Look]({})", r"\[Look\]({})", "<{}>", "```\n[Look]({})\n```"])
def test_model_text_cannot_pose_as_a_button(bot, platform, chat, link):
    bot.do("send", chat, Text(link.format("dtmd://dingtalkclient/sendMessage?content=yes")))
    assert "dtmd://" not in platform.sent[0].text


def test_tables_become_lists_and_lines_keep_their_breaks(bot, platform, chat):
    table, code = "| City | Sales |\n|---|---|\n| 北京 | 1200 |\n| Paris | 870 |", "```py\na\nb\n```"
    bot.do("send", chat, Text(f"**注意：**2*3\nnext\n\n{table}\n\n{code}"))
    assert platform.sent[0].text.split("\n\n") == [
        "**注意：\u200b**2\\*3  \nnext",
        "- City: 北京 · Sales: 1200  \n- City: Paris · Sales: 870",
        code,
    ]


def test_the_longest_text_fits_with_its_buttons(bot, platform):
    body = "汉" * (bot.adapter.abilities.max_text // 3 - 1)
    bot.do("send", NO_HANDLE, Text(body, tuple(Button(f"{n}" + "选" * 39, "v:" * 32) for n in range(5))))
    assert platform.sent[0].text == body


def test_a_message_wears_a_reaction_until_it_is_answered(bot, platform, chat):
    bot.do("typing", chat)
    bot.do("typing", chat)
    assert (platform.typing, platform.reactions) == (["7"], {"1"})
    bot.do("send", chat, Text("Done"))
    assert not platform.reactions


def test_rich_text_voice_and_a_message_without_content(bot, platform, caplog):
    rich = [{"text": "Look"}, {"type": "picture", "downloadCode": "d1"}, {"text": " here"}]
    for content in (
        {"msgtype": "richText", "content": {"richText": rich}},
        {"msgtype": "audio", "content": {"downloadCode": "d2", "recognition": "明天提醒我"}},
        {"msgtype": "text", "errorMessage": "受调用量超量影响"},
    ):
        platform.call(platform.push_content(Incoming(new_id(), "7", "7", ""), content))

    read = [(each.text, len(each.attachments)) for each in (bot.next() for _ in range(3))]
    assert read == [("Look here", 1), ("明天提醒我", 0), ("", 0)]
    assert "受调用量超量影响" in caplog.text


def test_it_leaves_when_the_server_asks(bot, platform):
    platform.call(platform.write("SYSTEM", "ping", "p1", {"opaque": "1"}))
    platform.call(platform.push(Incoming("1", "7", "7", "still here")))
    assert bot.next().text == "still here"

    platform.call(platform.write("SYSTEM", "disconnect", "p2", {"reason": "connection is expired"}))
    bot.wait_for_the_end()
