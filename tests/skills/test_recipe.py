import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wengu.core.errors import UsageError
from wengu.core.numbers import plain_number
from wengu.skills.recipe import Recipe, Step
from wengu.skills.recipe_file import format_recipe, parse_recipe
from wengu.skills.template import UnfitValueError, build, fill

TEXT = st.text(st.characters(exclude_categories=["Cs", "Cc"]) | st.sampled_from("'\"$`\\{}\n;() "))


def command(template, value):
    return (
        Step(id="a", tool="terminal", arguments={"command": template}).call({"v": value}).arguments["command"]
    )


@given(TEXT.filter(lambda text: not text.startswith(("-", "~"))), st.sampled_from(["", "'", '"']))
def test_a_value_reaches_the_command_as_data(value, quote):
    shown = subprocess.run(
        command(f"printf %s {quote}{{{{v}}}}{quote}", value), shell=True, capture_output=True
    )

    assert shown.stdout.decode() == value


def test_a_file_named_like_an_option_stays_a_file():
    assert command("wc -l {{v}}", "-rf.txt") == "wc -l ./-rf.txt"


@pytest.mark.parametrize(
    ("tool", "arguments", "value"),
    [
        ("terminal", {"command": "git log {{v}}"}, "--version"),
        ("terminal", {"command": "sh -c 'echo {{v}}'"}, "$(date)"),
        ("calculate", {"expression": "2 * {{v}}"}, "1 + 1"),
        ("write_file", {"path": "cards/{{v}}.txt"}, "../x"),
    ],
)
def test_a_value_that_would_be_more_than_data_is_refused(tool, arguments, value):
    with pytest.raises(UnfitValueError):
        Step(id="a", tool=tool, arguments=arguments).call({"v": value})


@given(TEXT)
def test_fixed_text_survives_a_template_and_its_file(text):
    recipe = Recipe(steps=[Step(id="a", tool="t", arguments={"x": build(text, {})})])

    assert fill(parse_recipe(format_recipe(recipe)).steps[0].arguments["x"], {}) == text


@given(st.text(st.sampled_from("steps:- {}[]&*!|>\n'\"idtool1"), max_size=40))
def test_any_text_is_a_recipe_or_a_clear_error(text):
    with pytest.raises(UsageError):
        parse_recipe(text)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("steps:\n  - id: a\n tool: [", "line 3"),
        ("steps: [{id: a, tool: t, arguments: {x: '{{b}}'}}]", "{{b}}"),
        ("steps: [{id: a}]", "either `tool` or `prompt`"),
        (
            "steps:\n  - id: a\n    tool: t\n    argumnts: {}",
            "line 4: steps.0.argumnts: there is no such field",
        ),
        ("steps:\n  - id: a\n    prompt: '{{item}}'", "line 3: steps.0.prompt: refers to {{item}}"),
        ("steps:\n  - id: a\n    tool: t\n    expect: {pattern: '('}", "not a regular expression"),
        ("parameters:\n  a:\n    type: int\nsteps: [{id: b, tool: t}]", "line 3: parameters.a.type"),
        ("a: &x [1]\nb: *x", "aliases"),
        ("[" * 50, "nested"),
    ],
)
def test_a_broken_recipe_names_its_fault(text, problem):
    with pytest.raises(UsageError) as raised:
        parse_recipe(text)

    assert problem in str(raised.value)


@pytest.mark.parametrize(
    ("spelled", "value"),
    [
        ("1,200", "1200"),
        ("twenty-one", "21"),
        ("3.5万", "35000"),
        ("十二", "12"),
        ("一百零五", "105"),
        ("一万五", "15000"),
    ],
)
def test_numbers_are_read_as_people_write_them(spelled, value):
    assert plain_number(spelled) == value
