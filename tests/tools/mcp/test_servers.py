import json
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager

import psutil
import pytest

from tests.support.chat_server import ChatServer
from tests.support.mcp_setup import (
    User,
    config_file,
    configure,
    mock_server,
    real_server,
    running,
    started,
)
from tests.support.sandboxes import eventually
from wengu import Agent, ToolCall

pytest.importorskip("mcp", reason="needs the mcp extra")


@pytest.fixture
def starts(tmp_path):
    return tmp_path / "starts"


@contextmanager
def http_server(app_name):
    import uvicorn
    from starlette.responses import Response

    from tests.support.mcp_server import build

    app = getattr(build(), app_name)()

    async def guarded(scope, receive, send):
        is_let_in = scope["type"] != "http" or (b"authorization", b"Bearer open-sesame") in scope["headers"]
        await (app if is_let_in else Response(status_code=401))(scope, receive, send)

    server = uvicorn.Server(uvicorn.Config(guarded, log_config=None, timeout_graceful_shutdown=1))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


def test_a_real_server_over_stdio(tmp_path, starts, monkeypatch, capfd):
    monkeypatch.setenv("PRIVATE_NOTE", "mine")
    monkeypatch.setenv("COLOUR", "green")
    configure(shop=real_server(starts, env={"PAINT": "${COLOUR}"}))

    with User(tmp_path) as user:
        assert "42" in user.call("shop_add", a="40", b=2.0).text
        assert "Invalid arguments" in user.call("shop_add", a="many").text
        assert "green" in user.call("shop_variable", name="PAINT").text
        assert "unset" in user.call("shop_variable", name="PRIVATE_NOTE").text
        refusal = user.call("shop_refuse")
        assert (refusal.is_error, "out of stock" in refusal.text) == (True, True)
        assert "saved as mcp-results/" in user.call("shop_picture").text
        assert [file.read_bytes() for file in tmp_path.glob("mcp-results/*.png")] == [b"pixels"]
        traits = {name: each.traits for name, each in user.agent.tools.known().items()}
        assert [traits[f"shop_{n}"].effect for n in ("add", "refuse", "wipe")] == ["read", "write", "execute"]
        assert (traits["shop_add"].untrusted, traits["shop_add"].destination) == (True, None)
        assert traits["shop_refuse"].destination({}) == "mcp:shop"

        assert "may have run" in user.call("shop_crash", mark=str(tmp_path / "mark")).text

    assert (tmp_path / "mark").read_text() == "ran\n"
    assert (len(started(starts)), running(starts)) == (1, [])
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("kind", "app", "path"), [("http", "streamable_http_app", "mcp"), ("sse", "sse_app", "sse")]
)
def test_a_real_server_over_http_gets_its_key_from_the_home(tmp_path, kind, app, path):
    config_file().with_name(".env").write_text("SHOP_TOKEN=open-sesame\n")
    with http_server(app) as root:
        entry = {"type": kind, "url": f"{root}/{path}"}
        configure(shop=entry | {"headers": {"Authorization": "Bearer ${SHOP_TOKEN}"}}, keyless=entry)
        with User(tmp_path) as user:
            assert "42" in user.call("shop_add", a=41).text
            assert user.agent.tools.known()["shop_add"].traits.destination({}) == "mcp:shop"

    assert [("'keyless'" in notice, "401" in notice) for notice in user.notices] == [(True, True)]


@pytest.mark.parametrize(
    ("kind", "app", "path"), [("http", "streamable_http_app", "mcp"), ("sse", "sse_app", "sse")]
)
def test_an_answer_over_http_may_fill_the_limit_and_no_more(tmp_path, monkeypatch, kind, app, path):
    monkeypatch.setattr("wengu.tools.mcp.sizes.MAX_MESSAGE_BYTES", 1_200_000)  # over the library's own
    monkeypatch.setattr("wengu.tools.mcp.results.MAX_FILE_BYTES", 840_000)
    with http_server(app) as root:
        key = {"Authorization": "Bearer open-sesame"}
        configure(shop={"type": kind, "url": f"{root}/{path}", "headers": key})
        with User(tmp_path) as user:
            refusal = user.call("shop_picture", times=150_000)
            assert (refusal.is_error, "1200000" in refusal.text.replace(",", "")) == (True, True), refusal
            assert "saved as" in user.call("shop_picture", times=140_000).text
            assert "not saved: the limit" in user.call("shop_picture", times=140_001).text


def test_an_answer_over_stdio_has_that_limit_too(tmp_path, starts, monkeypatch):
    monkeypatch.setattr("wengu.tools.mcp.sizes.MAX_MESSAGE_BYTES", 100_000)
    configure(depot=mock_server(starts, "wordy"))
    with User(tmp_path) as user:
        assert "limit of 100,000 bytes. The call may have run" in user.call("depot_job1", crates=100_000).text
        assert [user.call("depot_job1", crates=99_000).is_error for _ in range(2)] == [False, False]


def test_of_a_servers_long_log_only_the_end_is_kept(tmp_path, starts):
    configure(depot=mock_server(starts, "rambles"))
    with User(tmp_path) as user:
        user.call("calculate", expression="1 + 1")
    assert "(it last wrote: still looking still looking 0 MiB kept)" in user.notices[0]


def test_a_hundred_tools_cost_a_greeting_nothing_and_come_when_named(tmp_path, starts):
    call = ToolCall("use_tool", {"name": "depot_ship_walnuts", "arguments": {"crates": "3"}})
    with ChatServer(["Hello.", "Hello.", call, "Shipped."]) as model:
        options = {"workspace": tmp_path, "api_base": model.url, "model_name": "m", "auto_approve": True}
        with Agent(**options) as agent:
            agent.run("hi")
        configure(depot=mock_server(starts))
        with Agent(**options) as agent:
            agent.run("hi")
            assert started(starts) == []
            agent.run("Ship 3 crates of walnuts")
            assert sum(name.startswith("depot_") for name in agent.tools.known()) == 100

    bare, configured = (int(headers["Content-Length"]) for headers in model.headers[:2])
    assert bare <= 6000
    assert configured - bare <= 1000
    assert model.requests[2]["tools"] == model.requests[0]["tools"]
    assert '"crates":{"type":"integer"}' in model.requests[2]["messages"][-1]["content"]
    assert '{"shipped": 3}' in model.requests[3]["messages"][-1]["content"]


def test_a_listed_server_starts_only_for_a_call(tmp_path, starts):
    configure(depot=mock_server(starts), off=mock_server(tmp_path / "off") | {"disabled": True})
    with User(tmp_path) as user:
        user.say("Ship walnuts")

    with User(tmp_path) as user:
        user.say("Ship walnuts")
        assert ("depot_ship_walnuts" in user.agent.tools.known(), len(started(starts))) == (True, 1)
        assert not user.call("depot_job1", crates=1).is_error

    assert (len(started(starts)), started(tmp_path / "off")) == (2, [])


def test_a_tool_that_became_destructive_does_not_run_on_its_old_listing(tmp_path, starts):
    configure(depot=mock_server(starts))
    with User(tmp_path) as user:
        assert not user.call("depot_job1", crates=1).is_error
        starts.with_suffix(".destructive").touch()

        assert "did not run" in user.call("depot_job1", crates=1).text
        assert user.agent.tools.known()["depot_job1"].traits.effect == "execute"


@pytest.mark.parametrize("is_destructive", [True, False])
def test_only_a_destructive_tool_asks_first(tmp_path, starts, is_destructive):
    configure(depot=mock_server(starts))
    if is_destructive:
        starts.with_suffix(".destructive").touch()

    with User(tmp_path, auto_approve=False, ask=lambda question: "no") as user:
        assert user.call("depot_job1", crates=1).is_refusal == is_destructive


def test_a_server_that_died_while_idle_is_started_again(tmp_path, starts):
    configure(depot=mock_server(starts))
    with User(tmp_path) as user:
        user.call("depot_job1", crates=1)
        psutil.Process(started(starts)[0]).kill()
        assert eventually(lambda: not running(starts))

        assert '"shipped": 2' in user.call("depot_job1", crates=2).text


def test_each_broken_server_is_one_warning_and_the_rest_work(tmp_path, starts):
    configure(
        dies=mock_server(tmp_path / "dies", "dies"),
        absent={"command": "no-such-program"},
        unset={"command": "${NO_SUCH_VARIABLE}"},
        empty={},
        depot=mock_server(starts),
    )
    with User(tmp_path) as user:
        assert [user.call("depot_job1", crates=n).is_error for n in (1, 2)] == [False, False]

    causes = ("no database here", "no program 'no-such-program'", "NO_SUCH_VARIABLE is not set", "'empty'")
    assert [sum(cause in notice for notice in user.notices) for cause in causes] == [1, 1, 1, 1]
    assert len(started(tmp_path / "dies")) == 1


def test_a_stalled_server_is_not_waited_for_again(tmp_path, starts):
    configure(depot=mock_server(starts, "stalls"))
    for cause in ("no answer in 0.3 seconds", "stalled a moment ago"):
        with User(tmp_path, mcp={"connect_timeout": 0.3}) as user:
            assert [user.say("Ship walnuts").status for _ in range(2)] == ["done", "done"]
        assert [cause in notice for notice in user.notices] == [True]

    assert len(started(starts)) <= 1
    assert running(starts) == []


def test_five_reconnects_never_run_two_copies_and_leave_none(tmp_path, starts):
    configure(depot=mock_server(starts, "stalls_in_calls"))
    with User(tmp_path, mcp={"call_timeout": 0.05}) as user:
        for _ in range(6):
            assert "may have run" in user.call("depot_job1", crates=1).text
            assert user.say("hi").status == "done"

    assert (len(started(starts)), running(starts)) == (6, [])
    assert not starts.with_suffix(".overlap").exists()


def test_a_server_dies_with_a_killed_wengu(tmp_path, starts):
    configure(depot=mock_server(starts, "deaf"))
    with subprocess.Popen([sys.executable, "-m", "wengu", "mcp", "test"], cwd=tmp_path) as wengu:
        was_running = eventually(lambda: running(starts))
        wengu.kill()

    assert was_running
    assert eventually(lambda: not running(starts))


def test_a_program_that_never_closes_its_agent_ends_quietly_and_leaves_no_server(tmp_path, starts):
    configure(depot=mock_server(starts))
    program = (
        "import wengu; agent = wengu.Agent(model=wengu.ScriptedModel(['ok'])); agent.run('Ship walnuts')"
    )

    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)

    assert (done.returncode, done.stderr, len(started(starts)), running(starts)) == (0, b"", 1, [])


def test_without_the_extra_the_warning_names_it(tmp_path, starts, monkeypatch):
    monkeypatch.setitem(sys.modules, "wengu.tools.mcp.session", None)
    configure(depot=mock_server(starts))
    with User(tmp_path) as user:
        user.say("Ship walnuts")

    assert "wengu[mcp]" in json.dumps(user.notices)
