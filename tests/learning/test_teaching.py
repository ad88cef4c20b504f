import subprocess

import pytest

from tests.support.agents import (
    calculate,
    newest_message,
    read_file,
    scripted_agent,
    teach,
    teach_budget,
    terminal,
    write_file,
)
from wengu import ToolCall, WenguError


def run_anew(workspace, request, script=("From the model.",), **options):
    with scripted_agent(workspace, script, auto_approve=True, **options) as agent:
        return agent.run(request)


def skill_changes(home):
    return [change for change in home.journal.log() if change.kind == "skill"]


def skills(workspace):
    with scripted_agent(workspace) as agent:
        return agent.skills.list()


def test_a_confirmed_correction_runs_as_a_recipe_until_it_is_undone(tmp_path, home):
    assert "project-budget" in teach_budget(tmp_path)

    result = run_anew(tmp_path, "Project budget for 7 people for 13 days?")
    assert (result.output, result.skills, result.steps) == ("The budget is 45500.", ["project-budget"], 0)
    [skill] = skills(tmp_path)
    assert (skill.status, skill.version) == ("probation", 1)
    assert "our day rate is 500" in skill_changes(home)[0].evidence

    home.journal.undo()
    assert skills(tmp_path) == []
    assert run_anew(tmp_path, "Project budget for 7 people for 13 days?").output == "From the model."


@pytest.mark.parametrize(
    ("request_", "correction", "calls", "again", "expected"),
    [
        (
            "12个人出差3天的补贴是多少？",
            "不对，每人每天180元：12*3*180",
            [calculate("12*3*180")],
            "五个人出差十天的补贴是多少",
            [{"expression": "5*10*180"}],
        ),
        (
            "Invoice total for $1,200?",
            "Wrong, add VAT: 1200 * 1.2",
            [calculate("1200 * 1.2")],
            "invoice total for $80.50",
            [{"expression": "80.50 * 1.2"}],
        ),
        (
            "Budget for 5 people for 5 days",
            "No: 5 * 500 * 5",
            [calculate("5 * 500 * 5")],
            "Budget for 2 people for 3 days",
            [{"expression": "2 * 500 * 3"}],
        ),
        (
            "Budget for 5 people for 20 days",
            "No, the rate is 20. Use 5 * 20 * 20",
            [calculate("5 * 20 * 20")],
            "Budget for 2 people for 3 days",
            [{"expression": "2 * 3 * 20"}],
        ),
        (
            "Floor tiles for a square room of 4 metres",
            "No, use 4 * 4 * 9",
            [calculate("4 * 4 * 9")],
            "Floor tiles for a square room of 6 metres",
            [{"expression": "6 * 6 * 9"}],
        ),
        (
            "Quote for 3 boxes",
            "No, 3 * 40, then add 15",
            [calculate("3 * 4"), calculate("3 * 40"), calculate("120 + 15")],
            "Quote for 5 boxes",
            [{"expression": "5 * 40"}, {"expression": "200 + 15"}],
        ),
        (
            "Back up a.txt",
            "No, run cp a.txt a_old.txt",
            [terminal("cp a.txt a_old.txt")],
            "Back up b.txt",
            [{"command": "cp b.txt b_old.txt"}],
        ),
        (
            "Sort a.txt",
            "No, use sort -r",
            [terminal("sort -r a.txt")],
            "sort b.txt",
            [{"command": "sort -r b.txt"}],
        ),
        (
            "Count the ERROR lines in a.txt",
            "No, use grep -c",
            [terminal("grep -c ERROR a.txt")],
            "Count the WARN lines in b.txt",
            [{"command": "grep -c WARN b.txt"}],
        ),
        (
            "Show the first 2 lines of a.txt",
            "No, use head",
            [terminal("head -2 a.txt")],
            "Show the first three lines of b.txt",
            [{"command": "head -3 b.txt"}],
        ),
        (
            "统计销售.csv的行数",
            "不对，用 wc -l 销售.csv",
            [terminal("wc -l 销售.csv")],
            "统计b.txt的行数",
            [{"command": "wc -l b.txt"}],
        ),
        (
            "Make a welcome card for Alice",
            "No, write 'Welcome, Alice!' to cards/Alice.txt",
            [write_file("cards/Alice.txt", "Welcome, Alice!")],
            "Make a welcome card for Bob",
            [{"path": "cards/Bob.txt", "content": "Welcome, Bob!"}],
        ),
        (
            "给张三写请假条",
            "不对，写到 请假条/张三.txt，内容是：张三请假一天",
            [write_file("请假条/张三.txt", "张三请假一天")],
            "给欧阳修写请假条",
            [{"path": "请假条/欧阳修.txt", "content": "欧阳修请假一天"}],
        ),
        (
            "Add a todo: buy 2 eggs",
            "No, append it to todo.md",
            [terminal('echo "- buy 2 eggs" >> todo.md')],
            "Add a todo: call the bank",
            [{"command": 'echo "- call the bank" >> todo.md'}],
        ),
        (
            "Fee for 3 hours",
            "No, the rate is in rate.txt",
            [read_file("rate.txt"), calculate("3 * 90")],
            "Fee for 4 hours",
            [{"path": "rate.txt"}, {"expression": "4 * 90"}],
        ),
    ],
)
def test_values_of_the_request_become_parameters(tmp_path, request_, correction, calls, again, expected):
    for name in ("a.txt", "b.txt", "销售.csv"):
        (tmp_path / name).write_text("ERROR x\nWARN y\n")
    (tmp_path / "rate.txt").write_text("hourly rate: 90\n")
    teach(tmp_path, request_, correction, calls)

    result = run_anew(tmp_path, again)

    assert [call.arguments for call in result.calls] == expected
    assert (result.steps, len(result.skills)) == (0, 1)


def test_a_value_read_from_a_file_is_read_again(tmp_path):
    (tmp_path / "rate.txt").write_text("hourly rate: 90\n")
    teach(
        tmp_path, "Fee for 3 hours", "No, see rate.txt", [read_file("rate.txt"), calculate("3 * 90")], "270"
    )
    (tmp_path / "rate.txt").write_text("hourly rate: 100\n")

    assert run_anew(tmp_path, "Fee for 3 hours").output == "300"


def test_what_the_model_wrote_from_a_file_is_never_replayed(tmp_path):
    (tmp_path / "a.txt").write_text("The otters swam.")
    (tmp_path / "b.txt").write_text("The crows flew.")
    calls = [read_file("a.txt"), write_file("summary.txt", "Otters.")]
    teach(tmp_path, "Summarise a.txt", "No, write it to summary.txt", calls)

    result = run_anew(tmp_path, "Summarise b.txt", ["Crows."])

    assert [call.arguments.get("content") for call in result.calls] == [None, "Crows."]


@pytest.mark.parametrize(
    ("taught_reply", "expected"),
    [
        ("It is 300, which is over your limit.", "It is 100"),
        ("3 hours cost 300. That is 37.5 per cent of your week.", "1 hours cost 100."),
        ("At 12.5 a slot that makes 300.", "100"),
        ("费用是300元。", "费用是100元。"),
    ],
)
def test_a_recipe_repeats_nothing_that_was_true_only_once(tmp_path, taught_reply, expected):
    teach(tmp_path, "Fee for 3 hours", "No, 3 * 100", [calculate("3 * 100")], taught_reply)

    assert run_anew(tmp_path, "Fee for 1 hours").output == expected


def test_a_users_tool_is_called_by_the_recipe_and_put_in_words_by_the_model(tmp_path):
    def weather(city: str, days: int) -> dict:
        """The forecast."""
        return {"sky": "sunny" if city == "Paris" else "rain", "degrees": 20 + days}

    call = ToolCall("weather", {"city": "Paris", "days": 2})
    teach(tmp_path, "Forecast for Paris in 2 days", "No, use the tool", [call], "Fine, 22.", [weather])

    with scripted_agent(tmp_path, ["Wet, 25."]) as agent:
        agent.register_tool(weather)
        assert agent.run("Forecast for New York in 5 days").output == "Wet, 25."
        assert "rain" in agent.model.requests[0].messages[-1].results[0].text


@pytest.mark.parametrize(
    "praise",
    ["Yes, that's right.", "Perfect, thanks!", "correct", "yes", "对了，就是这样", "没错，谢谢", "对"],
)
def test_saying_so_confirms_a_result(tmp_path, praise):
    with scripted_agent(tmp_path, ["100", calculate("5 * 500"), "2500"]) as agent:
        agent.talk("Cost of 5 days?")
        agent.talk("No, 5 * 500")
        agent.talk(praise)
        assert len(agent.skills.list()) == 1


@pytest.mark.parametrize(
    "message",
    ["Thanks", "That's not right", "Is that right?", "Good. But round it.", "不对", "对吗？", "Good morning"],
)
def test_other_words_confirm_nothing(tmp_path, message):
    with scripted_agent(tmp_path, ["100", calculate("5 * 500"), "2500", "…"]) as agent:
        agent.talk("Cost of 5 days?")
        agent.talk("No, 5 * 500")
        agent.talk(message)
        assert agent.skills.list() == []


def test_praise_may_open_the_next_request(tmp_path):
    with scripted_agent(tmp_path, ["100", calculate("5 * 500"), "2500", "Hello."]) as agent:
        agent.talk("Cost of 5 days?")
        agent.talk("No, 5 * 500")
        assert agent.talk("That's right. Now greet me.") == "Hello."
        assert len(agent.skills.list()) == 1


def test_yes_to_the_models_question_is_an_answer(tmp_path):
    with scripted_agent(tmp_path, [calculate("5 * 500"), "2500. Shall I save it?", "Saved."]) as agent:
        agent.talk("Cost of 5 days?")
        assert agent.talk("yes") == "Saved."
        assert agent.skills.list() == []


def test_criticism_reaches_the_model_and_counts_as_a_correction(tmp_path):
    with scripted_agent(tmp_path, ["100", calculate("5 * 500"), "2500"]) as agent:
        agent.talk("Cost of 5 days?")
        agent.feedback("bad", "The rate is 500")
        agent.talk("Once more, please")
        assert "The rate is 500" in agent.model.requests[1].messages[-1].text
        agent.feedback("good")

    assert run_anew(tmp_path, "Cost of 2 days?").output == "1000"


@pytest.mark.parametrize(
    ("calls", "reason"),
    [([], "tool call"), ([calculate("1 / 0")], "tool call"), ([calculate("5 / 5 - 1")], "two things")],
)
def test_the_user_is_told_why_nothing_was_learned(tmp_path, calls, reason):
    assert reason in teach(tmp_path, "Growth from 5 to 5", "No, divide", calls)
    assert skills(tmp_path) == []


def test_a_follow_up_is_not_taken_for_a_correction(tmp_path):
    (tmp_path / "a.txt").write_text("x")
    script = [read_file("a.txt"), "x", terminal("cp a.txt a.bak"), "Copied."]
    with scripted_agent(tmp_path, script, auto_approve=True) as agent:
        agent.talk("Read a.txt")
        agent.talk("Now back it up")
        assert "earlier messages" in agent.feedback("good")[0]


def correct_the_rate(workspace):
    with scripted_agent(workspace, [calculate("2 * 600 * 3"), "3600"]) as agent:
        agent.talk("Project budget for 2 people for 3 days?")
        agent.talk("No, the rate is 600 now")
        return agent.feedback("good")[0]


def test_correcting_a_recipe_revises_it(tmp_path, home):
    teach_budget(tmp_path)
    correct_the_rate(tmp_path)

    assert [skill.version for skill in skills(tmp_path)] == [2]
    assert run_anew(tmp_path, "Project budget for 1 people for 10 days?").output == "6000"
    home.journal.undo()  # the skill's new version
    home.journal.undo()  # the remembered rate, which either version follows
    assert "5000" in run_anew(tmp_path, "Project budget for 1 people for 10 days?").output


def test_a_hand_edited_skill_applies_at_once_and_is_never_rewritten(tmp_path, home):
    teach_budget(tmp_path)
    file = home.root / "skills/project-budget/recipe.yaml"
    file.write_bytes(edited := file.read_text().replace("{{rate}}", "550").encode("utf-16"))

    assert "5500" in run_anew(tmp_path, "Project budget for 1 people for 10 days?").output
    assert "yours to change" in correct_the_rate(tmp_path)
    assert file.read_bytes() == edited


def test_confirming_twice_saves_once(tmp_path, home):
    teach_budget(tmp_path)
    with scripted_agent(tmp_path) as agent:
        assert "already" in agent.feedback("good")[0]
    assert len(skill_changes(home)) == 1


def test_an_accepted_and_confirmed_offer_becomes_a_wording(tmp_path):
    teach_budget(tmp_path)
    asked = []
    with scripted_agent(tmp_path, tier="weak", ask=lambda question: not asked.append(question.kind)) as agent:
        assert "3000" in agent.talk("Forecast the project budget for 2 people for 3 days")
        agent.feedback("good")

    assert asked == ["offer"]
    assert "4000" in run_anew(tmp_path, "Forecast the project budget for 2 people for 4 days").output
    assert len(skills(tmp_path)) == 1


def test_an_unsure_match_with_nobody_to_ask_gives_the_model_the_example(tmp_path):
    teach_budget(tmp_path)
    with scripted_agent(tmp_path, ["…"], auto_approve=True) as agent:
        assert agent.run("Halve the project budget for 2 people for 3 days").skills == []
        assert "5 * 500 * 20" in newest_message(agent)


def test_a_failing_recipe_hands_over_to_the_model(tmp_path):
    (tmp_path / "a.txt").write_text("x\n")
    teach(tmp_path, "Count rows in a.txt", "No, wc -l", [terminal("wc -l a.txt")], "1")

    result = run_anew(tmp_path, "Count rows in gone.txt", ["There is no such file."])

    assert result.output == "There is no such file."
    assert "takes over" in result.notices[-1]


def test_a_recipe_passes_the_same_gate(tmp_path):
    teach(tmp_path, "Create a.txt", "No, touch it", [terminal("touch a.txt")])

    with scripted_agent(tmp_path, ["I may not."], sandbox={"enabled": False}) as agent:
        assert "--yes" in agent.run("Create b.txt").notices[0]
    assert not (tmp_path / "b.txt").exists()


def test_the_skill_is_in_git(tmp_path, home):
    teach_budget(tmp_path)

    shown = subprocess.run(
        ["git", "log", "--stat"], cwd=home.root, capture_output=True, text=True, check=True
    )

    assert "skills/project-budget/recipe.yaml" in shown.stdout


def test_feedback_needs_something_to_rate(tmp_path):
    with scripted_agent(tmp_path) as agent, pytest.raises(WenguError, match="Nothing to rate"):
        agent.feedback("good")


@pytest.mark.parametrize(("lines", "proposals"), [(3, 1), (30_000, 0)])
def test_repeated_work_is_proposed_unless_its_results_are_too_long_to_search(tmp_path, lines, proposals):
    def export_table(name: str) -> str:
        return "a row of text\n" * lines

    for name in ("sales_2024", "costs_2025"):
        script = [ToolCall("export_table", {"name": name}), "Exported."]
        with scripted_agent(tmp_path, script, auto_approve=True) as agent:
            agent.register_tool(export_table)
            agent.run(f"Export the table {name}")

    assert len(skills(tmp_path)) == proposals
