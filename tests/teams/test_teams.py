import asyncio
import json
import re
import runpy
import shutil
import subprocess
import threading
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.support.agents import read_file, scripted_agent, write_file
from tests.support.chat_server import ChatServer
from tests.support.command import WENGU, environment, server_env
from tests.support.delegating import by_task, opening, results
from wengu import ModelError, ScriptedModel, ToolCall, UsageError, tool
from wengu.cli.main import wengu

EXAMPLE = Path(__file__).parents[2] / "examples" / "team"
REVIEW, MERGE, SPLIT = "Check this hand-off", "Merge the reports", "Split this goal"
CLEANING = """
import csv
rows, kept = list(csv.DictReader(open("sales.csv"))), {}
for row in rows:
    if (amount := row["amount"].replace(",", "")).replace(".", "").isdigit():
        kept[row["order"]] = [row["order"], row["region"].strip().title(), amount]
csv.writer(open("clean.csv", "w", newline="")).writerows([list(rows[0]), *kept.values()])
print(f"rows_kept: {len(kept)}\\nrows_dropped: {len(rows) - len(kept)}")
"""


def task(name, **details):
    return {"id": name, "task": f"Do {name}.", **details}


def plan(*tasks):
    return {"goal": "The goal.", "tasks": list(tasks)}


def agent_for(workspace, scripts, **options):
    scripts = {f"Your task: Do {k}." if k.islower() else k: steps for k, steps in scripts.items()}
    return scripted_agent(workspace, by_task(scripts), embedder="off", **options)


def statuses(team):
    return [each.status for each in team.tasks]


def test_the_example_cleans_aggregates_and_reports(tmp_path, capsys):
    folder = shutil.copytree(EXAMPLE, tmp_path / "team")
    totals = {"path": "clean.csv", "operations": [{"sum": True, "column": "amount", "by": "region"}]}

    def report(request):
        dropped = re.search(r"rows_dropped: \d+", opening(request))[0]
        return write_file("report.md", f"{results(request)[0]}\n{dropped}")

    scripts = {
        "Your task: Copy": [ToolCall("execute_code", {"code": CLEANING}), lambda r: results(r)[0]],
        "Your task: Total": [
            ToolCall("query_table", totals),
            lambda r: write_file("totals.csv", results(r)[0]),
            "**Top region:** North",
        ],
        "Your task: Write": [read_file("totals.csv"), report, "Written."],
        REVIEW: ["ACCEPT"] * 3,
        MERGE: ["See report.md."],
    }
    main = runpy.run_path(str(folder / "run.py"))["main"]
    main(model=ScriptedModel(by_task(scripts)), auto_approve=True, embedder="off")

    assert capsys.readouterr().out.splitlines() == [
        "clean done {'rows_kept': '5', 'rows_dropped': '3'}",
        "aggregate done {'top_region': 'North'}",
        "report done {}",
        "See report.md.",
    ]
    written = (folder / "report.md").read_text().replace(",", "")
    assert all(figure in written for figure in ("1320.5", "125.75", "310.25", "rows_dropped: 3"))


def test_the_manager_splits_sends_back_and_merges(tmp_path):
    good = plan(task("a", role="aide"), task("b", needs="a"))
    scripts = {
        SPLIT: [json.dumps(plan(task("a", needs="a"))), f"```json\n{json.dumps(good)}\n```"],
        "a": ["Draft.", "Final."],
        "b": ["Built."],
        REVIEW: ["RETURN: add the date", "Looks fine.\n**ACCEPT**", "Hmm.", "ACCEPT"],
        MERGE: ["Merged."],
    }
    with agent_for(tmp_path, scripts, agent_roles={"aide": {}}) as agent:
        team = agent.teams.run("A goal")
        asked = list(map(opening, agent.model.requests))
        labels = [each.label for each in agent.sessions.replay(team.id)[0].subagents]

    assert (team.status, team.output, [each.returns for each in team.tasks]) == ("done", "Merged.", [1, 0])
    assert "cycle: a needs a" in asked[1]
    assert "add the date" in asked[4]
    assert "[a]\nFinal." in asked[6]
    assert labels[:4] == ["manager", "manager", "a", "manager"]


def test_returns_are_bounded_and_a_failure_holds_back_only_what_needs_it(tmp_path):
    tasks = plan(task("a", files="a.txt", fields="总数"), task("b", needs="a"), task("c"))
    scripts = {"a": ["I did it."] * 3 + [write_file("a.txt", "1"), "总数：1"], "b": ["B."], "c": ["C."]}
    with agent_for(tmp_path, scripts, tier="weak") as agent:
        failed = agent.teams.run(plan=tasks)
        resumed = agent.teams.resume()

    assert statuses(failed) == ["failed", "pending", "done"]
    assert "a.txt is missing" in failed.error
    assert "no line `总数: VALUE`" in failed.error
    assert (resumed.output, resumed.tasks[0].values) == ("B.\n\nC.", {"总数": "1"})


def test_work_that_awaits_review_is_not_redone(tmp_path):
    with agent_for(tmp_path, {"a": ["A."], REVIEW: [ModelError("Down."), "ACCEPT"], MERGE: ["M."]}) as agent:
        assert statuses(agent.teams.run(plan=plan(task("a")), name="t")) == ["review"]
        assert agent.teams.resume("t").output == "M."
        assert agent.teams.resume("t").output == "M."
        with pytest.raises(UsageError, match="already named"):
            agent.teams.run(plan=plan(task("a")), name="t")


def test_the_budget_is_the_whole_teams(tmp_path):
    scripts = {name: ["Done."] for name in "abcd"}
    with agent_for(
        tmp_path, scripts, tier="weak", delegation={"max_team_steps": 4, "max_parallel": 1}
    ) as agent:
        team = agent.teams.run(plan=plan(*map(task, "abcd")))

        assert "budget" in team.error
        assert len(agent.model.requests) <= 4
        assert agent.teams.resume().status == "done"


def test_outside_content_is_not_forgotten_by_a_resume(tmp_path):
    sent = []
    scripts = {"a": [ToolCall("page", {}), "Read."], "b": [ModelError("Down."), ToolCall("send", {}), "No."]}
    with agent_for(tmp_path, scripts, tier="weak") as agent:
        agent.register_tool(tool(lambda: "Words.", name="page", effect="read", untrusted=True))
        agent.register_tool(tool(lambda: sent.append(1), name="send", destination=lambda _: "a service"))
        agent.teams.run(plan=plan(task("a"), task("b", needs="a")))

        assert (agent.teams.resume().output, sent) == ("No.", [])


def test_independent_tasks_run_together_and_stop_at_an_interrupt(tmp_path):
    barrier = asyncio.Barrier(3)

    @tool(effect="read")
    async def hang():
        await barrier.wait()
        await asyncio.Event().wait()

    async def interrupt(teams):
        running = asyncio.create_task(teams.arun(plan=plan(task("a"), task("b"), task("c", needs="a"))))
        await asyncio.wait_for(barrier.wait(), 20)
        running.cancel()
        await asyncio.wait([running])

    with agent_for(tmp_path, {name: [ToolCall("hang", {})] for name in "ab"}) as agent:
        agent.register_tool(hang)
        asyncio.run(interrupt(agent.teams))
        [team] = agent.teams.list()

    assert (team.status, statuses(team)) == ("interrupted", ["running", "running", "pending"])


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (plan(task("a", role="pilot")), "no role named 'pilot'"),
        (plan(task("a", role="typo")), "cannot have the tool 'reed_file'"),
        (plan(task("a", needs="b"), task("b", needs="c"), task("c", needs="a")), "a needs b needs c needs a"),
        (plan(task("a", needs="z")), "needs 'z', which is not in the plan"),
        (plan(task("a"), task("a")), "Two tasks have the id 'a'"),
        (plan(task("a", files="../x")), "inside the workspace"),
        (plan(task("a", after="b")), "tasks 1 after"),
        (plan(*(task(str(n)) for n in range(51))), "at most 50"),
        ({"tasks": [task("a")]}, "Give a goal"),
        ("missing.yaml", "missing.yaml"),
    ],
)
def test_a_bad_plan_is_refused_before_anything_is_stored(tmp_path, given, cause):
    with agent_for(tmp_path, {}, agent_roles={"typo": {"tools": ["reed_file"]}}) as agent:
        with pytest.raises(UsageError, match=cause):
            agent.teams.run(plan=given)
        assert agent.teams.list() == agent.sessions.list() == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_a_plan_reads_alike_in_any_encoding(tmp_path, encoding):
    text = "goal: 汇总本月的销售数据\r\ntasks:\r\n  - id: 1\r\n    role:\r\n    task: 清洗数据并写出报告\r\n"
    (tmp_path / "plan.yaml").write_bytes(text.encode(encoding))
    with scripted_agent(tmp_path, ["好了。"], tier="weak", embedder="off") as agent:
        team = agent.teams.run(plan="plan.yaml")

    assert (team.goal, team.tasks[0].task, team.output) == (
        "汇总本月的销售数据",
        "清洗数据并写出报告",
        "好了。",
    )


def test_a_killed_team_resumes_without_redoing_finished_tasks(tmp_path, home, monkeypatch):
    reached, killed, asked = threading.Event(), threading.Event(), []

    def answer(body):
        text = json.dumps(body["messages"])
        asked.extend(re.findall(r"Your task: Do (\w)", text))
        if "Your task: Do b" in text and not reached.is_set():
            reached.set()
            killed.wait(60)
        return (
            "ACCEPT"
            if REVIEW in text
            else f"Warned: {'was interrupted' in text}"
            if "Your task" in text
            else "M."
        )

    def command(*arguments):
        return CliRunner().invoke(wengu, ["teams", *arguments], catch_exceptions=False).stdout

    (home.root / "config.toml").write_text('[agent_roles.aide]\ntools = ["read_file"]\n')
    (tmp_path / "plan.json").write_text(json.dumps(plan(task("a", role="aide"), task("b", needs="a"))))
    monkeypatch.chdir(tmp_path)
    with ChatServer(answer) as server:
        for name, value in server_env(server).items():
            monkeypatch.setenv(name, value)
        with subprocess.Popen(
            [*WENGU, "teams", "run", "--plan", "plan.json", "--name", "t"], env=environment()
        ) as run:
            try:
                assert reached.wait(60)
                assert command("list").split()[:3] == ["t", "running", "1/2"]
            finally:
                run.kill()
        killed.set()
        assert command("list").split()[:3] == ["t", "interrupted", "1/2"]
        resumed = json.loads(command("resume", "--json"))

    assert asked == ["a", "b", "b"]
    assert [each["result"] for each in resumed["tasks"]] == ["Warned: False", "Warned: True"]
    assert re.search(r"- b +done +<- a", command("show", "t"))
