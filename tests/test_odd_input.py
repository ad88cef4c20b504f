"""Inputs that once crashed a parser, lost text or never finished. Most came from benchmarks/fuzz."""

import json

import pytest

from tests.support.agents import scripted_agent
from tests.support.chat_server import ChatServer, chunk, events
from tests.support.recipes import write_recipe
from wengu import Agent
from wengu.channels.dialects import PLAIN
from wengu.channels.splitting import split
from wengu.core.errors import UsageError
from wengu.core.model import Request
from wengu.core.tool import ToolSpec
from wengu.memory.entry_format import parse_records
from wengu.models.markup.composer import Composer
from wengu.skills.fitting.verbatim import fit_verbatim
from wengu.skills.front_matter import parse_skill
from wengu.skills.recipe import Parameter, Recipe
from wengu.skills.recipe_file import format_recipe, parse_recipe
from wengu.skills.template import UnfitValueError, fill, unfill
from wengu.skills.writing import SKILL_FILE, with_metadata
from wengu.skills.yaml_text import load_yaml


def expecting(pattern):
    step = {"id": "a", "tool": "read_file", "arguments": {"path": "a.txt"}, "expect": {"pattern": pattern}}
    return json.dumps({"steps": [step]})


def test_half_a_surrogate_pair_in_a_memorys_details_stays_as_typed():
    [record] = parse_records(r'- Tea <!-- scope="\ud800" check=0 -->', "fact")
    assert record.entry.scope == r"\ud800"


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("\nreply: !!bool x", "line 2: YAML tags are not supported"),
        ("reply: !!int", "YAML tags are not supported"),
        ("%YAML 1.3\n---\nreply: x", "only YAML 1.1 and 1.2"),
        (r'reply: "\UFFFFFFFF"', "names no character"),
        (expecting(r"\UFFFFFFFF"), "not a regular expression"),
        (expecting("(" * 500), "not a regular expression"),
        (expecting("a" * 501), "at most 500 characters"),
    ],
    ids=range(7),
)
def test_an_odd_recipe_is_refused_with_its_cause(text, problem):
    with pytest.raises(UsageError, match=problem):
        parse_recipe(text)


def test_json_escapes_give_whole_characters():
    assert load_yaml(json.dumps(["😀", "\ud800"])) == ["😀", "\ufffd"]


def test_a_rare_line_break_survives_saving():
    recipe = Recipe(reply="a\x85b\u2028c")
    assert parse_recipe(format_recipe(recipe)) == recipe


@pytest.mark.parametrize("line", ["updated: 2026-13-45", "a: !!set b", "a: {[]: [b]}", "[]: a"])
def test_any_skill_that_can_be_read_can_be_given_metadata(line):
    text = f"---\nname: ferns\ndescription: Water them.\n{line}\n---\nDaily."

    changed = with_metadata({SKILL_FILE: text.encode()}, {"status": "proven"})

    skill = parse_skill(changed[SKILL_FILE].decode(), "ferns")
    assert (skill.status, skill.description, skill.body) == ("proven", "Water them.", "Daily.")
    assert len(skill.other_fields) == 1


def test_an_empty_template_has_no_values():
    assert unfill("", "text") == {}


def test_a_template_cannot_fill_the_memory():
    with pytest.raises(UnfitValueError, match="at most 20,000,000 characters"):
        fill("{{a}}" * 201, {"a": "b" * 100_000})


@pytest.mark.parametrize(("pattern", "problem"), [("^(a|aa)+$", "timed out"), ("a{999999999}", "too large")])
def test_a_runaway_pattern_stops_its_recipe(tmp_path, monkeypatch, pattern, problem):
    monkeypatch.setattr("wengu.runtime.recipes.checks.MAX_SEARCH_SECONDS", 0.02)
    write_recipe("check", expecting(pattern))
    (tmp_path / "a.txt").write_text("a" * 80 + "b")

    with scripted_agent(tmp_path) as agent:
        assert problem in agent.run_skill("check").error


def test_a_wording_with_many_free_texts_fits_or_gives_up(monkeypatch):
    wording = "Write {{a}} {{b}} {{c}} {{d}} in {{n}} words"
    parameters = {name: Parameter(type="text") for name in "abcd"} | {"n": Parameter(type="number")}
    assert fit_verbatim(wording, parameters, "Write w x y z in 50 words", None).values["n"] == "50"

    monkeypatch.setattr("wengu.skills.fitting.verbatim._MAX_SECONDS", 0.02)
    assert fit_verbatim(wording, parameters, "Write words in praise of " + "the fox " * 120, None) is None


@pytest.mark.parametrize("count", [-5, 10**400], ids=["negative", "huge"])
def test_a_token_count_that_cannot_be_true_is_left_out(count):
    usage = {"choices": [], "usage": {"prompt_tokens": count, "completion_tokens": 7, "cost": count}}
    with (
        ChatServer([events(chunk(content="Hi.", finish_reason="stop"), usage)]) as server,
        Agent(api_base=server.url, model_name="big") as agent,
    ):
        result = agent.run("Say hello.")
    assert (result.output, result.usage.input_tokens, result.usage.output_tokens) == ("Hi.", 0, 7)


def test_json_after_reasoning_starts_at_its_brace():
    composer = Composer(Request("", (), (ToolSpec("f", "", {}),)), omits_think_tag=False)
    shown = [*composer.add("", '<think>a</think>\n{"a": 1}'), *composer.flush(hit_limit=False)]
    assert [delta.text for delta in shown] == ['{"a": 1}']


def test_a_table_whose_rows_do_not_fit_under_its_head_keeps_the_head():
    assert "Name" in "".join(split("| Name | n |\n|---|---|\n| " + "word " * 12 + "| 1 |", 40))


def test_deeply_nested_emphasis_is_rendered():
    assert PLAIN.render("*a " * 600 + "b* " * 600).split() == ["a"] * 600 + ["b"] * 600
