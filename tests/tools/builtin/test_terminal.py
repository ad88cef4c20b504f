import asyncio
import os

import pytest

from tests.support.gates import ScratchGate
from tests.support.sandboxes import eventually, processes_in, require_sandbox
from wengu.core.messages import ToolCall
from wengu.tools import shell

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the commands need a POSIX shell")

START_CHILD = "sleep 60 & echo started; touch ready"


@pytest.fixture
def scratch(tmp_path):
    with ScratchGate(tmp_path, auto_approve=True) as gate:
        yield gate


@pytest.fixture(params=["confined", "unconfined"])
def either(request, tmp_path):
    if request.param == "confined":
        require_sandbox()
    with ScratchGate(tmp_path, auto_approve=True, sandbox={"enabled": request.param == "confined"}) as gate:
        yield gate


def nothing_is_left(gate):
    return eventually(lambda: not processes_in(gate.workspace))


def test_success_is_just_the_output_from_the_workspace(either):
    assert either.call("terminal", command="pwd -P").text == str(either.workspace.resolve())


def test_input_is_closed_and_silence_is_done(scratch):
    assert scratch.call("terminal", command="cat").text == "Done."


def test_failure_gives_the_code_and_both_streams(either):
    result = either.call("terminal", command="echo out; echo err >&2; exit 3")
    assert (result.is_error, result.text) == (True, "Exit code 3.\nout\nerr")


def test_a_closed_pipe_ends_its_writer_quietly(either):
    assert either.call("terminal", command="yes | head -1").text == "y"


@pytest.mark.parametrize(
    ("command", "is_error", "text"),
    [
        ("echo a | grep -c b", False, "0"),
        ("cd . && echo a | grep b", False, "No match."),
        ("test -f missing", False, "False."),
        ("false && grep -c b missing", True, "Exit code 1."),
        ("grep -s b missing", True, "Exit code 2."),
    ],
)
def test_an_answer_of_no_is_not_an_error(scratch, command, is_error, text):
    result = scratch.call("terminal", command=command)
    assert (result.is_error, result.text) == (is_error, text)


@pytest.mark.parametrize("arguments", [{"command": " "}, {"command": "a\0"}, {"command": ":", "timeout": -1}])
def test_bad_arguments_are_refused(scratch, arguments):
    assert scratch.call("terminal", **arguments).is_error


def test_output_is_read_in_its_own_encoding(scratch):
    (scratch.workspace / "a").write_bytes("系统找不到指定的文件。".encode("gbk"))
    assert scratch.call("terminal", command="cat a").text == "系统找不到指定的文件。"


def test_secrets_stay_out_of_the_environment(either, monkeypatch):
    for name in ("WENGU_API_KEY", "HF_TOKEN", "AWS_SECRET_ACCESS_KEY", "PGPASSWORD", "PLAIN"):
        monkeypatch.setenv(name, "dummy-value")
    monkeypatch.setenv("PYDANTIC_DISABLE_PLUGINS", "dummy-value")  # no secret, but set for Wengu alone
    monkeypatch.setenv("DATABASE_URL", "postgres://ada:dummy-value@localhost/db")
    assert either.call("terminal", command="env | grep dummy-value | cut -d= -f1").text == "PLAIN"


def test_the_time_limit_ends_the_whole_tree(either):
    result = either.call("terminal", command=f"{START_CHILD}; wait", timeout=0.2)
    assert result.is_error
    assert result.text.startswith("Stopped at the time limit of 0.2 seconds.")
    assert nothing_is_left(either)


def test_a_stray_child_neither_blocks_nor_outlives_the_call(either):
    assert either.call("terminal", command=START_CHILD).text == "started"
    assert nothing_is_left(either)


def test_cancelling_ends_the_whole_tree(either):
    async def interrupt():
        call = ToolCall("terminal", {"command": f"{START_CHILD}; wait"})
        task = asyncio.create_task(either.gate.call(call))
        while not task.done() and not (either.workspace / "ready").exists():
            await asyncio.sleep(0.01)
        task.cancel()
        await task

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(interrupt())
    assert nothing_is_left(either)


def test_a_background_process_is_listed_read_and_stopped(scratch):
    command = "until [ -e go ]; do sleep 0.02; done; echo serving; touch ready; sleep 60"
    assert "process tool with id=1" in scratch.call("terminal", command=command, background=True).text
    assert scratch.call("process", action="list").text == f"1. Running. {command}"
    (scratch.workspace / "go").touch()
    assert eventually(lambda: scratch.call("process", action="read", id=1).text == "Running.\nserving")
    assert scratch.call("process", action="stop", id=1).text == "Stopped.\nNo new output."
    assert nothing_is_left(scratch)


def test_reading_can_wait_for_the_end(scratch):
    scratch.call("terminal", command="until [ -e go ]; do sleep 0.02; done; echo built", background=True)
    (scratch.workspace / "go").touch()
    assert scratch.call("process", action="read", id=1, wait=30).text == "Exit code 0.\nbuilt"


def test_background_processes_are_few_and_end_with_the_agent(either, monkeypatch):
    monkeypatch.setattr(shell, "MAX_BACKGROUND", 1)
    with either:
        either.call("terminal", command="sleep 60", background=True)
        assert "Stop one" in either.call("terminal", command="sleep 60", background=True).text
        assert processes_in(either.workspace)
    assert nothing_is_left(either)


def test_an_unknown_process_is_an_error(scratch):
    result = scratch.call("process", action="stop", id=7)
    assert result.is_error
    assert "No background processes." in result.text


def test_python_runs_in_the_workspace(either):
    (either.workspace / "prices.py").write_text("TEA = 21")
    assert either.call("execute_code", code="import prices\nprint('茶', prices.TEA * 2)").text == "茶 42"
    failure = either.call("execute_code", code="1 / 0")
    assert failure.is_error
    assert "ZeroDivisionError" in failure.text
