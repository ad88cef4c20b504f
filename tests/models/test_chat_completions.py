import asyncio
import gc
import json
import random
import weakref
from dataclasses import replace

import pytest

from tests.support.asking import HELLO, ask, collect, reply_to
from tests.support.chat_server import ChatServer, Raw, call_chunk, chunk, events
from tests.support.histories import LOOSE, NARROWED
from wengu.core.errors import ModelError
from wengu.core.messages import Image, Message, Reasoning, Text, ToolCall, ToolResult
from wengu.core.model import Reply, Request, Usage
from wengu.core.tool import ToolSpec
from wengu.models.chat_completions import ChatCompletionsModel
from wengu.models.options import ModelOptions


def after(call):
    result = ToolResult(call.id, call.name, "4")
    return replace(
        HELLO, messages=(*HELLO.messages, Message("assistant", (call,)), Message("tool", (result,)))
    )


def test_streams_text_and_then_one_reply_with_usage():
    sent = Reply(Message("assistant", (Text("你好 there"),), "tiny"), usage=Usage(12, 3, 8))
    with ChatServer([sent]) as server:
        *deltas, reply = asyncio.run(collect(ChatCompletionsModel("tiny", server.url)))
    assert [delta.text for delta in deltas] == ["你好 ", "there"]
    assert (reply.message.parts, reply.usage) == (sent.message.parts, sent.usage)
    assert (reply.message.model, server.url in reply.message.issuer) == ("tiny", True)
    assert "Authorization" not in server.headers[0]


def test_sends_history_tools_limit_and_extra_fields():
    call = ToolCall("calculate", {"expression": "2+2"})
    request = replace(after(call), tools=(ToolSpec("calculate", "Sums.", {"type": "object"}),), max_tokens=9)
    with ChatServer(["4", "4"], api_key="secret") as server:
        model = ChatCompletionsModel(
            "tiny", server.url, "secret\n", options=ModelOptions(extra_body={"temperature": 1, "seed": 2})
        )
        ask(model, request, extra_body={"temperature": 0})
        ask(model)
    first, second = server.requests
    assert [message["role"] for message in first["messages"]] == ["system", "user", "assistant", "tool"]
    assert first["tools"][0]["function"]["name"] == "calculate"
    assert (first["max_tokens"], first["temperature"], first["seed"], second["temperature"]) == (9, 0, 2, 1)


def test_an_undecodable_file_name_can_be_sent():
    assert reply_to("ok", Request("", (Message("user", (Text("a\udcff"),)),))).message.text == "ok"


@pytest.mark.parametrize("content_type", ["application/json", "text/event-stream"])
def test_reads_plain_json_from_a_server_that_does_not_stream(content_type):
    calls = [{"function": {"name": "look", "arguments": {"at": 1}}}] * 2
    body = {"choices": [{"message": {"content": "Hm", "tool_calls": calls}}], "usage": {"prompt_tokens": 7}}
    reply = reply_to(Raw(json.dumps(body, indent=2), content_type=content_type))
    assert (reply.message.text, reply.usage) == ("Hm", Usage(7))
    assert [call.arguments for call in reply.message.calls] == [{"at": 1}] * 2


@pytest.mark.parametrize(
    ("response", "stop"),
    [
        (events(chunk(content="Hi"), chunk("stop"), done=False), "end"),
        (events(chunk(content="Hi")), "end"),
        (events(chunk(content="Hi"), chunk("stop"), cut=True), "end"),
        (events({"choices": []}, chunk("STOP", content=[{"type": "text", "text": "Hi"}])), "end"),
        (events(chunk(content="Hi"), {"choices": [{"message": {"content": "Hi"}}]}), "end"),
        (events(chunk("stop", content=None, refusal="Hi", tool_calls=None)), "end"),
        (events(chunk(content="Hi"), chunk("length"), chunk()), "length"),
    ],
)
def test_accepts_each_way_of_ending_an_answer(response, stop):
    reply = reply_to(response)
    assert (reply.message.text, reply.stop) == ("Hi", stop)


def test_joins_a_character_split_between_chunks():
    assert reply_to(events(chunk(content="\ud83d"), chunk("stop", content="\ude00"))).message.text == "😀"


def test_replaces_an_id_that_the_conversation_has_used():
    response = events(call_chunk("{}", "look", id="call_0"), chunk("stop"))
    (call,) = reply_to(response, after(ToolCall("look", id="call_0"))).message.calls
    assert call.id != "call_0"


@pytest.mark.parametrize("reason", ["length", "tool_calls"])
def test_a_cut_off_call_has_a_defect_and_can_go_back_in_the_history(reason):
    (call,) = reply_to(events(call_chunk('{"text": "ab', "write_file"), chunk(reason))).message.calls
    assert "smaller pieces" in call.defect
    assert reply_to("ok", after(call)).message.text == "ok"


def test_the_test_server_refuses_a_call_without_a_result():
    request = after(ToolCall("look"))
    with pytest.raises(ModelError, match="followed by its tool message"):
        reply_to("ok", replace(request, messages=request.messages[:-1]))


def then(request, *messages):
    return replace(request, messages=(*request.messages, *messages))


@pytest.mark.parametrize("sees_images", [True, False])
def test_sends_an_image_or_says_that_there_was_one(sees_images):
    request = Request("", (Message("user", (Text("What?"), Image("image/png", "aGk="))),))
    with ChatServer(["A cat."]) as server:
        ask(ChatCompletionsModel("tiny", server.url, options=ModelOptions(sees_images=sees_images)), request)
    sent = json.dumps(server.requests[0])
    assert ("data:image/png;base64,aGk=" in sent, "cannot see" in sent) == (sees_images, not sees_images)


@pytest.mark.parametrize(
    ("payload", "usage"),
    [
        ({"usage": {"prompt_tokens": 9, "completion_tokens": 2, "cost": 0.5}}, Usage(9, 2, cost=0.5)),
        ({"usage": {"prompt_tokens": 9, "cost": {"total_cost": 0.5}}}, Usage(9, cost=0.5)),
        ({"usage": {"prompt_tokens": 9, "prompt_cache_hit_tokens": 4}}, Usage(9, 0, 4)),
        (
            {"usage": {"prompt_tokens": 9, "prompt_tokens_details": {"cache_write_tokens": 3}}},
            Usage(9, 0, 0, 3),
        ),
        ({"usage": {"prompt_tokens": 9, "completion_tokens": 2, "total_tokens": 30}}, Usage(9, 21)),
        ({"usage": {"input_tokens": 9, "output_tokens": 2, "prompt_tokens_details": None}}, Usage(9, 2)),
        ({"choices": [{"usage": {"prompt_tokens": 9, "cached_tokens": 4}}]}, Usage(9, 0, 4)),
        ({"x_groq": {"usage": {"prompt_tokens": 9}}}, Usage(9)),
    ],
)
def test_reads_usage_in_each_shape(payload, usage):
    assert reply_to(events(chunk("stop", content="Hi"), payload, {"usage": {}})).usage == usage


@pytest.mark.parametrize(
    "delta",
    [
        {"reasoning_content": "Hmm", "reasoning": "Hmm"},
        {"reasoning": "Hmm"},
        {"reasoning_details": [{"type": "reasoning.summary", "summary": "Hmm"}]},
        {"content": [{"type": "thinking", "thinking": [{"type": "text", "text": "Hmm"}]}]},
        {"content": "<think>Hmm</think>"},
    ],
)
def test_reasoning_is_kept_and_not_shown(delta):
    with ChatServer([events(chunk(**delta), chunk("stop", content="Hi"))]) as server:
        *deltas, reply = asyncio.run(collect(ChatCompletionsModel("tiny", server.url)))
    assert ([d.text for d in deltas], reply.message.text, reply.message.reasoning) == (["Hi"], "Hi", "Hmm")


def test_reasoning_with_no_opening_tag_is_taken_back_once_and_then_withheld():
    response = events(chunk(content="Hmm\n"), chunk(content="</think>\n\n"), chunk("stop", content="Hi"))
    with ChatServer([response] * 3) as server:
        model = ChatCompletionsModel("tiny", server.url)
        models = [model, model, ChatCompletionsModel("QwQ-32B", server.url)]
        first, second, named = [asyncio.run(collect(model))[:-1] for model in models]
    assert [type(item).__name__ for item in first] == ["TextDelta", "Setback", "TextDelta"]
    assert second == named == first[-1:]


def test_reasoning_details_go_back_as_whole_blocks():
    block = {"type": "reasoning.text", "index": 0}
    sealed = {"type": "reasoning.encrypted", "index": 1, "data": "xyz"}
    fragments = [block | {"text": "H"}, block | {"text": "m"}, block | {"signature": "sig"}, sealed]
    response = events(*(chunk(reasoning_details=[piece]) for piece in fragments), chunk("stop", content="Hi"))
    with ChatServer([response, "ok"]) as server:
        model = ChatCompletionsModel("tiny", server.url)
        ask(model, then(HELLO, ask(model).message, *HELLO.messages))
    sent = server.requests[1]["messages"][2]["reasoning_details"]
    assert sent == [block | {"text": "Hm", "signature": "sig"}, sealed]


def test_another_models_calls_go_without_its_state_and_with_acceptable_ids():
    call = ToolCall("made up.name", id="fc|" + "x" * 80, state={"extra_content": "secret"})
    theirs = Message("assistant", (Reasoning("secret", {"field": "reasoning"}), call), "other", "other")
    request = then(HELLO, theirs, Message("tool", (ToolResult(call.id, call.name, ""),)))
    with ChatServer(["ok"]) as server:
        ask(ChatCompletionsModel("tiny", server.url), request)
    assert "secret" not in json.dumps(server.requests)


def test_a_call_is_forbidden_when_the_model_must_answer():
    request = replace(HELLO, tools=(ToolSpec("look", "", {}),), must_answer=True)
    with ChatServer([ToolCall("look")]) as server:
        assert ask(ChatCompletionsModel("tiny", server.url), request).message.calls == ()
    assert server.requests[0]["tool_choice"] == "none"


def roles(body):
    return " ".join(message["role"] for message in body["messages"])


def calls(body):
    return [call for message in body["messages"] for call in message.get("tool_calls", ())]


OBJECTIONS = {
    "Unknown parameter: 'stream_options'.": lambda body: "stream_options" in body,
    "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.": lambda body: "max_tokens" in body,
    "Unrecognized request argument supplied: reasoning_effort": lambda body: "reasoning_effort" in body,
    "Tool call id must be a-z, A-Z, 0-9, with a length of 9.": lambda body: len(calls(body)[0]["id"]) != 9,
    "Conversation roles must alternate": lambda body: "user user" in roles(body),
    "Unexpected role 'user' after role 'tool'": lambda body: "tool user" in roles(body),
    "Function call is missing a thought_signature": lambda body: "extra_content" not in calls(body)[0],
}


@pytest.mark.parametrize("held", [*([text] for text in OBJECTIONS), list(OBJECTIONS)])
def test_learns_from_a_refusal_and_remembers(held):
    request = replace(then(after(ToolCall("look")), *HELLO.messages * 2), max_tokens=9)
    with ChatServer(
        ["a", "b"], objection=lambda b: next((t for t in held if OBJECTIONS[t](b)), None)
    ) as server:
        model = ChatCompletionsModel("tiny", server.url, options=ModelOptions(reasoning="low"))
        assert ask(model, request).message.text == "a"
        count = len(server.requests)
        assert ask(model, then(request, *HELLO.messages)).message.text == "b"
    earlier, later = (body["messages"] for body in server.requests[count - 1 :])
    assert later[: len(earlier)] == earlier


def test_a_schema_is_narrowed_only_once_the_server_refuses_it():
    refusal = Raw(
        {"error": {"message": "Invalid schema for function 'find': array schema missing items."}}, 400
    )
    with ChatServer([refusal, "ok"]) as server:
        ask(ChatCompletionsModel("tiny", server.url), replace(HELLO, tools=(LOOSE,)))
    sent = [body["tools"][0]["function"]["parameters"] for body in server.requests]
    assert sent == [LOOSE.parameters, NARROWED]


def test_a_correction_that_does_not_help_is_tried_once_and_forgotten():
    with ChatServer([], objection=lambda body: "bad stream_options") as server:
        model = ChatCompletionsModel("tiny", server.url)
        with pytest.raises(ModelError, match="bad stream_options"):
            ask(model)
    assert len(server.requests) == 2
    assert "stream_options" in model.body(HELLO)


def test_a_request_that_goes_on_from_an_earlier_one_is_sent_as_if_it_were_the_first():
    chance = random.Random(0)
    quirks = [frozenset(), frozenset({"short_call_ids"}), frozenset({"alternate_roles", "echo_reasoning"})]
    messages = [Message("user", (Text("Look around."),))]
    with ChatServer(["ok"] * 30) as server:
        models = [
            ChatCompletionsModel("tiny", server.url, options=ModelOptions(quirks=each)) for each in quirks
        ]
        for step in range(30):
            call = ToolCall("look", {"at": step}, f"call {step}")
            messages += after(call).messages[-2:]
            if chance.random() < 0.3:  # as a compaction or a rewind would
                messages[0] = Message("user", (Text(f"改 {step}"),))
            model = chance.choices(models, [6, 1, 1])[0]
            ask(model, Request("Be brief.", tuple(messages)))
            assert server.requests[-1] == model.body(Request("Be brief.", tuple(map(replace, messages))))
    first = weakref.ref(messages[0])
    messages.clear()
    gc.collect()
    assert first() is None
