"""Each example of a file is put where it belongs, and read as the product reads it."""

import json
import tomllib
from importlib.metadata import EntryPoint

import pytest
from click.testing import CliRunner

from tests.support.agents import calculate, scripted_agent
from tests.support.manual import examples
from tests.support.skill_files import put
from wengu.cli.main import wengu
from wengu.evals.case_file import load_case
from wengu.home.config import load_settings
from wengu.skills.recipe_file import parse_recipe
from wengu.skills.yaml_text import load_yaml


def settings(text, agent_home, _):
    put(agent_home, {"config.toml": text})
    assert load_settings(agent_home, {}).model_fields_set >= set(tomllib.loads(text))


def env_file(text, agent_home, _):
    put(agent_home, {".env": text})
    assert load_settings(agent_home, {}).api_key.get_secret_value() == "sk-example"


def entry_points(text, *_):
    [(group, entries)] = tomllib.loads(text)["project"]["entry-points"].items()
    assert group == "wengu.tools"
    assert all(EntryPoint(name, value, group).module for name, value in entries.items())


def recipe(text, *_):
    assert parse_recipe(text).steps


def case(text, agent_home, _):
    assert load_case(put(agent_home, {"example.yaml": text}) / "example.yaml").graders.answer


def facts(text, agent_home, desk):
    put(agent_home, {"memory/facts.md": text})
    with scripted_agent(desk) as agent:
        assert {entry.text for entry in agent.memory.list()} == {"My desk is B4.", "I am allergic to nuts."}


def episode(text, agent_home, desk):
    put(agent_home, {"memory/episodes/2026-03.md": text})
    with scripted_agent(desk) as agent:
        [entry] = agent.memory.list()
    assert (entry.kind, len(entry.open_items)) == ("episode", text.count("- [ ]"))


def skill(text, agent_home, desk):
    put(agent_home, {"skills/weekly-report/SKILL.md": text})
    with scripted_agent(desk) as agent:
        assert [(each.name, each.warnings) for each in agent.skills.list()] == [("weekly-report", ())]


def mcp_servers(text, agent_home, _):
    put(agent_home, {"mcp.json": text})
    listed = CliRunner().invoke(wengu, ["mcp", "list", "--json"])
    assert [each["name"] for each in json.loads(listed.output)] == list(json.loads(text)["mcpServers"])


def sharegpt(text, _, desk):
    with scripted_agent(desk, [calculate("6*7"), "42."]) as agent:
        [exported] = agent.sessions.export(agent.run("What is 6 times 7?").session, format="sharegpt")
        assert exported["conversations"] == json.loads(text)


def foreign_yaml(text, *_):
    """Another program reads it, so only its syntax can be checked."""
    assert load_yaml(text)


def json_sent(text, *_):
    """Wengu writes it and never reads it, so only its syntax is checked."""
    while text := text.lstrip():
        value, end = json.JSONDecoder().raw_decode(text)
        assert value
        text = text[end:]


READERS = {
    "toml": {"[project.": entry_points, "": settings},
    "dotenv": {"": env_file},
    "yaml": {"wordings:": recipe, "graders:": case, "oauth_config:": foreign_yaml},
    "markdown": {"# Facts": facts, "- [ ]": episode, "description:": skill},
    "json": {"mcpServers": mcp_servers, '"from": "human"': sharegpt, "": json_sent},
}
"""For each language, the reader of an example that holds this text. The first that fits is taken."""


@pytest.mark.parametrize(
    ("language", "example"), [(each, example) for each in READERS for example in examples(each)], ids=str
)
def test_an_example_is_read(language, example, desk, tmp_path, monkeypatch):
    monkeypatch.setenv("WENGU_HOME", str(agent_home := tmp_path / "home"))
    read = next(reader for sign, reader in READERS[language].items() if sign in example.text)

    read(example.text, agent_home, desk)
