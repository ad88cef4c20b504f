import json

import pytest

from tests.support.agents import newest_message, scripted_agent, write_file
from tests.support.command import wengu
from wengu import ToolCall, tool
from wengu.core.events import ToolFinished


def crowded(workspace, script, **options):
    """An agent whose prompt is full, so that its last tool must be retrieved."""
    agent = scripted_agent(workspace, script, **options)
    for number in range(16):
        agent.register_tool(tool(lambda: None, name=f"filler{number}"))

    @tool(keywords="汇率")
    def exchange_rate(currency: str) -> str:
        """The price of a currency in dollars."""
        return f"{currency} 1.1"

    agent.register_tool(exchange_rate)
    return agent


def results(agent, task):
    return [event.result for event in agent.stream(task) if isinstance(event, ToolFinished)]


@pytest.mark.parametrize("task", ["What is the exchange rate of the euro?", "欧元汇率是多少"])
def test_a_retrieved_tool_rides_in_the_message_and_the_prefix_stays(tmp_path, task):
    call = ToolCall("use_tool", {"name": "exchange_rate", "arguments": {"currency": "EUR"}})
    with crowded(tmp_path, ["Hello.", call, "1.1", "The same."]) as agent:
        agent.talk("hi")
        assert "exchange_rate" not in newest_message(agent)
        result = agent.run(task, session=agent.session)
        agent.talk(task)

    first, second, third, fourth = agent.model.requests
    assert first.tools == second.tools == fourth.tools
    assert "exchange_rate" in second.messages[-1].text
    assert third.messages[-1].results[0].text == "EUR 1.1"
    assert [call.name for call in result.calls] == ["exchange_rate"]
    assert "exchange_rate" not in fourth.messages[-1].text


def test_the_model_can_search_for_more(tmp_path):
    with crowded(tmp_path, [ToolCall("find_tools", {"query": "currency price"}), "ok"]) as agent:
        [found] = results(agent, "Help me plan")

    assert json.loads(found.text.splitlines()[0])["name"] == "exchange_rate"


@pytest.mark.parametrize(
    ("arguments", "works"),
    [
        ({"name": "exchange_rate", "arguments": '{"currency": "EUR"}'}, True),
        ({"name": "exchange_rate", "currency": "EUR"}, True),
        ({"name": "exchange_rate", "arguments": "EUR"}, False),
        ({"name": "use_tool", "arguments": {}}, False),
        ({}, False),
    ],
)
def test_use_tool_forgives_the_usual_slips(tmp_path, arguments, works):
    with crowded(tmp_path, [ToolCall("use_tool", arguments), "ok"]) as agent:
        assert results(agent, "go")[0].is_error != works


@pytest.mark.parametrize(("allowed", "is_written"), [(["read_*"], False), (None, True)])
def test_an_allow_list_holds_through_use_tool(tmp_path, allowed, is_written):
    call = ToolCall("use_tool", {"name": "write_file", "arguments": write_file("a.txt", "x").arguments})
    with scripted_agent(tmp_path, [call, "ok"], allowed_tools=allowed) as agent:
        agent.run("go")

    assert (tmp_path / "a.txt").exists() == is_written
    assert ("write_file" in [spec.name for spec in agent.model.requests[0].tools]) == is_written


def test_a_result_must_have_its_declared_type(tmp_path):
    with scripted_agent(tmp_path, [ToolCall("count"), "ok"]) as agent:
        agent.register_tool(tool(lambda: "many", name="count", returns=int))

        assert "declared type" in results(agent, "go")[0].text


def test_the_tools_are_listed():
    assert {"calculate", "terminal"} <= {each["name"] for each in wengu("tools", "--json").json}


@pytest.mark.parametrize(("tier", "count"), [("weak", 2), ("capable", 6)])
def test_a_query_lists_no_more_tools_than_its_turn_would_get(tier, count):
    query = "search files, patch, table, todo plan, web search page, browser click, memory, run python code"

    assert len(wengu("tools", "--json", "--model-tier", tier, query).json) == count


@pytest.mark.parametrize(
    ("task", "retrieved"),
    [("Archive plan.txt", []), ("What is my project called?", []), ("Replace x with y in a.py", ["patch"])],
)
def test_only_what_a_request_asks_for_is_retrieved(tmp_path, task, retrieved):
    with scripted_agent(tmp_path, ["ok"]) as agent:
        agent.run(task)

    assert [spec.name for spec in agent.model.requests[0].offered] == retrieved
