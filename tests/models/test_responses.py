import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import histories
from tests.support.histories import AWKWARD, HELLO, failure_of, reply_to, request, results_for, streamed
from tests.support.responses_server import (
    ResponsesServer,
    answer,
    called,
    ending,
    error,
    events,
    item_events,
    said,
    thought,
)
from tests.support.stream_server import Streamed
from wengu.core.model import Usage
from wengu.models.chat_completions import ChatCompletionsModel
from wengu.models.failures import BadResponse
from wengu.models.options import ModelOptions
from wengu.models.responses import ResponsesModel
from wengu.models.responses_reply import ReplyAssembler

HALF = list(item_events(said("Half an")))[:-1]


@pytest.fixture(autouse=True)
def _ambient_openai(monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "ambient")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: ambient\nAuthorization: Bearer ambient")


def model_on(server, name="gpt-5", key="dummy-key", **options):
    return ResponsesModel(name, server.url, key, options=ModelOptions(**options))


def test_text_streams_and_usage_is_reported():
    with ResponsesServer(answer(said("你好 there"))) as server:
        *deltas, reply = streamed(model_on(server))
    assert [delta.text for delta in deltas] == ["你好 ", "there"]
    assert (reply.message.text, reply.message.model, reply.stop) == ("你好 there", "gpt-5", "end")
    assert reply.usage == Usage(100, 20, 64)
    assert server.requests[0]["store"] is False
    assert server.requests[0]["include"] == ["reasoning.encrypted_content"]


def test_reasoning_phase_and_parallel_calls_go_back_in_order():
    calls = called("read", '{"path":"a"}', "c1"), called("read", '{"path":"b"}', "c2")
    script = answer(thought("Plan"), said("Looking.", phase="commentary"), *calls), answer(said("Done."))
    with ResponsesServer(*script) as server:
        message = reply_to(model_on(server, reasoning="low")).message
        reply_to(model_on(server), request(HELLO, message, results_for(message)))
    assert (message.reasoning, [call.arguments["path"] for call in message.calls]) == ("Plan", ["a", "b"])
    first, second = (body["input"] for body in server.requests)
    assert second[:2] == [*first, thought("Plan")]
    assert second[2]["phase"] == "commentary"
    assert [item["call_id"] for item in second[3:]] == ["c1", "c2", "c1", "c2"]
    assert server.requests[0]["reasoning"]["effort"] == "low"


@pytest.mark.parametrize("items", [(thought("Only this"),), (thought("Not sealed", None), said("Hi"))])
def test_reasoning_that_the_server_would_refuse_is_not_sent_back(items):
    with ResponsesServer(answer(*items), answer(said("ok"))) as server:
        message = reply_to(model_on(server)).message
        assert reply_to(model_on(server), request(HELLO, message, HELLO)).message.text == "ok"


def test_an_awkward_history_is_accepted_without_another_models_state():
    with ResponsesServer(answer(said("ok"))) as server:
        reply_to(model_on(server, "gpt-4.1"), request(*AWKWARD, max_tokens=1, must_answer=True))
    sent = json.dumps(server.requests[0])
    assert "data:image/png;base64,aGk=" in sent
    assert "theirs" not in sent
    assert (server.requests[0]["tool_choice"], len(server.requests[0]["tools"])) == ("none", 1)


@pytest.mark.parametrize(("key", "header"), [("dummy-key", "Bearer dummy-key"), (None, None)])
def test_nothing_is_taken_from_the_environment(key, header):
    with ResponsesServer(answer(said("ok"))) as server:
        reply_to(ResponsesModel("gpt-5", f"{server.url}?api-version=1", key))
    assert server.headers[0]["Authorization"] == header
    assert "ambient" not in str(server.headers[0])
    assert server.paths == ["/v1/responses?api-version=1"]


@pytest.mark.parametrize("is_finished", [True, False])
def test_cut_off_arguments_are_a_defect(is_finished):
    sent = list(item_events(called("read", '{"path":"a', "c1")))[: None if is_finished else -1]
    with ResponsesServer(events(*sent, ending("max_output_tokens"))) as server:
        reply = reply_to(model_on(server))
    assert (reply.stop, reply.message.calls[0].arguments) == ("length", {})
    assert "cut off" in reply.message.calls[0].defect


@pytest.mark.parametrize(
    ("response", "kind"),
    [
        (error(401, "Incorrect API key provided: dummy-key"), "auth"),
        (error(429, "You exceeded your current quota", "insufficient_quota"), "billing"),
        (error(404, "The model `x` does not exist", "model_not_found"), "unknown_model"),
        (error(400, "Your input exceeds the context window.", "context_length_exceeded"), "context_overflow"),
        (
            error(400, "The encrypted content could not be verified.", "invalid_encrypted_content"),
            "bad_signature",
        ),
        (error(500, "Sorry"), "server"),
        (events(*HALF), "cut_stream"),
        (events(*HALF, then="drop"), "cut_stream"),
        (Streamed([b'data: {"type":\n\n'], "text/event-stream"), "cut_stream"),
        (events(*HALF, ending("content_filter")), "content_policy"),
        (events(*HALF, {"type": "error", "code": "rate_limit_exceeded", "message": "Wait"}), "rate_limit"),
        (events(*HALF, {"type": "error", "error": {"code": "context_length_exceeded"}}), "context_overflow"),
        (
            events(*HALF, {"type": "response.failed", "response": {"error": {"code": "server_error"}}}),
            "server",
        ),
        *(
            (events(*HALF, {"type": "response.failed", "response": {"error": {"code": code}}}), kind)
            for code, kind in {
                "bio_policy": "content_policy",
                "misalignment_policy_violation": "content_policy",
                "invalid_prompt": "bad_format",
                "invalid_base64_image": "bad_format",
            }.items()
        ),
        (error(429, "Stopped", "project_spend_limit_exceeded"), "billing"),
        (Streamed([b"<html>"], "text/html"), "setup"),
    ],
)
def test_a_failure_has_its_kind_and_is_not_retried(response, kind):
    with ResponsesServer(response) as server:
        failure = failure_of(model_on(server))
    assert (failure.kind, len(server.requests)) == (kind, 1)
    assert "dummy-key" not in str(failure)


def test_retry_after_is_passed_on():
    with ResponsesServer(error(429, "Slow down", **{"Retry-After": "7"})) as server:
        assert failure_of(model_on(server)).retry_after == 7


def test_a_silent_server_times_out():
    with ResponsesServer(events(then="stall")) as server:
        assert failure_of(model_on(server, first_byte_timeout=0.05)).kind == "timeout"


def test_cancelling_hangs_up():
    with ResponsesServer(events(*HALF, then="stall")) as server:
        histories.cancel_after_first_delta(model_on(server))
        assert server.hung_up.wait(10)


_GOOD = list(item_events(thought("a"), said("b"), called("read", "{}", "c")))
_JUNK = st.sampled_from([None, 0, 7, "", "x", [], [1], {}, {"type": []}, {"type": "function_call"}])
_DAMAGE = st.dictionaries(st.sampled_from(["output_index", "item", "delta"]), _JUNK, max_size=1)


@given(st.lists(st.tuples(st.sampled_from(_GOOD), _DAMAGE), max_size=12))
def test_disordered_and_damaged_events_give_distinct_calls_or_a_stated_failure(damaged):
    assembler = ReplyAssembler("m", "m at here")
    with suppress(BadResponse):
        for event, damage in [*damaged, (ending(), {})]:
            assembler.add(event | damage)
        calls = assembler.finish(()).message.calls
        assert len({call.id for call in calls}) == len(calls)


@pytest.mark.parametrize(
    ("name", "wanted", "sent"),
    [
        ("gpt-5.4", "high", "high"),
        ("gpt-5.4", "off", "none"),
        ("gpt-5-mini-2025-08-07", "off", "minimal"),
        ("openai/o4-mini", "off", "low"),
        ("gpt-5-pro", "off", "high"),
        ("gpt-5.1-codex", "off", "low"),
        ("gpt-6-astra", "off", "low"),
        ("gpt-6.1-sol", "off", "low"),
        ("gpt-6-luna", "off", "none"),
    ],
)
def test_only_an_effort_that_the_model_takes_is_asked_for_and_never_a_summary(name, wanted, sent):
    with ResponsesServer(answer(said("ok"))) as server:
        reply_to(model_on(server, name, reasoning=wanted))
    assert server.requests[0]["reasoning"] == {"effort": sent}
    assert ("include" in server.requests[0]) == (sent != "none")


TOOLS_REFUSED = (
    "Function tools with reasoning_effort are not supported here. Please use /v1/responses instead."
)


class RefusesChat(ResponsesServer):
    def __init__(self, refusal, *script):
        self._refusal = refusal
        super().__init__(*script)

    def refusal(self, path, headers, body):
        return self._refusal if "/chat/completions" in path else super().refusal(path, headers, body)


@pytest.mark.parametrize(
    "refusal", [error(400, TOOLS_REFUSED), error(404, "This model is only supported in v1/responses.")]
)
def test_a_chat_model_moves_to_responses_when_the_server_says_to(refusal):
    script = answer(thought("Plan"), called("read", "{}", "c1")), answer(said("Done."))
    with RefusesChat(refusal, *script) as server:
        url, options = f"{server.url}/chat/completions?api-version=1", ModelOptions(reasoning="high")
        model = ChatCompletionsModel("gpt-6-astra", url, "dummy-key", options=options)
        message = reply_to(model).message
        assert reply_to(model, request(HELLO, message, results_for(message))).message.text == "Done."
    assert server.paths[-2:] == ["/v1/responses?api-version=1"] * 2
    assert server.headers[-1]["Authorization"] == "Bearer dummy-key"
    assert server.requests[-1]["reasoning"] == {"effort": "high"}
    assert thought("Plan") in server.requests[-1]["input"]


def test_a_gateway_without_responses_is_reported_by_its_first_refusal_and_stays_on_chat():
    with RefusesChat(error(400, TOOLS_REFUSED), *[error(404, "Not Found")] * 2) as server:
        model = ChatCompletionsModel("gpt-6-astra", server.url)
        assert all(TOOLS_REFUSED in str(failure_of(model)) for _ in range(2))
    assert server.paths == ["/v1/chat/completions", "/v1/responses"] * 2


def test_a_schema_is_narrowed_to_what_openai_takes():
    with ResponsesServer(answer(said("ok"))) as server:
        reply_to(model_on(server), request(tools=(histories.LOOSE,)))
    assert server.requests[0]["tools"][0]["parameters"] == histories.NARROWED
