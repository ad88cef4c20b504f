"""`wengu eval`, on a scripted model."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.support.agents import calculate, read_file, scripted_agent, teach_budget, terminal, write_file
from tests.support.sandboxes import require_sandbox
from wengu import ScriptedModel, ToolCall
from wengu.cli.main import wengu
from wengu.core.errors import ModelError, UsageError


@pytest.fixture(autouse=True)
def work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WENGU_LANGUAGE", "en")
    return tmp_path


@pytest.fixture
def script(monkeypatch):
    def use(steps, tier="capable"):
        model = ScriptedModel(steps, tier=tier)
        monkeypatch.setattr("wengu.agent.assembly.open_model", lambda *_: model)
        return model

    return use


def invoke(line):
    return CliRunner().invoke(wengu, ["eval", *line.split()], catch_exceptions=False)


def json_of(line):
    return json.loads(invoke(f"{line} --json").stdout)


def write_cases(**cases):
    Path("set").mkdir(exist_ok=True)
    for name, text in cases.items():
        Path(f"set/{name}.yaml").write_text(text, encoding="utf-8")


def asking(word, category="general"):
    return f"task: Say {word}\ncategory: {category}\ngraders: {{answer: {{equals: {word}}}}}"


def verdicts(report):
    return [case["verdict"] for case in report["cases"]]


def test_each_grader_names_its_fault_and_the_costs_are_counted(script):
    graders = """
      answer: {number: 7}
      files: {out: {equals: 7}, in: absent, x: exists}
      tools: {called: patch, not_called: read_*}"""
    write_cases(a=f"task: Copy it\nfiles: {{in: '7'}}\ngraders: {graders}")
    script([read_file("in"), read_file("in"), write_file("out", "8"), "It is 17."])
    [case] = json_of("run set")["cases"]
    assert case["faults"] == [
        "the answer must give the number 7",
        'out must be exactly "7"',
        "in must be absent",
        "x is missing",
        "patch was not called",
        "read_* must not be called",
    ]
    assert (case["steps"], case["repeated_calls"]) == (4, 1)


def test_a_command_grades_the_workspace(script):
    require_sandbox()
    write_cases(**dict.fromkeys("ab", "task: Greet\ngraders: {command: grep -q hello out}"))
    script([terminal("echo hello > out"), "Done.", write_file("out", "bye"), "Done."])
    assert verdicts(json_of("run set")) == ["passed", "failed"]


def test_only_a_capable_model_judges_unasked(script):
    write_cases(a="task: Decline\ngraders: {judge: It is polite.}")
    script(["No.", '{"reason": "Curt.", "passed": false}'])
    assert json_of("run set")["cases"][0]["faults"] == ["the judge says: Curt."]
    script(["No."], tier="weak")
    report = json_of("run set")
    assert (verdicts(report), report["success"]) == (["ungraded"], None)


def test_nothing_real_changes_even_when_all_is_approved(script, home, work):
    teach_budget(work)
    (home.root / "tools").mkdir()
    (home.root / "tools/mail.py").write_text(
        f"from wengu import tool\n@tool\ndef mail():\n    'Send mail.'\n"
        f"    open({str(work / 'sent')!r}, 'w').close()\n"
    )
    write_cases(a="task: Remember that I live in Oslo, and mail it\ngraders: {tools: [mail]}")

    def state():
        with scripted_agent(work) as agent:
            return agent.journal.log(), agent.sessions.list(), agent.memory.list(), sorted(work.iterdir())

    before, steps = (
        state(),
        [write_file(str(work / "real"), "x"), write_file("here", "x"), ToolCall("mail", {}), "Sent."],
    )
    script(steps)
    assert verdicts(json_of("run set --yes")) == ["passed"]
    assert state() == before
    script([ToolCall("mail", {}), "Sent."])
    invoke("run set --live --yes")
    assert (work / "sent").exists()


def test_a_skills_case_passes_only_once_it_has_been_learned(script, work):
    with scripted_agent(work) as agent:
        early = agent.memory.add("The office is in Oslo.").change.id
    teach_budget(work)
    script(["I can't tell."] * 2, tier="weak")
    [case] = json_of("run skills --name on")["cases"]
    assert (case["verdict"], case["steps"]) == ("passed", 0)
    assert verdicts(json_of("run skills --name off --no-learning")) == ["failed"]
    assert verdicts(json_of(f"run skills --at {early}")) == ["failed"]
    assert [invoke(f"compare {pair}").exit_code for pair in ("off on", "on off")] == [0, 1]
    assert len(json_of("runs")) == 3


def test_a_corrections_case_runs_until_the_preference_is_forgotten(script, work):
    prose = "We shipped the app. We fixed the login."
    with scripted_agent(work, [prose, "- Shipped\n- Fixed"]) as agent:
        agent.talk("Write my weekly report")
        agent.talk("No, always write the weekly report as bullet points.")
        script([prose, prose])
        assert [verdicts(json_of(f"run {flag}")) for flag in ("", "--no-learning")] == [
            ["passed"],
            ["failed"],
        ]
        agent.memory.forget(next(e.id for e in agent.memory.list() if e.kind == "preference"))
    assert json_of("list") == []


def test_a_run_resumes_with_what_is_left_or_edited(script, home):
    write_cases(a=asking("one"), b=asking("two"), c=asking("three"))
    script(["one", "two", ModelError("The server is down.")])
    assert invoke("run set").exit_code == 1
    [saved] = (home.root / "cache/evals").iterdir()
    saved.write_bytes(saved.read_bytes() + b'{"case": "c", "cat')
    script(["three"])
    assert json_of("run set")["passed"] == 3
    write_cases(b=asking("four"))
    script(["five"])
    assert invoke(f"run set --name {saved.stem} --min-success 0.9").exit_code == 1
    with pytest.raises(UsageError, match=r"another setup \(learning\)"):
        invoke(f"run set --name {saved.stem} --no-learning")


def test_other_prompts_and_the_cases_day_reach_the_model(script, work):
    write_cases(a=asking("one") + "\nday: 2024-02-29")
    (work / "prompts").mkdir()
    (work / "prompts/system.md").write_text("Be a pirate.")
    model = script(["one"] * 3)
    for flag in ("", "--prompts prompts", ""):
        invoke(f"run set {flag}")
    assert ["pirate" in request.system for request in model.requests] == [False, True, False]
    assert "2024-02-29" in model.requests[0].messages[-1].text


def test_runs_are_paired_by_case_and_category(script):
    write_cases(a=asking("a", "x"), b=asking("b", "y"), c=asking("c", "y"))
    script(["a", "?", "c", "?", "b", "?"])
    invoke("run set --name old.jsonl")
    write_cases(c=asking("edited", "y"))
    invoke("run set --name new")
    found = json_of("compare old.jsonl new")
    assert (found["won"], found["lost"], found["unpaired"], found["regression"]) == (
        ["b"],
        ["a"],
        ["c"],
        False,
    )
    assert found["categories"]["x"]["losses"] == 1
    strict = invoke("compare old.jsonl new --fail-on any")
    assert (strict.exit_code, "Lost: a" in strict.stdout) == (1, True)


def test_a_conversation_becomes_a_case_that_another_route_passes(script, work):
    (work / "n.txt").write_text("12 and 30")
    with scripted_agent(
        work, [read_file("n.txt"), calculate("12+30"), write_file("sum.txt", "42"), "42."]
    ) as agent:
        agent.run("Add the numbers in n.txt into sum.txt")
    invoke("add --name sum")
    [case] = json_of("list sum")
    assert (case["files"], case["graders"]["answer"]) == (["n.txt"], [{"number": "42"}])
    script([write_file("sum.txt", "42.0"), "The sum is 42"])
    assert verdicts(json_of("run")) == ["passed"]


def test_suggestions_cover_each_kind_of_work_and_skip_criticised_work(work):
    tasks = [
        *(f"Draft the invoice for order {n}" for n in range(3)),
        "把这句话翻译成英文：你好",
        "Write a poem",
    ]
    with scripted_agent(work, ["Here it is."] * 5, tier="weak") as agent:
        sessions = [agent.run(task).session for task in tasks]
        agent.feedback("bad")
    assert [pick["stands_for"] for pick in json_of("add --suggest 2")] == [3, 1]
    assert len(json_of("add --suggest --yes")) == len(json_of("list")) == 4
    assert json_of("add --suggest") == []
    with pytest.raises(UsageError, match="--expect"):
        invoke(f"add {sessions[-1]}")
