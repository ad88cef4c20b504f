"""Stated limits that no other test reaches, each tried just past its edge."""

import asyncio
import json
import zipfile

import pytest

from tests.support.agents import scripted_agent
from tests.support.recipes import write_recipe
from tests.support.skill_files import put
from tests.support.web_server import Site
from wengu import Agent, ToolCall
from wengu.channels.downloads import download
from wengu.channels.failures import RefusedError
from wengu.channels.files_out import apology
from wengu.core.errors import UsageError
from wengu.core.events import Notice, ToolFinished
from wengu.evals.case_file import load_case
from wengu.skills.front_matter import parse_skill
from wengu.skills.install.package import inspect_source
from wengu.skills.recipe_file import parse_recipe
from wengu.skills.yaml_text import load_yaml

RECIPE_PARTS = {
    "steps": (50, lambda n: [{"id": f"s{i}", "prompt": "p"} for i in range(n)]),
    "wordings": (50, lambda n: ["Go"] * n),
    "parameters": (12, lambda n: {f"p{i}": {"type": "text"} for i in range(n)}),
    "remembered": (12, lambda n: {f"r{i}": {"entry": "e", "type": "text", "value": "v"} for i in range(n)}),
}


@pytest.mark.parametrize("part", RECIPE_PARTS)
def test_a_recipes_parts(part):
    most, make = RECIPE_PARTS[part]
    assert len(getattr(parse_recipe(json.dumps({"reply": "x", part: make(most)})), part)) == most
    with pytest.raises(UsageError, match=f"{part}: there may be at most {most}$"):
        parse_recipe(json.dumps({"reply": "x", part: make(most + 1)}))


def test_a_recipes_values(tmp_path):
    write_recipe("say", "parameters: {a: {type: text, many: true}}\nreply: '{{a}}'")
    with scripted_agent(tmp_path) as agent:
        assert agent.run_skill("say", a=["x"] * 100).output.count("x") == 100
        with pytest.raises(UsageError, match="1 to 100 items"):
            agent.run_skill("say", a=["x"] * 101)
        with pytest.raises(UsageError, match="at most 100,000 characters"):
            agent.run_skill("say", a="x" + " " * 99_999 + "x")


def test_yaml(monkeypatch):
    assert load_yaml("9" * 1000) == 10**1000 - 1
    with pytest.raises(UsageError, match="more than 1,000 digits"):
        load_yaml("9" * 1001)
    monkeypatch.setattr("wengu.skills.yaml_text.MAX_VALUES", 10)
    assert load_yaml("- a\n" * 9) == ["a"] * 9
    with pytest.raises(UsageError, match="line 10: more than 10 keys and values"):
        load_yaml("- a\n" * 10)


def test_front_matter():
    with pytest.raises(UsageError, match="longer than 50,000 characters"):
        parse_skill(f"---\na: {'b' * 49_996}\n---\n", "a")


@pytest.mark.parametrize(
    ("names", "problem"),
    [
        (["a/" * 20 + "b"], "more than 20 folders deep"),
        (["a" * 201], "more than 200 bytes"),
        (range(100), "more than 100 files"),
    ],
    ids=["depth", "name", "files"],
)
def test_a_skills_source(tmp_path, monkeypatch, names, problem):
    monkeypatch.setattr("wengu.skills.install.bundle.MAX_FILES", 100)
    with zipfile.ZipFile(tmp_path / "skill.zip", "w") as archive:
        for name in ("SKILL.md", *names):
            archive.writestr(str(name), "")
    with pytest.raises(UsageError, match=problem):
        inspect_source(tmp_path / "skill.zip")


def test_a_cases_starting_files(tmp_path):
    (tmp_path / "case.yaml").write_text("request: Go")
    (tmp_path / "files").mkdir()
    with (tmp_path / "files/large").open("wb") as file:
        file.truncate(50_000_001)
    with pytest.raises(UsageError, match="50,000,000 bytes"):
        load_case(tmp_path / "case.yaml")


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("#" * (256 * 1024 + 1), "262,144 bytes"),
        ("a." * 100_000 + "a = 1", "nested too deeply"),
        ('a = """\n' + "[" * 250_000 + '"""', "no setting a"),
        ("a" * 10_000 + " = 1", "no setting a{199}…"),
    ],
    ids=["size", "depth", "brackets", "name"],
)
def test_a_settings_file(home, text, problem):
    (home.root / "config.toml").write_text(text)
    with pytest.raises(UsageError, match=problem):
        Agent()


@pytest.mark.parametrize(
    ("files", "named"),
    [
        ({"profile.md": "x" * (128 * 1024 + 1)}, "profile.md"),
        ({"rules/a.md": "x" * (128 * 1024 + 1)}, "a.md"),
        ({"rules/a.md": " " * 70_000, "rules/b.md": " " * 70_000}, "b.md"),
    ],
    ids=["profile", "rule", "rules"],
)
def test_a_preset_past_its_limit_costs_no_other_rule(home, tmp_path, files, named):
    put(home.root, files | {"rules/z.md": "Never mention herons."})
    events = []
    with scripted_agent(tmp_path, ["Hello."]) as agent:
        agent.run("Hi", on_event=events.append)
        assert "herons" in agent.model.requests[0].messages[-1].text
    [notice] = [event.text for event in events if isinstance(event, Notice)]
    assert all(words in notice for words in (named, "131,072 bytes"))


def test_a_download_has_a_time_in_all(monkeypatch):
    monkeypatch.setattr("wengu.channels.downloads._TIMEOUTS_IN_ALL", 0.001)
    with Site() as site, pytest.raises(RefusedError, match=r"more than 0\.1 seconds"):
        asyncio.run(download(site.serve("/", None), limit=100, seconds=100))


@pytest.mark.parametrize("limit", [20_000_000, 20 * 2**20])
def test_a_files_limit_is_given_as_the_manual_states_it(limit):
    assert "limit of 20 MB" in apology("a.txt", limit + 1, limit, "en").markdown


def test_keys():
    keys = ",".join(f"dummy-key-{number}" for number in range(101))
    with (
        pytest.raises(UsageError, match="more than 100 keys"),
        Agent(api_base="http://127.0.0.1:9/v1", model_name="big", api_key=keys) as agent,
    ):
        agent.model  # noqa: B018


@pytest.mark.parametrize(
    ("tool", "arguments", "problem"),
    [
        ("todo", {"steps": ["a"] * 101}, "100 steps"),
        ("todo", {"steps": ["a" * 501]}, "500 characters"),
        ("terminal", {"command": "echo " + "a" * 99_996}, "100000 bytes"),
        ("search_files", {"pattern": "a" * 1001}, "1000 characters"),
        ("calculate", {"expression": "(" * 51 + "1" + ")" * 51}, "50"),
    ],
)
def test_a_tools_arguments(tmp_path, tool, arguments, problem):
    with scripted_agent(tmp_path, [ToolCall(tool, arguments), "No."], auto_approve=True) as agent:
        events = agent.sessions.open(agent.run("Go.").session).events
    [result] = [event.result for event in events if isinstance(event, ToolFinished)]
    assert result.is_error
    assert problem in result.text
