import json
import sys

import pytest
from botocore.exceptions import NoCredentialsError
from hypothesis import given
from hypothesis import strategies as st

from tests.support import histories
from tests.support.bedrock_server import (
    BedrockServer,
    answer,
    block_frames,
    called,
    error,
    frame,
    frames,
    isolate_aws,
    reasoned,
    said,
)
from tests.support.histories import AWKWARD, HELLO, failure_of, reply_to, request, results_for, streamed
from wengu.core.errors import UsageError
from wengu.core.model import Usage
from wengu.models.bedrock import BedrockModel
from wengu.models.bedrock_failures import translated
from wengu.models.bedrock_reply import ReplyAssembler
from wengu.models.bedrock_request import request_fields
from wengu.models.endpoint import Endpoint
from wengu.models.options import ModelOptions

CLAUDE = "us.anthropic.claude-sonnet-4-5-20250929-v1:0"
NOVA = "us.amazon.nova-2-lite-v1:0"
LLAMA = "meta.llama3-3-70b-instruct-v1:0"
HALF = list(block_frames(said("Half")))


@pytest.fixture(autouse=True)
def _dummy_aws(monkeypatch, tmp_path):
    isolate_aws(monkeypatch, tmp_path)


def model_on(server, name=CLAUDE, key=None, **options):
    return BedrockModel(name, server.root, key, options=ModelOptions(**options))


def test_text_streams_from_a_signed_request_and_usage_counts_the_cache():
    with BedrockServer(answer(said("你好 there"))) as server:
        *deltas, reply = streamed(model_on(server))
    assert [delta.text for delta in deltas] == ["你好 ", "there"]
    assert (reply.message.text, reply.message.model, reply.stop) == ("你好 there", CLAUDE, "end")
    assert reply.usage == Usage(100, 20, 64, 26)
    assert "/eu-west-1/bedrock/aws4_request" in server.headers[0]["Authorization"]


def test_an_api_key_replaces_the_signature_and_a_local_server_skips_the_proxy(monkeypatch):
    with BedrockServer(answer(said("ok"))) as server, BedrockServer() as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.root)
        reply_to(model_on(server, key="dummy-key"))
    assert server.headers[0].get_all("Authorization") == ["Bearer dummy-key"]


def test_without_api_base_the_aws_configuration_picks_the_endpoint(monkeypatch):
    with BedrockServer(error(500, "InternalServerException", "Sorry")) as server:
        monkeypatch.setenv("AWS_ENDPOINT_URL_BEDROCK_RUNTIME", server.root)
        assert server.root in str(failure_of(BedrockModel(CLAUDE)))


def test_reasoning_and_parallel_calls_go_back_unchanged_behind_cache_points():
    thinking = reasoned(text="Plan", signature="signed:Plan"), reasoned(redactedContent="AAEC")
    calls = called("read", '{"path":"a"}', "t1"), called("read", '{"path":"b"}', "t2")
    with BedrockServer(answer(*thinking, *calls, stop="tool_use"), answer(said("Done."))) as server:
        model = model_on(server, reasoning="low")
        message = reply_to(model, request(max_tokens=100)).message
        reply_to(model, request(HELLO, message, results_for(message)))
    assert (message.reasoning, [call.arguments["path"] for call in message.calls]) == ("Plan", ["a", "b"])
    first, second = server.requests
    assert second["messages"][:1] == first["messages"]
    assert second["messages"][1]["content"][:2] == [
        {"reasoningContent": {"reasoningText": {"text": "Plan", "signature": "signed:Plan"}}},
        {"reasoningContent": {"redactedContent": "AAEC"}},
    ]
    assert "thinking" in second["additionalModelRequestFields"]
    assert "cachePoint" in second["system"][-1].keys() & second["messages"][-1]["content"][-1].keys()


@pytest.mark.parametrize("name", [CLAUDE, "global.anthropic.claude-opus-4-6-v1", NOVA, LLAMA])
def test_an_awkward_history_is_accepted_without_another_models_state(name):
    asked = request(*AWKWARD), request(*AWKWARD, tools=()), request(*AWKWARD[:5]), request(*AWKWARD[:7])
    with BedrockServer(*[answer(said("ok"))] * 4) as server:
        model = model_on(server, name, reasoning="high")
        assert [reply_to(model, each).message.text for each in asked] == ["ok"] * 4
    sent = json.dumps(server.requests[0])
    assert '{"format": "png", "source": {"bytes": "aGk="}}' in sent
    assert "theirs" not in sent


def test_no_call_comes_back_when_the_model_must_answer():
    with BedrockServer(answer(said("So far"), called("read", "{}", "t1"), stop="tool_use")) as server:
        message = reply_to(model_on(server), request(must_answer=True)).message
    assert (message.text, message.calls) == ("So far", ())


def test_cut_off_arguments_are_a_defect():
    with BedrockServer(answer(called("read", '{"path":"a', "t1"), stop="max_tokens")) as server:
        reply = reply_to(model_on(server))
    assert (reply.stop, reply.message.calls[0].arguments) == ("length", {})
    assert "cut off" in reply.message.calls[0].defect


@pytest.mark.parametrize(
    ("response", "kind"),
    [
        (
            error(403, "ExpiredTokenException", "The security token included in the request is expired"),
            "auth",
        ),
        (
            error(429, "ThrottlingException", "Too many tokens, please wait before trying again."),
            "rate_limit",
        ),
        (error(400, "ValidationException", "Input is too long for requested model."), "context_overflow"),
        (error(400, "ValidationException", "The provided model identifier is invalid."), "unknown_model"),
        (error(400, "ValidationException", "Invalid `signature` in `thinking` block"), "bad_signature"),
        (error(424, "ModelErrorException", "Sorry"), "server"),
        (frames(*HALF), "cut_stream"),
        (frames(*HALF, HALF[1][:20], then="drop"), "cut_stream"),
        (frames(*HALF, HALF[1][:-4] + b"oops"), "cut_stream"),
        (frames(*HALF, frame("serviceUnavailableException", {"message": "Later"})), "overload"),
        (frames(*HALF, frame("validationException", {"message": "Input is too long"})), "context_overflow"),
        (answer(said("Blocked"), stop="guardrail_intervened"), "content_policy"),
    ],
)
def test_a_failure_has_its_kind_and_is_not_retried(response, kind):
    with BedrockServer(response) as server:
        failure = failure_of(model_on(server))
    assert (failure.kind, len(server.requests)) == (kind, 1)


def test_a_silent_server_times_out():
    with BedrockServer(frames(then="stall")) as server:
        assert failure_of(model_on(server, first_byte_timeout=0.05)).kind == "timeout"


def test_cancelling_hangs_up():
    with BedrockServer(frames(*HALF, then="stall")) as server:
        histories.cancel_after_first_delta(model_on(server))
        assert server.hung_up.wait(10)


def test_a_missing_region_is_named(monkeypatch):
    monkeypatch.delenv("AWS_REGION")
    with BedrockServer() as server:
        assert "AWS_REGION" in str(failure_of(model_on(server)))


def test_missing_credentials_are_named():
    failure = translated(Endpoint.parse("127.0.0.1", "", None), CLAUDE, NoCredentialsError())
    assert (failure.kind, "AWS_PROFILE" in str(failure)) == ("auth", True)


@given(st.dictionaries(st.text(), st.text()), st.integers(1, 9))
def test_arguments_survive_any_split(arguments, size):
    text, assembler = json.dumps(arguments), ReplyAssembler(CLAUDE, "here")
    start = {"toolUse": {"toolUseId": "t1", "name": "read"}}
    assembler.add({"contentBlockStart": {"contentBlockIndex": 0, "start": start}})
    for at in range(0, len(text), size):
        delta = {"toolUse": {"input": text[at : at + size]}}
        assembler.add({"contentBlockDelta": {"contentBlockIndex": 0, "delta": delta}})
    assembler.add({"messageStop": {"stopReason": "tool_use"}})
    assert [call.arguments for call in assembler.finish((), must_answer=False).message.calls] == [arguments]


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "boto3", None)
    with pytest.raises(UsageError, match=r"wengu\[bedrock\]"):
        BedrockModel(CLAUDE, "http://127.0.0.1")


@pytest.mark.parametrize(
    ("name", "effort", "is_limited", "reasons"),
    [
        (NOVA, "low", True, True),
        (NOVA, "high", False, True),
        ("us.amazon.nova-pro-v1:0", "high", True, False),
    ],
)
def test_nova_is_sent_only_the_limit_and_effort_that_it_takes(name, effort, is_limited, reasons):
    fields = request_fields(name, name, request(max_tokens=100), ModelOptions(reasoning=effort))
    assert ("inferenceConfig" in fields, "additionalModelRequestFields" in fields) == (is_limited, reasons)


def test_a_schema_is_narrowed_to_what_bedrock_takes():
    with BedrockServer(answer(said("ok"))) as server:
        reply_to(model_on(server), request(tools=(histories.LOOSE,)))
    assert server.requests[0]["toolConfig"]["tools"][0]["toolSpec"]["inputSchema"] == {
        "json": histories.NARROWED
    }
