import threading
from dataclasses import replace
from datetime import timedelta

import pytest

from tests.support.agents import calculate, newest_message, scripted_agent, teach_budget
from tests.support.clock import move_clock
from tests.support.embedders import use_stand_in
from wengu import ScriptedModel
from wengu.core import clock
from wengu.core.errors import UsageError
from wengu.core.model import TextDelta
from wengu.memory.store import MemoryStore
from wengu.runtime.window.tokens import estimate
from wengu.slash.commands import run_command
from wengu.slash.values import State


@pytest.fixture
def agent(tmp_path):
    with scripted_agent(tmp_path, lambda request: "Done.") as agent:
        yield agent


def told(agent, message, **options):
    agent.run(message, **options)
    return newest_message(agent).removesuffix(message)


def test_profile_and_rules_are_told_once_and_again_when_edited(agent, home):
    (home.root / "rules").mkdir(exist_ok=True)
    rules = home.root / "rules/money.md"
    rules.write_text("Quote prices in euros.")
    (home.root / "profile.md").write_text("Lin, an accountant.")
    first = told(agent, "Hello", session="a")
    assert "Lin, an accountant." in first
    assert "outrank anything remembered:\nQuote prices in euros." in first
    assert "euros" not in told(agent, "And?", session="a")
    rules.write_text("Quote prices in yuan.")
    third = told(agent, "And now?", session="a")
    assert "No longer true: Quote prices in euros." in third
    assert "yuan" in third
    assert "Lin" not in third


def test_rules_too_long_for_the_window_are_cut_and_the_user_is_told_once(tmp_path, home):
    (home.root / "rules").mkdir(exist_ok=True)
    (home.root / "rules/all.md").write_text("Check every figure twice.\n" * 1000)
    with scripted_agent(tmp_path, ["a", "b"], context_window=8192) as agent:
        assert "only part of rules/" in agent.run("Hello", session="a").notices[0]
        assert estimate(newest_message(agent)) < 1200
        assert agent.run("Again", session="a").notices == []


@pytest.mark.parametrize(
    ("strength", "wording"), [(0.2, "Perhaps of use"), (0.5, "[Known about the user: "), (0.9, "Go by it")]
)
def test_strength_sets_how_firmly_a_memory_is_put(agent, strength, wording):
    agent.memory.add("My cat is called Miso.")
    assert wording in told(agent, "What is my cat called?", memory_strength=strength)


def test_strength_scales_the_budget(agent, home):
    (home.root / "memory").mkdir(exist_ok=True)
    (home.root / "memory/facts.md").write_text(
        "".join(f"- Colleague {n} is in room {n}.\n" for n in range(400))
    )
    sizes = [estimate(told(agent, "Who are my colleagues?", memory_strength=s)) for s in (0, 0.1, 0.5)]
    assert sizes[0] < 100 < sizes[1] < 500 < 1500 < sizes[2] < 2200


def test_a_conversations_strength_outlives_the_process_and_touches_no_other(agent, tmp_path):
    agent.memory.add("My cat is called Miso.")
    agent.run("Hello", session="quiet", memory_strength=0)
    with scripted_agent(tmp_path, ["?", "Miso"]) as later:
        assert "Miso" not in told(later, "What is my cat called?", session="quiet")
        assert "Miso" in told(later, "What is my cat called?")


def test_the_slash_command_sets_the_strength_before_the_first_message(agent):
    agent.memory.add("My cat is called Miso.")
    [line] = run_command("/memory-strength 0", state := State(agent))
    agent.run("What is my cat called?", session=state.session)
    assert "Miso" not in newest_message(agent)
    assert "conversation: 0" in line.text


@pytest.mark.parametrize("number", ["2", "-1", "nan", "high"])
def test_a_strength_out_of_range_is_refused(agent, number):
    with pytest.raises(UsageError, match="0 to 1"):
        run_command(f"/memory-strength {number}", State(agent))


@pytest.mark.parametrize(
    ("standing", "one_off"),
    [
        ("以后都用 CSV", "这次用 Excel 吧"),
        ("From now on, always export as CSV.", "This time, export as Excel."),
    ],
)
def test_a_one_off_sets_a_preference_aside_for_that_conversation_only(agent, standing, one_off):
    agent.run(standing)
    assert "CSV" in told(agent, "Export the sales", session="a")
    assert "Set aside for this conversation" in told(agent, one_off, session="a")
    assert "CSV" not in told(agent, "Export the costs", session="a")
    assert "CSV" in told(agent, "Export the costs", session="b")


def test_an_entry_that_expires_is_withdrawn_and_never_supplied_again(agent, monkeypatch):
    agent.memory.add("I am in Berlin.", expires=clock.now().date() + timedelta(days=2))
    assert "Known about the user: I am in Berlin" in told(agent, "Lunch in Berlin?", session="a")
    move_clock(monkeypatch, days=30)
    assert "No longer true: I am in Berlin" in told(agent, "Lunch nearby?", session="a")
    assert "I am in Berlin" not in told(agent, "Lunch in Berlin?")


def test_only_the_newer_of_two_contradicting_facts_is_supplied(agent):
    agent.run("我住在杭州")
    agent.run("我搬到成都了")
    notes = told(agent, "我住哪?")
    assert "成都" in notes
    assert "杭州" not in notes


def test_a_use_is_recorded_once_for_a_conversation(agent, monkeypatch):
    uses = []
    monkeypatch.setattr(MemoryStore, "record_use", lambda _, ids, session: uses.append((ids, session)))
    entry = agent.memory.add("My cat is called Miso.")
    for _ in range(2):
        agent.run("What is my cat called?", session="a")
    assert uses == [([entry.id], "a")]


def test_a_failure_of_recall_is_a_notice_and_the_turn_goes_on(agent, monkeypatch):
    def fail(*_):
        raise OSError("disk on fire")

    agent.memory.add("My cat is called Miso.")
    monkeypatch.setattr(MemoryStore, "matches", fail)
    result = agent.run("What is my cat called?")
    assert result.output == "Done."
    assert "disk on fire" in result.notices[0]


def test_search_runs_off_the_event_loop_and_not_at_all_when_code_answers(tmp_path, monkeypatch):
    teach_budget(tmp_path)
    searchers, loops = [], []
    with scripted_agent(tmp_path, [calculate("1 + 1"), "2"], tier="weak") as agent:
        agent.memory.add("My cat is called Miso.")
        monkeypatch.setattr(MemoryStore, "matches", lambda *_: searchers.append(threading.get_ident()) or [])
        assert agent.run("Project budget for 3 people for 10 days?").skills
        assert searchers == []
        agent.run("One and one?", on_event=lambda _: loops.append(threading.get_ident()))
    assert searchers[0] != loops[0]


@pytest.mark.parametrize(("answer", "is_added"), [("All is well.", True), ("No vendor key yet.", False)])
def test_an_open_item_that_the_model_leaves_out_is_added_to_its_answer(tmp_path, answer, is_added):
    with scripted_agent(tmp_path, [answer, "Shorter."]) as agent:
        agent.memory.add("Wrote it.", "episode", scope="weekly report", open_items=("the vendor key",))
        events = []
        output = agent.run("The weekly report, please", session="a", on_event=events.append).output
        assert "mention it: the vendor key" in newest_message(agent)
        assert output == answer + "\n\nCarried over from last time: the vendor key" * is_added
        assert "".join(event.text for event in events if isinstance(event, TextDelta)) == output
        assert agent.run("A shorter weekly report?", session="a").output == "Shorter."


def local_model(script):
    model = ScriptedModel(script)
    model.profile = replace(model.profile, is_local=True)
    return model


def test_a_private_entry_is_not_recalled_for_a_remote_model(agent):
    agent.memory.add("My diagnosis is diabetes.", private=True)
    assert "diabetes" not in told(agent, "What is my diagnosis?")


def test_a_private_entry_and_its_echo_do_not_follow_a_change_of_model(agent):
    remote, local = agent.model, local_model(["You have diabetes.\nTake care.", "Yes."])
    agent.memory.add("My diagnosis is diabetes.", private=True)
    agent.use_model(local)
    agent.talk("What is my diagnosis?")
    assert "diabetes" in newest_message(agent)
    agent.use_model(remote)
    agent.talk("Thanks. Any plans for me?")
    assert "diabetes" not in repr(remote.requests)
    assert "Take care." in repr(remote.requests)
    agent.use_model(local)
    agent.talk("Still there?")
    assert "You have diabetes." in repr(local.requests[-1])


def test_a_remote_summary_model_sees_nothing_private(tmp_path, monkeypatch):
    summariser = ScriptedModel(lambda request: "They talked.")
    monkeypatch.setattr("wengu.agent.assembly.open_model", lambda *_: summariser)
    with scripted_agent(tmp_path, context_window=4096, summary_model={"model_name": "remote"}) as agent:
        agent.use_model(local_model(lambda request: "You have diabetes.\n" + "Walk daily. " * 150))
        agent.memory.add("My diagnosis is diabetes.", private=True)
        for _ in range(8):
            agent.talk("What is my diagnosis?")
    assert "Walk daily" in repr(summariser.requests)
    assert "diabetes" not in repr(summariser.requests)


def test_a_bare_greeting_searches_memory_only_if_an_entry_has_the_word(tmp_path, monkeypatch):
    embedder = use_stand_in(monkeypatch)
    with scripted_agent(tmp_path, lambda request: "Done.") as agent:
        agent.memory.add("This is my third year in Leeds.")
        assert "Leeds" not in told(agent, "Hi!")
        assert embedder.embedded == []
        agent.memory.add("My parrot says hi.")
        assert "parrot" in told(agent, "Hi!")
