import json

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from tests.support.mcp_setup import config_file, configure, mock_server
from wengu import Agent
from wengu.cli.main import wengu
from wengu.core.errors import UsageError
from wengu.tools.mcp import jsonc
from wengu.tools.mcp.files import add_server, remove_server

UNTIDY = """// 我的服务器，包括笔记和工单
{
  "servers": {
    /* notes */
    "笔记": {"Command": "notes", "args": ["//x", 8080, "a,]",], "env": {"DEBUG": true},
      "autoApprove": []}, // mine
    "web": {"transport": "streamable-http", "url": "https://example.com/mcp", "disabled": true,},
  },
}
"""
VALUES = st.recursive(
    st.none() | st.integers() | st.text('a"\\/*,]}\n'), lambda inner: st.lists(inner, max_size=3)
)
OBJECTS = st.dictionaries(st.text('ab"{,'), VALUES, max_size=4)


def read(workspace, **settings):
    warnings = []
    with Agent(workspace=workspace, **settings) as agent:
        return agent.mcp.servers(warnings.append), warnings


def mcp(*arguments):
    return CliRunner().invoke(wengu, ["mcp", *arguments])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_a_file_reads_however_it_was_saved(tmp_path, encoding):
    config_file().write_text(UNTIDY, encoding, newline="\r\n")

    (notes, web), warnings = read(tmp_path)

    assert (notes.name, notes.args, notes.env) == ("笔记", ("//x", "8080", "a,]"), {"DEBUG": "true"})
    assert (web.transport, web.disabled, warnings) == ("http", True, [])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('/* a\nb */ {"mcpServers": {\n"a" {}}}', "line 3"),
        ('{"mcpServers": {"a": {"command": "C:\\x"}}}', "Write each \\"),
        ('{"mcpServers": {"a": {"command": "x", "args": "y"}}}', "server 'a': args"),
        ('{"mcpServers": {"a": {"url": "example.com"}}}', "http://"),
        ('{"mcpServers": {"a": {}, "a": {}}}', "twice"),
        ('{"mcpServer": {"a": {"command": "x"}}}', "must look like"),
        pytest.param("[" * 100_000, "nested", id="deep"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, cause):
    config_file().write_text(text)

    servers, [warning] = read(tmp_path)

    assert servers == []
    assert cause in warning


def test_a_workspace_file_is_read_only_when_a_setting_names_it(tmp_path):
    for name in ("mcp.json", ".mcp.json"):
        (tmp_path / name).write_text('{"mcpServers": {"a": {"command": "x"}}}')

    assert read(tmp_path) == ([], [])
    assert len(read(tmp_path, mcp={"files": [str(tmp_path / ".mcp.json")]})[0]) == 1


@given(OBJECTS, VALUES, st.sampled_from(["\n", ",\n", " // c, }\n"]))
def test_an_edit_changes_one_member_and_no_other(members, value, ending):
    text = json.dumps(members, indent=1)[:-1] + (ending if members else "") + "}"

    assert jsonc.parse(jsonc.with_member(text, 0, "new", value)) == members | {"new": value}
    for name in members:
        assert jsonc.parse(jsonc.without_member(text, 0, name)) == {
            k: v for k, v in members.items() if k != name
        }


def test_adding_and_removing_keep_comments_and_encoding():
    config_file().write_text(UNTIDY, "utf-16")
    before = config_file().read_bytes()

    mcp("add", "new", "https://example.com/mcp?key=hidden", "-H", "X-Key: ${KEY}")
    listing = json.loads(mcp("list", "--json").stdout)
    assert (listing[0]["name"], listing[0]["target"]) == ("new", "https://example.com/mcp")
    assert "already has" in str(mcp("add", "new", "x").exception)
    mcp("remove", "new")

    assert config_file().read_bytes() == before
    assert "no server named" in str(mcp("remove", "new").exception)


def test_a_command_added_with_a_relative_path_starts_where_it_was_added(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "s.py").touch()

    mcp("add", "a", "-e", "A=b=c", "--", "python", "-u", "s.py")

    entry = {"command": "python", "args": ["-u", "s.py"], "env": {"A": "b=c"}, "cwd": str(tmp_path)}
    assert json.loads(config_file().read_text()) == {"mcpServers": {"a": entry}}


def test_the_test_command_reports_each_server(tmp_path):
    pytest.importorskip("mcp", reason="needs the mcp extra")
    configure(good=mock_server(tmp_path / "good"), bad=mock_server(tmp_path / "bad", "dies"))

    result = mcp("test", "--json")

    assert [(row["ok"], len(row["tools"])) for row in json.loads(result.stdout)] == [(True, 100), (False, 0)]
    assert (result.exit_code, mcp("test", "good").exit_code) == (1, 0)


def test_no_server_is_added_that_would_make_the_file_unreadable(monkeypatch):
    file, entry = config_file(), {"command": "notes"}
    configure(**{f"s{number}": entry for number in range(100)}, **{"//": "A comment is no server."})
    with pytest.raises(UsageError, match="100 servers, which is the limit"):
        add_server(file.parent, "more", entry)

    monkeypatch.setattr("wengu.tools.mcp.files.MAX_FILE_BYTES", file.stat().st_size)
    remove_server(file.parent, "s0")
    before = file.read_bytes()
    with pytest.raises(UsageError, match="would pass the limit"):
        add_server(file.parent, "more", {"command": "notes" * 20})
    assert file.read_bytes() == before
