import inspect
import json
import threading
from datetime import date
from typing import Annotated, Literal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel, Field

from tests.support.agents import scripted_agent
from tests.support.gates import ScratchGate
from wengu.core.errors import ToolError, UsageError
from wengu.core.tool import ToolContext
from wengu.tools.function import tool


class Guest(BaseModel):
    title: str
    age: int
    friend: "Guest | None" = None


@tool
def book(
    room: str,
    nights: Annotated[int, Field(ge=1)] = 1,
    meal: Literal["none", "full"] = "none",
    beds: Literal[1, 2] = 1,
    guests: list[Guest] | None = None,
    paid: bool = False,
):
    """Book a room.

    Args:
        room: Its number.
    """
    return {"room": room, "nights": nights}


COUNT = {
    "type": "object",
    "properties": {"n": {"type": "integer", "minimum": 0}, "unit": {"enum": ["kg", "g"], "default": "g"}},
    "required": ["n"],
}


@tool(name="weigh", description="Weigh it.", parameters=COUNT)
def explicit(**arguments):
    return arguments


def test_the_schema_is_compact_and_described():
    schema = book.spec.parameters
    assert (book.spec.name, book.spec.description, schema["required"]) == ("book", "Book a room.", ["room"])
    assert schema["properties"]["room"] == {"type": "string", "description": "Its number."}
    assert schema["$defs"]["Guest"]["properties"]["title"] == {"type": "string"}
    assert json.dumps(schema).count('"title":') == 1


def test_sphinx_descriptions_and_names_that_pydantic_reserves():
    @tool
    def query(schema: str, model_config: int = Field(3, description="Which one.")):
        """Query.

        :param schema: Where to look.
        """

    properties = query.spec.parameters["properties"]
    assert [member["description"] for member in properties.values()] == ["Where to look.", "Which one."]
    assert query.validate({"schema": "a"}) == {"schema": "a", "model_config": 3}


def test_a_tool_is_still_its_function():
    assert (book("7", nights=2), book.__name__) == ({"room": "7", "nights": 2}, "book")


@pytest.mark.parametrize(
    ("name", "sent", "received"),
    [
        ("room", 101, "101"),
        ("room", "007", "007"),
        ("room", {"层": 1}, '{"层": 1}'),
        ("nights", "5", 5),
        ("nights", 5.0, 5),
        ("nights", None, 1),
        ("meal", "Full", "full"),
        ("beds", "2", 2),
        ("paid", "True", True),
        ("guests", '[{"title": 1, "age": "30"}]', [Guest(title="1", age=30)]),
    ],
)
def test_slips_are_repaired(name, sent, received):
    assert book.validate({"room": "1", name: sent})[name] == received


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "room: required"),
        ({"room": None}, "room: .*string"),
        ({"room": "1", "nights": "many"}, "nights: .*integer.*'many'"),
        ({"room": "1", "nights": 1.5}, "nights: .*integer"),
        ({"room": "1", "nights": 0}, "nights: .*1"),
        ({"room": "1", "meal": "half"}, "meal: .*'none' or 'full'"),
        ({"room": "1", "night": 2}, "night: no such argument.*takes: room, nights"),
        ({"room": "1", "guests": [{"title": "Dr"}]}, "guests.0.age: required"),
        ({"room": "1", "guests": "[" + '{"friend":' * 50 + "null" + "}" * 50 + "]"}, "nested"),
    ],
)
def test_errors_name_the_argument_and_what_was_expected(arguments, message):
    with pytest.raises(ToolError, match=message):
        book.validate(arguments)


def test_an_explicit_schema_coerces_and_checks():
    assert (explicit.spec.name, explicit.spec.parameters) == ("weigh", COUNT)
    assert explicit.validate({"n": "5"}) == {"n": 5, "unit": "g"}
    with pytest.raises(ToolError, match=r"n: -1 is less than.*unit: 'lb' is not one of"):
        explicit.validate({"n": -1, "unit": "lb"})


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner) | inner.map(json.dumps),
    max_leaves=4,
)


@settings(derandomize=True, deadline=None)
@given(st.sampled_from(list(book.spec.parameters["properties"])), JSON)
def test_any_json_is_either_refused_or_made_valid(name, value):
    try:
        arguments = book.validate({"room": "1", name: value})
    except ToolError:
        return
    assert book.validate(arguments) == arguments


@pytest.mark.parametrize(
    ("value", "text"),
    [("晴", "晴"), ({"天": date(2026, 1, 2)}, '{"天": "2026-01-02"}'), (None, "Done."), (0, "0")],
)
def test_results_become_text(tmp_path, value, text):
    assert ScratchGate(tmp_path, tool(lambda: value, name="get")).call("get").text == text


def test_a_sync_tool_runs_off_the_event_loop(tmp_path):
    on_main = tool(lambda: threading.current_thread() is threading.main_thread(), name="on_main")
    assert ScratchGate(tmp_path, on_main).call("on_main").text == "false"


def test_the_context_comes_from_code_and_never_from_the_model(tmp_path):
    @tool
    async def where(context: ToolContext):
        return context.workspace

    scratch = ScratchGate(tmp_path, where)
    assert where.spec.parameters["properties"] == {}
    assert scratch.call("where").text == str(scratch.workspace)
    assert scratch.call("where", context="elsewhere").is_error


def test_a_decorated_method_is_bound(tmp_path):
    class Shop:
        price = 3

        @tool
        def cost(self, count: int):
            return self.price * count

    assert ScratchGate(tmp_path, Shop().cost).call("cost", count="2").text == "6"


@pytest.mark.parametrize(
    ("function", "options"),
    [
        (lambda: 1, {}),
        (lambda *values: 1, {"name": "a"}),
        (lambda: 1, {"name": "a", "effect": "exec"}),
        (lambda: 1, {"name": "a", "parameters": {"type": "nonsense"}}),
        (lambda: 1, {"name": "a", "parameters": {"city": {"type": "string"}}}),
    ],
)
def test_a_bad_definition_is_refused_at_once(function, options):
    with pytest.raises(UsageError):
        tool(function, **options)


def test_wengus_own_docstrings_read_as_anyone_elses_would(tmp_path):
    def described(original, module):
        def stand_in(**_): ...

        stand_in.__doc__, stand_in.__module__ = original.__doc__, module
        stand_in.__signature__ = inspect.signature(original)
        stand_in.__annotations__ = original.__annotations__
        return tool(stand_in).spec

    with scripted_agent(tmp_path, []) as agent:
        originals = [
            each.__wrapped__ for each in agent.tools.known().values() if hasattr(each, "__wrapped__")
        ]
    assert sum("Args:" in (each.__doc__ or "") for each in originals) > 5
    for original in originals:
        assert described(original, "wengu.tools") == described(original, "theirs")
