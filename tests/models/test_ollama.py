import asyncio
from dataclasses import replace

import pytest

from tests.support.agents import calculate
from tests.support.asking import HELLO, ask, collect
from tests.support.ollama_server import OllamaServer, done, line, lines
from wengu import Agent
from wengu.core.errors import ModelError
from wengu.core.messages import Image, Message, Text
from wengu.core.model import Request, Usage
from wengu.core.tool import ToolSpec
from wengu.models.ollama import DEFAULT_WINDOW, OllamaModel
from wengu.models.options import ModelOptions

WITH_TOOL = replace(HELLO, tools=(ToolSpec("look", "", {"type": "object"}),))


def model_on(server, **options):
    return OllamaModel("big", server.root, options=ModelOptions(**options))


@pytest.mark.parametrize("path", ["", "/", "/v1", "/v1/", "/api", "/api/chat", "/v1/chat/completions"])
def test_accepts_the_address_as_people_give_it(path):
    with OllamaServer(["Hi"]) as server:
        assert ask(OllamaModel("big", server.root + path)).message.text == "Hi"


def test_streams_the_answer_and_sends_its_thinking_back():
    response = lines(line(thinking="Hmm"), line(content="你好"), line(content="!"), done("length"))
    with OllamaServer([response, "ok"]) as server:
        model = model_on(server, reasoning="high", extra_body={"options": {"seed": 1}})
        *deltas, reply = asyncio.run(collect(model, replace(HELLO, max_tokens=9)))
        ask(model, replace(HELLO, messages=(*HELLO.messages, reply.message, *HELLO.messages)))
    first, second = server.requests
    assert ([delta.text for delta in deltas], reply.stop, reply.usage) == (
        ["你好", "!"],
        "length",
        Usage(10, 5, 4),
    )
    assert first["options"] == {"num_predict": 9, "seed": 1, "num_ctx": DEFAULT_WINDOW}
    assert (first["think"], second["messages"][2]["thinking"]) == (True, "Hmm")


@pytest.mark.parametrize(
    ("card", "setting", "window"),
    [
        ({}, None, DEFAULT_WINDOW),
        ({}, 65_536, 65_536),
        ({"trained": 8192}, None, 8192),
        ({"trained": 8192}, 65_536, 8192),
        ({"parameters": 'stop   "x"\nnum_ctx      40000'}, None, 40_000),
    ],
)
def test_the_window_that_it_reports_is_the_one_that_the_server_runs(card, setting, window):
    with OllamaServer(["Hi"], **card) as server:
        model = model_on(server, context_window=setting)
        assert asyncio.run(model.find_window()) == window
        ask(model)
    assert server.windows == [window]


def test_an_agent_sets_the_window_even_when_given_the_compatible_address(tmp_path):
    with (
        OllamaServer([[calculate("6*7"), calculate("1+1")], "42"]) as server,
        Agent(workspace=tmp_path, model_provider="ollama", model_name="big", api_base=server.url) as agent,
    ):
        assert agent.run("Work it out.").output == "42"
        assert server.windows == [asyncio.run(agent.model.find_window())] * 2 == [DEFAULT_WINDOW] * 2
    assert [message["tool_name"] for message in server.requests[1]["messages"][-2:]] == ["calculate"] * 2


@pytest.mark.parametrize(("capabilities", "images"), [(("vision",), ["aGk="]), ((), None)])
def test_asks_only_for_what_the_model_can_do(capabilities, images):
    request = Request("", (Message("user", (Text("What?"), Image("image/png", "aGk="))),))
    with OllamaServer(["A cat."], capabilities=capabilities) as server:
        ask(model_on(server, reasoning="low"), request)
    assert server.requests[0]["messages"][0].get("images") == images


def test_recovers_a_call_left_in_the_text_unless_the_model_must_answer():
    with OllamaServer(['<tool_call>{"name": "look", "arguments": {}}</tool_call>'] * 2) as server:
        assert [call.name for call in ask(model_on(server), WITH_TOOL).message.calls] == ["look"]
        assert ask(model_on(server), replace(WITH_TOOL, must_answer=True)).message.calls == ()
    assert ["tools" in body for body in server.requests] == [True, False]


@pytest.mark.parametrize(
    ("response", "kind"),
    [
        (lines(line(content="Half")), "cut_stream"),
        (lines(line(content="Half"), {"error": "model runner has unexpectedly stopped"}), "server"),
        (lines({"error": "the input length exceeds the context length"}), "context_overflow"),
        (lines(line(content=[1]), done()), "server"),
    ],
)
def test_half_an_answer_is_a_failure(response, kind):
    with OllamaServer([response]) as server, pytest.raises(ModelError) as caught:
        ask(model_on(server))
    assert caught.value.kind == kind


def test_says_how_to_fetch_a_missing_model():
    with OllamaServer([]) as server:
        model = OllamaModel("other", server.root)
        assert asyncio.run(model.find_window()) is None
        with pytest.raises(ModelError, match="ollama pull other"):
            ask(model)


@pytest.mark.parametrize(
    ("offered", "effort", "sent"),
    [
        (["low", "medium", "high"], "high", "high"),
        (["low", "medium", "high"], "off", "low"),
        ([False, "low", "high"], "off", False),
        ([False, True], "low", True),
        (None, "off", False),
    ],
)
def test_the_effort_is_sent_as_a_value_that_the_model_lists(offered, effort, sent):
    with OllamaServer(["Hi"], think=offered) as server:
        ask(model_on(server, reasoning=effort))
    assert server.requests[0]["think"] == sent
