"""What a newcomer is told after a slip, in either language. `main` runs in this process."""

import json
import sys
import warnings

import pytest

from tests.support.agents import scripted_agent
from tests.support.chat_server import error
from wengu import Agent, UsageError
from wengu.cli import main
from wengu.core.model import Setback


@pytest.fixture
def wengu(monkeypatch, capsys):
    """Returns the exit status, standard output and standard error."""
    for name in ("set_threshold", "freeze"):
        monkeypatch.setattr(main.gc, name, lambda *_: None)
    monkeypatch.setattr(warnings, "showwarning", warnings.showwarning)
    monkeypatch.setenv("PYDANTIC_DISABLE_PLUGINS", "1")
    monkeypatch.setenv("LC_ALL", "C")

    def run(line):
        monkeypatch.setattr(sys, "argv", ["wengu", *line.split()])
        with pytest.raises(SystemExit) as ended:
            main.main()
        return ended.value.code or 0, *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("line", "english", "chinese"),
    [
        ("rn", "Did you mean `wengu run`?", "是不是想用 `wengu run`？"),
        ("summarise", "`wengu run TASK`", "`wengu run 任务`"),
        ("run --jsn hi", "No such option", "没有 --jsn 这个选项。是不是想用 --json？"),
        ("memory show", "Missing argument", "缺少 'ID'"),
        ("feedback meh", "Invalid value", "的值无效"),
        ("run --max-steps 0 hi", "bad value for max_steps", "max_steps 的值无效"),
        ("feedback good", "Nothing to rate yet", "还没有可评价的内容"),
        ("memory forget x", "No memory has the id 'x'", "没有编号为 'x' 的记忆"),
        ("skills show x", "There is no skill named 'x'", "没有名为 'x' 的技能"),
        ("undo", "There is no lesson to undo", "没有可撤销的学习成果"),
        ("config edit", "no terminal", "没有可打开编辑器的终端"),
    ],
)
def test_a_common_slip_is_explained_in_the_chosen_language(wengu, monkeypatch, line, english, chinese):
    for variable in ("VISUAL", "EDITOR"):
        monkeypatch.delenv(variable, raising=False)
    for flags, words in (("", english), ("--language zh", chinese)):
        status, out, err = wengu(f"{flags} {line}")
        assert (status, out) == (2, "")
        assert words in err


def test_a_models_failure_is_told_in_the_language_of_the_task(serve):
    serve([error(500, "boom"), error(402, "Insufficient Balance"), error(402, "Insufficient Balance")])
    events = []
    with Agent() as agent:
        chinese, english = agent.run("你好", on_event=events.append), agent.run("Hello")

    assert "秒后重试" in next(event.text for event in events if isinstance(event, Setback))
    assert "HTTP 402。账户的余额或配额已用完" in chinese.error
    assert "Insufficient Balance" in chinese.error
    assert "HTTP 402. The account is out of credit" in english.error


def test_the_journal_is_shown_in_chinese_and_kept_in_english(wengu):
    wengu("memory add 我住在杭州")

    assert "：记住：我住在杭州" in wengu("--language zh undo")[1]
    assert "撤销：记住：我住在杭州" in wengu("--language zh log")[1]
    assert json.loads(wengu("--language zh log --json")[1])[0]["summary"] == "Undo: Remember: 我住在杭州"


@pytest.mark.parametrize("group", ["config", "eval", "mcp", "permissions"])
def test_an_upkeep_command_alone_is_its_listing(wengu, group):
    listing = wengu(f"{group} list --json")

    assert isinstance(json.loads(listing[1]), list)
    assert wengu(f"{group} --json") == wengu(f"{group} --json list") == listing


def test_one_value_where_a_list_belongs_is_shown_how_to_write_it(wengu, monkeypatch):
    monkeypatch.setenv("WENGU_CHANNELS__TELEGRAM__ALLOW", "123")
    assert 'allow. Input should be a list, such as ["a", "b"].' in wengu("memory list")[2]


def test_a_value_of_the_wrong_type_is_named_in_python(tmp_path):
    with scripted_agent(tmp_path) as agent:
        with pytest.raises(UsageError, match="must be a string, not NoneType"):
            agent.talk(None)
        with pytest.raises(UsageError, match="must be a function or a Tool, not str"):
            agent.register_tool("weather")
