import time
from email.utils import formatdate
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wengu.core.errors import FailureKind
from wengu.models.classifier import classify, retry_after, window_in
from wengu.models.recovery import ACTIONS


def said(message, **fields):
    return {"error": {"message": message, **fields}}


@pytest.mark.parametrize(
    ("status", "body", "kind"),
    [
        (401, said("rate limit"), "auth"),
        (400, [said("API key not valid. Please pass a valid API key.")], "auth"),
        (403, None, "auth"),
        (402, said("Insufficient Balance"), "billing"),
        (429, said("Check your plan", code="insufficient_quota"), "billing"),
        (400, said("Your credit balance is too low to access the API"), "billing"),
        (429, said("余额不足或无可用资源包", code="1113"), "billing"),
        (400, {"code": "Arrearage", "message": "Access denied"}, "billing"),
        (400, said("You have reached your specified workspace API usage limits."), "billing"),
        (
            429,
            said("Paused", type="rate_limit_error", details={"error_code": "enforced_spend_limit_reached"}),
            "billing",
        ),
        (429, said("Stopped", code="project_spend_limit_exceeded"), "billing"),
        (429, said("Stopped", code="organization_usage_limit_exceeded"), "billing"),
        (429, said("Request too large for gpt-4o on tokens per min (TPM)"), "rate_limit"),
        (429, said("You exceeded your current quota", status="RESOURCE_EXHAUSTED"), "rate_limit"),
        (400, "ThrottlingException: Too many tokens, please wait before trying again.", "rate_limit"),
        (None, said("您当前使用该API的并发数过高"), "rate_limit"),
        (None, said("Provider returned error", code=429), "rate_limit"),
        (None, said("Overloaded", type="overloaded_error"), "overload"),
        (429, said("The engine is currently overloaded"), "overload"),
        (529, None, "overload"),
        (502, None, "server"),
        (500, said("context deadline exceeded"), "server"),
        (None, said("upstream died"), "server"),
        (504, None, "timeout"),
        (413, None, "payload_too_large"),
        (400, said("image exceeds 5 MB maximum"), "payload_too_large"),
        (400, said("Prompt 超长", code="1261"), "context_overflow"),
        (None, said("Too big", code="context_length_exceeded"), "context_overflow"),
        (404, said("The model `x` does not exist"), "unknown_model"),
        (400, said("Model Not Exist"), "unknown_model"),
        (400, said("模型不存在"), "unknown_model"),
        (404, "404 page not found", "setup"),
        (400, said("Content Exists Risk"), "content_policy"),
        (400, said("Blocked", code="data_inspection_failed"), "content_policy"),
        (None, "content_filter", "content_policy"),
        (400, said("messages.1.content.0: Invalid `signature` in `thinking` block"), "bad_signature"),
        (400, said("Corrupted thought signature."), "bad_signature"),
        (400, said("Could not verify", code="invalid_encrypted_content"), "bad_signature"),
        (400, said("Unsupported parameter: 'max_tokens'"), "bad_format"),
        (400, said("max_tokens: 99999 > 8192, the maximum allowed number of output tokens"), "bad_format"),
        (422, {"detail": [{"msg": "Field required", "input": "what is a rate limit?"}]}, "bad_format"),
    ],
)
def test_a_failure_is_known_by_its_status_code_or_words(status, body, kind):
    assert classify(status, body) == kind


@pytest.mark.parametrize(
    "body",
    [
        said("This model's maximum context length is 8192 tokens. However, you requested 9000 tokens"),
        said("This endpoint's maximum context length is 8,192 tokens."),
        said("prompt is too long: 9000 tokens > 8192 maximum"),
        said("input length and `max_tokens` exceed context limit: 7000 + 4096 > 8192"),
        said("The input token count (9000) exceeds the maximum number of tokens allowed (8192)."),
        said("the request exceeds the available context size", n_prompt_tokens=9000, n_ctx=8192),
        said("request (9000 tokens) exceeds the available context size (8192 tokens)"),
        said("The decoder prompt (length 9000) is longer than the maximum model length of 8192."),
        said("Range of input length should be [1, 8192]"),
        said("Your request exceeded model token limit: 8192"),
        said("Provider returned error", metadata={"raw": "the context length of only 8192 tokens"}),
        said("输入超过模型上下文长度，最大为 8192"),
    ],
)
def test_an_overflow_tells_the_window(body):
    assert (classify(400, body), window_in(body)) == ("context_overflow", 8192)


@pytest.mark.parametrize(
    ("headers", "body", "seconds"),
    [
        ({"Retry-After": "7"}, None, 7),
        ({"retry-after": "1", "Retry-After-Ms": "250"}, None, 0.25),
        ({"retry-after": formatdate(1030, usegmt=True)}, None, 30),
        ({"retry-after": formatdate(0, usegmt=True)}, None, 0),
        ({"retry-after": "nan"}, None, None),
        ({}, said("Please try again in 1.5s."), 1.5),
    ],
)
def test_the_wait_is_read_in_each_form(monkeypatch, headers, body, seconds):
    monkeypatch.setattr(time, "time", lambda: 1000)
    assert retry_after(headers, body) == seconds


@given(
    st.none() | st.integers(300, 599),
    st.recursive(
        st.none() | st.integers() | st.text(),
        lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["error", "code", "n_ctx"]), inner),
        max_leaves=5,
    ),
    st.text(),
)
def test_anything_a_server_says_has_a_kind_with_actions(status, body, header):
    assert classify(status, body) in ACTIONS.keys() == set(get_args(FailureKind))
    assert (window_in(body) or 256) >= 256
    assert (retry_after({"retry-after": header}, body) or 0) >= 0
