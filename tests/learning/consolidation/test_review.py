import asyncio
import json
from contextlib import suppress
from dataclasses import replace

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from tests.support.agents import scripted_agent
from tests.support.clock import move_clock
from wengu import Agent, ScriptedModel
from wengu.cli.main import wengu
from wengu.core.errors import ModelError
from wengu.core.events import Spent
from wengu.core.messages import Message, Text
from wengu.core.model import Reply
from wengu.learning.consolidation import consolidator
from wengu.learning.consolidation.review import MAX_PROPOSALS, read_proposals
from wengu.prompts import load_prompt

SAID = "Since the reorg we ship firmware through Gerrit."
CLAIM = "Ships firmware through Gerrit"
CUT_OFF = Reply(Message("assistant", (Text('{"memories": [{"text": "Shi'),)), stop="length")


@pytest.fixture(autouse=True)
def _ample_budget(_own_home, monkeypatch):
    """The scripted model reports no tokens, so a share of them would allow no review."""
    monkeypatch.setenv("WENGU_LEARNING__BUDGET_TOKENS", "1000000")


def proposing(*pairs):
    return json.dumps({"memories": [{"text": text, "evidence": evidence} for text, evidence in pairs]})


def reviewer(review, answer="I see."):
    return lambda request: answer if request.tools else review


def reviews(agent):
    return [request for request in agent.model.requests if not request.tools]


def texts(agent):
    return [entry.text for entry in agent.memory.list()]


@pytest.mark.parametrize(
    ("said", "claim"), [(SAID, CLAIM), ("自从重组，我们的固件都走Gerrit评审。", "固件都走Gerrit评审")]
)
def test_a_capable_model_adds_what_the_rules_missed_once(tmp_path, said, claim):
    with scripted_agent(tmp_path, reviewer(proposing((claim, said), (claim, said)))) as agent:
        agent.talk(said)
        assert reviews(agent) == []
        [entry] = agent.consolidate().learned
        agent.consolidate()
        assert (entry.text, entry.evidence, entry.origin) == (claim, said, "review")
        assert [e.purpose for e in agent.sessions.open(agent.session).events if type(e) is Spent] == [
            "learning"
        ]
    assert len(reviews(agent)) == 1


@pytest.mark.parametrize(
    ("tier", "message"),
    [
        ("weak", SAID),
        ("capable", "hi"),
        ("capable", "I need a name for my cat."),
        ("capable", "帮我把这段话翻译成英文"),
        ("capable", "Remember that my locker is 4417."),
    ],
)
def test_no_model_is_asked_about_a_plain_task_or_on_the_weak_tier(tmp_path, tier, message):
    with scripted_agent(tmp_path, reviewer(proposing((CLAIM, SAID))), tier=tier) as agent:
        agent.talk(message)
        assert agent.consolidate().pending == 0
    assert reviews(agent) == []


@pytest.mark.parametrize("failure", [CUT_OFF, "Sure!", '{"memories": 3}', ModelError("Down.", "server")])
def test_a_failed_review_changes_nothing_and_stays_pending(tmp_path, failure):
    with scripted_agent(tmp_path, ["I see.", failure, proposing((CLAIM, SAID))]) as agent:
        with agent.memory.batch("Seed"):
            for number in range(100):
                agent.memory.add(f"Shelf {number} holds box {number}")
        before = texts(agent)
        agent.talk(SAID)
        report = agent.consolidate()
        assert (len(report.failures), report.pending, texts(agent)) == (1, 1, before)
        assert agent.consolidate().pending == 0
        assert texts(agent) == [*before, CLAIM]


def test_closing_survives_a_failure_and_backs_off(tmp_path, monkeypatch):
    def close_after(message):
        with scripted_agent(tmp_path, reviewer(CUT_OFF)) as agent:
            agent.talk(message)
        return len(reviews(agent))

    assert [close_after(SAID), close_after("hi")] == [1, 0]
    move_clock(monkeypatch, minutes=11)
    assert close_after("hi") == 1


def test_a_review_that_hangs_is_given_up(tmp_path, monkeypatch):
    class Hanging(ScriptedModel):
        async def stream(self, request):
            if not request.tools:
                await asyncio.Event().wait()
            async for item in super().stream(request):
                yield item

    monkeypatch.setattr(consolidator, "REVIEW_SECONDS", 0.05)
    with Agent(model=Hanging(["I see."]), workspace=tmp_path) as agent:
        agent.talk(SAID)
        assert agent.consolidate(briefly=True).pending == 1


def test_two_agents_never_review_the_same_words(tmp_path):
    with scripted_agent(tmp_path) as other:

        def script(request):
            if request.tools:
                return "I see."
            assert other.consolidate().failures == []
            return proposing((CLAIM, SAID))

        with scripted_agent(tmp_path, script) as agent:
            agent.talk(SAID)
        assert (other.model.requests, texts(other)) == ([], [CLAIM])


def test_repeats_by_the_assistant_and_the_reviewer_add_and_strengthen_nothing(tmp_path):
    said = "Our canteen stocks green tea like a shrine."
    review = proposing(("Likes green tea", said), ("Works at a bank", said), ("Likes green tea", "green tea"))
    with scripted_agent(tmp_path, reviewer(review, "You like green tea.")) as agent:
        tea = agent.memory.add("Likes green tea", "preference")
        for _ in range(4):
            for message in (said, "ok", "ok", "ok", "ok"):
                agent.talk(message)
            agent.consolidate()
        assert (agent.memory.list(), agent.memory.usage(tea).repeats) == ([tea], 0)
    assert len(reviews(agent)) == 4


@pytest.mark.parametrize("message", ["hi", SAID])
def test_the_review_prompt_is_no_evidence(tmp_path, message):
    sentence = load_prompt("consolidation").text.split(". ")[0]
    with scripted_agent(tmp_path, reviewer(proposing((sentence, sentence)))) as agent:
        agent.talk(message)
        agent.consolidate()
        assert texts(agent) == []


@pytest.mark.parametrize("is_local", [True, False])
def test_private_entries_go_only_to_a_local_reviewer(tmp_path, is_local):
    with scripted_agent(tmp_path, reviewer(proposing())) as agent:
        agent.model.profile = replace(agent.model.profile, is_local=is_local)
        agent.memory.add("Was reprimanded over firmware", private=True)
        agent.talk(SAID)
    assert ("reprimanded" in reviews(agent)[0].messages[0].text) == is_local


def test_words_marked_private_reach_no_remote_reviewer(tmp_path):
    with scripted_agent(tmp_path, reviewer(proposing((CLAIM, SAID)))) as agent:
        agent.talk(f"Keep this private. {SAID}")
    assert reviews(agent) == []


def test_the_command_prints_its_answer_and_succeeds_though_the_review_fails(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("wengu.agent.assembly.open_model", lambda _: ScriptedModel(["I see.", CUT_OFF]))
    result = CliRunner().invoke(wengu, ["run", SAID])
    assert (result.exit_code, result.stdout) == (0, "I see.\n")
    assert "cut off" in result.stderr


@given(st.text() | st.lists(st.tuples(st.text(), st.text())).map(lambda pairs: proposing(*pairs)))
def test_any_reply_is_a_few_proposals_or_a_model_error(reply):
    found = []
    with suppress(ModelError):
        found = read_proposals(reply)
    assert len(found) <= MAX_PROPOSALS
