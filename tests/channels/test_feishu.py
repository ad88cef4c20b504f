"""What is peculiar to Feishu. The contract suite holds the rest."""

import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

pytest.importorskip("lark_channel")

from tests.channels.alone import Alone
from tests.channels.standin import Incoming
from tests.channels.standins.feishu import BOT
from wengu.channels import failures
from wengu.channels.dialects import CommonMark
from wengu.channels.values import Address, Attachment, Button, Text
from wengu.core.messages import ToolCall
from wengu.slash.markdown import parse

CHAT = Address("oc_1")
TABLE = "| City | Sales |\n| --- | --- |\n| 北京 | 1200 |\n| Paris | 870 |"


def test_field_report_48_a_message_that_comes_again_as_a_new_event_is_one_turn(connect):
    rig = connect("feishu")
    incoming = rig.say(text := rig.script("Only once"))
    rig.reply("Only once")
    rig.restart()
    rig.deliver(incoming)  # the stand-in gives each delivery its own event_id
    rig.settle()

    assert (rig.turns(text), len(rig.replies("Only once"))) == (1, 1)
    assert rig.platform.acknowledged.count(incoming.id) >= 2


def test_what_could_not_be_stored_is_not_acknowledged_and_comes_again(bot, platform):
    async def fail(_):
        raise RuntimeError("The disk is full.")

    bot.receive = fail
    platform.call(platform.push(Incoming("1", "7", "7", "keep me")))
    with pytest.raises(RuntimeError):
        bot.wait_for_the_end()
    assert platform.acknowledged == []

    with Alone("feishu", platform) as again:
        assert again.next().text == "keep me"
        assert platform.wait_for(lambda: platform.acknowledged) == ["1"]


def test_field_report_49_a_table_goes_in_a_card_and_falls_back_to_aligned_text(connect):
    rig, markdown = connect("feishu"), f"# Totals\n\n**Up** again\n\n{TABLE}"
    card = rig.platform.cards[rig.ask(rig.script(markdown), "Totals").id]
    assert card["schema"] == "2.0"
    assert card["body"]["elements"][0] == {"tag": "markdown", "content": markdown}

    rig.platform.planned += ["format", "format"]  # the rich card, and then a plain one with the buttons
    plain = rig.ask(rig.script(ToolCall("read_file", {"path": "sales.csv"}), markdown), "Totals")
    assert plain.id not in rig.platform.cards
    assert plain.text == "Totals\n\nUp again\n\nCity   Sales\n-----  -----\n北京   1200\nParis  870"


def test_more_tables_than_a_card_may_hold_keep_every_cell(bot, platform):
    bot.do("send", CHAT, Text("\n\n".join([TABLE] * 6)))
    assert (platform.sent[0].text.count("北京"), platform.sent[0].text.count("| 北京 |")) == (6, 3)


@pytest.mark.parametrize("unit", ['"', "汉", "*"])
def test_the_longest_text_fits_in_a_card_with_its_buttons(bot, platform, unit):
    each = bot.adapter.size(f"a {unit * 2}") - bot.adapter.size(f"a {unit}")
    body = "a " + unit * ((bot.adapter.abilities.max_text - 10) // each)
    bot.do("send", CHAT, Text(body, tuple(Button(f"选项{n}" * 10, "v" * 64) for n in range(8))))
    assert len(platform.sent[0].buttons) == 8


PIECES = ["<", "&lt;", "at id=all>", "@all>", "[", "]", "()", "(http://a.test)", "\\!", "`", "**", "\n", " "]


@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
@example("<[at id=all>]()")
@example("[<]()at id=all>")
@example("\\![x](http://a.test)")
def test_no_markdown_renders_as_a_mention_or_an_image(markdown):
    rendered = CommonMark().render(markdown)
    assert not re.search("<at|<@", rendered)
    assert all(child.type != "image" for token in parse(rendered) for child in token.children or ())


def test_a_rich_message_keeps_its_links_names_and_images(bot, platform):
    first = [
        {"tag": "at", "user_id": "@_user_1"},
        {"tag": "text", "text": " ask "},
        {"tag": "at", "user_id": "@_user_2"},
    ]
    second = [{"tag": "a", "text": "this", "href": "https://example.com"}, {"tag": "img", "image_key": "k/1"}]
    incoming = Incoming("1", "7", "50", "", is_group=True, mentions_bot=True)
    platform.call(platform.push_content(incoming, "post", {"content": [first, second]}, others=["李雷"]))

    message = bot.next()
    assert (message.text, message.is_mention) == ("ask @李雷\nthis (https://example.com)", True)
    assert message.attachments == (Attachment("image", "1/resources/k%2F1?type=image"),)


def test_an_event_in_several_frames_is_put_together(bot, platform):
    platform.call(platform.push(Incoming("1", "7", "7", text := "长" * 5000)))
    assert bot.next().text == text


def test_its_own_message_and_a_broken_event_are_passed_over(bot, platform):
    platform.call(platform.push(Incoming("1", BOT, "7", "mine")))
    platform.call(platform.push_event("2", "im.message.receive_v1", {"message": None}, "e2"))
    platform.call(platform.push_content(Incoming("3", "7", "7", ""), "sticker", {"file_key": "k"}))

    sticker = bot.next()
    assert (sticker.id, sticker.text, sticker.attachments) == ("3", "", ())
    platform.wait_for(lambda: platform.acknowledged == ["1", "2", "3"])


def test_a_repeated_send_is_one_message_and_a_revoked_token_is_renewed(bot, platform):
    first = bot.do("send", CHAT, Text("Once", key="k1"))
    platform.token = "t-second"
    assert bot.do("send", CHAT, Text("Once", key="k1")) == first
    assert len(platform.sent) == 1


@pytest.mark.parametrize(("was_plain", "is_plain"), [(True, False), (False, True)])
def test_a_card_and_a_text_can_each_be_edited_into_the_other_form(bot, platform, was_plain, is_plain):
    sent = bot.do("send", CHAT, Text("Draft", is_plain=was_plain))
    bot.do("edit", CHAT, sent, Text('Final <at user_id="all"></at>', is_plain=is_plain))

    [message] = platform.sent
    assert (message.text[:5], message.is_plain, message.mentions_everyone) == ("Final", True, False)


def test_a_rate_limit_says_how_long_to_wait(bot, platform):
    platform.planned.append("rate_limit")
    with pytest.raises(failures.RetryError, match="99991400") as raised:
        bot.do("send", CHAT, Text("Hi"))
    assert raised.value.after == 0


def test_a_wrong_secret_is_read_out_of_an_http_200(platform):
    with pytest.raises(failures.CredentialsError, match="10014"), Alone("feishu", platform, app_secret="no"):
        pass
