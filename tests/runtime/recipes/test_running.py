from datetime import UTC, datetime

import pytest

from tests.support.agents import newest_message, scripted_agent, terminal, write_file
from tests.support.recipes import outcomes, write_recipe
from wengu import Agent, ToolCall
from wengu.core import clock
from wengu.core.errors import UsageError

TIERS = pytest.mark.parametrize("tier", ["capable", "weak"])
STAMP = """
    wordings: ["Stamp {{file}}"]
    parameters: {file: {type: path}}
    steps:
      - {id: stamp, tool: terminal, arguments: {command: 'echo x >> stamps.txt'}}
      - {id: total, tool: read_file, arguments: {path: '{{file}}'}, expect: number}
    reply: 'Total {{total}}'
"""
QUOTE = """
    wordings: ["Quote for {{days}} days", "Make the usual quote"]
    parameters: {days: {type: number, default: 5}}
    remembered: {rate: {entry: '%s', type: number, value: 500}}
    steps: [{id: sum, tool: calculate, arguments: {expression: '{{days}} * {{rate}}'}}]
    reply: '{{sum}}'
"""
COUNT = """
    parameters: {files: {type: path, many: true}}
    steps:
      - {id: start, tool: write_file, arguments: {path: started.txt, content: x}}
      - {id: texts, for_each: '{{files}}', tool: read_file, arguments: {path: '{{item}}'}}
      - {id: doubled, for_each: '{{texts}}', tool: calculate, arguments: {expression: '2 * {{item}}'}}
"""


@pytest.fixture
def no_model(tmp_path, monkeypatch):
    monkeypatch.setattr("wengu.agent.assembly.open_model", lambda *_: pytest.fail("a model was opened"))
    with Agent(workspace=tmp_path, auto_approve=True, timezone="Asia/Shanghai") as agent:
        yield agent


def test_steps_repeat_over_a_list_and_over_a_result(tmp_path, no_model):
    write_recipe("count", COUNT)
    (tmp_path / "a.csv").write_text("1\n")
    (tmp_path / "b c.csv").write_text("2\n")

    result = no_model.run_skill("count", files="a.csv, b c.csv and a.csv")

    assert (result.output, result.steps, result.skills) == ("2\n4\n2", 0, ["count"])
    assert outcomes(no_model, result) == ["success"]


def test_a_missing_file_is_found_before_any_step(no_model):
    write_recipe("count", COUNT)

    result = no_model.run_skill("count", files=["gone.csv"])

    assert (result.status, result.calls) == ("failed", [])
    assert "gone.csv does not exist" in result.error


def test_a_failure_that_a_pipeline_hides_stops_the_recipe_but_a_quoted_one_does_not(tmp_path, no_model):
    step = "{id: rows, tool: terminal, arguments: {command: 'tail -n +2 {{file}} | cat'}}"
    write_recipe("rows", f"parameters: {{file: {{type: path}}}}\nsteps: [{step}]")
    (tmp_path / "errors.log").write_text("head\ncp: cannot stat 'a': No such file or directory\n")

    missing, quoting = (no_model.run_skill("rows", file=name) for name in ("gone.csv", "errors.log"))

    assert (missing.status, quoting.status) == ("failed", "done")
    assert "gone.csv" in missing.error


def test_criticism_of_a_recipe_run_by_name_is_remembered_without_asking_for_it_again(tmp_path, no_model):
    write_recipe("count", COUNT)
    (tmp_path / "a.csv").write_text("1\n")
    no_model.run_skill("count", files="a.csv")

    assert no_model.feedback("bad", "以后回答不要超过三句话") == ["已记住：回答不要超过三句话"]


def test_a_long_result_is_not_repeated_over(tmp_path, no_model):
    write_recipe("count", COUNT)
    (tmp_path / "a.csv").write_text("1\n" * 101)

    assert "limit is 100" in no_model.run_skill("count", files="a.csv").error


def test_dates_are_in_the_users_zone(no_model, monkeypatch):
    monkeypatch.setattr(clock, "now", lambda: datetime(2026, 1, 11, 20, tzinfo=UTC))
    steps = "steps: [{id: a, tool: calculate, arguments: {expression: '1'}}]"
    write_recipe("week", f"parameters: {{w: {{type: date}}}}\n{steps}\nreply: '{{{{w.end}}}} {{{{today}}}}'")

    assert no_model.run_skill("week", w="上周").output == "2026-01-11 2026-01-12"


@pytest.mark.parametrize(
    ("values", "problem"),
    [
        ({}, "file is missing"),
        ({"file": "a", "x": 1}, "no parameter 'x'"),
        ({"file": ["a", "b"]}, "one path"),
    ],
)
def test_wrong_values_are_usage_errors(no_model, values, problem):
    write_recipe("stamp", STAMP)

    with pytest.raises(UsageError, match=problem):
        no_model.run_skill("stamp", **values)


@TIERS
def test_a_hand_over_repeats_no_side_effect(tmp_path, tier):
    write_recipe("stamp", STAMP)
    (tmp_path / "a.txt").write_text("none")
    again = ToolCall("terminal", {"command": "echo x >> stamps.txt ", "timeout": 9, "background": False})

    with scripted_agent(tmp_path, [again, "No total."], tier=tier, auto_approve=True) as agent:
        result = agent.run("Stamp a.txt")

        assert "must not be repeated: stamp (terminal)" in agent.model.requests[0].messages[-1].text
        assert (result.output, outcomes(agent, result)) == ("No total.", ["failure"])
    assert (tmp_path / "stamps.txt").read_text() == "x\n"


@TIERS
def test_a_refused_permission_ends_the_task(tmp_path, tier):
    outside = tmp_path.parent / "outside.txt"
    step = f"{{id: a, tool: write_file, arguments: {{path: '{outside}', content: x}}}}"
    write_recipe("note", f"wordings: [Leave the note]\nsteps: [{step}]\nreply: ok")

    with scripted_agent(tmp_path, [write_file("b.txt", "x")], tier=tier, ask=lambda _: False) as agent:
        result = agent.run("Leave the note")

        assert (result.status, outcomes(agent, result), agent.model.requests) == ("failed", ["blocked"], [])


@TIERS
def test_a_remembered_value_follows_its_entry(tmp_path, tier):
    with scripted_agent(tmp_path, ["Which rate?"], tier=tier) as agent:
        old = agent.memory.add("Our day rate is 500")
        write_recipe("quote", QUOTE % old.id)
        assert agent.run("Make the usual quote").output == "2500"
        new = agent.memory.add("Our day rate is now 600", supersedes=[old.id])
        assert agent.run("Quote for 2 days").output == "1200"
        agent.memory.edit(new.id, "One day costs 700")
        assert agent.run("Quote for 2 days").output == "1400"
        agent.memory.forget(new.id)

        result = agent.run("Quote for 2 days")

        assert (result.output, result.skills) == ("Which rate?", [])
        assert "quote is suspended: the memory that gave rate was forgotten" in result.notices[0]
        assert "suspended" in newest_message(agent)


@pytest.mark.parametrize(
    ("text", "details", "reason"),
    [
        ("Our day rate is 500 or 600", {}, "one clear value"),
        ("Our day rate is no longer 500", {}, "one clear value"),
        ("Our day rate is 500", {"private": True}, "private"),
    ],
)
def test_a_doubtful_memory_suspends_the_recipe(tmp_path, text, details, reason):
    with scripted_agent(tmp_path) as agent:
        write_recipe("quote", QUOTE % agent.memory.add(text, **details).id)

        assert reason in agent.run_skill("quote").error


def test_a_remembered_value_is_read_with_memory_off(tmp_path):
    with scripted_agent(tmp_path, memory_enabled=False) as agent:
        write_recipe("quote", QUOTE % agent.memory.add("Our day rate is 500").id)

        result = agent.run("Quote for 2 days")

    assert (result.output, result.notices) == ("1000", [])


def test_the_user_is_told_when_memory_overrules_a_typed_value(tmp_path):
    with scripted_agent(tmp_path) as agent:
        write_recipe("quote", QUOTE.replace("500", "450") % agent.memory.add("Our day rate is 500").id)

        assert "rate is 500, from memory, and not the 450" in agent.run_skill("quote").notices[0]


def use_skill(name, **values):
    return ToolCall("use_skill", {"name": name, "values": values})


def test_a_capable_model_accepts_a_skill(tmp_path):
    write_recipe("stamp", STAMP)
    (tmp_path / "a.txt").write_text("7")
    script = [use_skill("stamp", file="a.txt"), use_skill("stamp", file="a.txt"), "It is 7."]

    with scripted_agent(tmp_path, script, auto_approve=True) as agent:
        result = agent.run("Do the thing with the total")

        first, second, _ = agent.model.requests
        assert first.tools == second.tools
        assert first.tools[-1].name == "use_skill"
        assert [message.role for message in second.messages] == ["user", "assistant", "tool"]
        assert second.messages[-1].results[0].text == "Total 7"
        assert (result.skills, (tmp_path / "stamps.txt").read_text()) == (["stamp"], "x\n")
        agent.rewind()
    assert not (tmp_path / "stamps.txt").exists()


def test_an_accepted_skill_that_fails_repeats_no_side_effect(tmp_path):
    write_recipe("stamp", STAMP)
    (tmp_path / "b.txt").write_text("7")
    script = [
        use_skill("stamp", file="a.txt"),
        terminal("echo x >> stamps.txt"),
        use_skill("stamp", file="b.txt"),
    ]

    with scripted_agent(tmp_path, [*script, "7"], auto_approve=True) as agent:
        assert outcomes(agent, agent.run("Do the thing with the total")) == ["failure", "success"]
    assert (tmp_path / "stamps.txt").read_text() == "x\n"


@pytest.mark.parametrize(
    ("tier", "status"), [("weak", None), ("capable", "proposed"), ("capable", "deprecated")]
)
def test_use_skill_is_not_for_every_model_or_skill(tmp_path, tier, status):
    write_recipe("stamp", STAMP, status=status)

    with scripted_agent(tmp_path, [use_skill("stamp", file="a.txt"), "No."], tier=tier) as agent:
        assert agent.run("Do the thing with the total").skills == []
        assert agent.model.requests[-1].messages[-1].results[0].is_error
