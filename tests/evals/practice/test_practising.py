import json
import os
import re
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.support.agents import scripted_agent
from tests.support.practice_worker import call, work
from wengu import ScriptedModel, WenguError
from wengu.cli.main import wengu
from wengu.core.errors import ModelError, UsageError
from wengu.core.messages import ToolResult
from wengu.evals.practice.board import BOARD
from wengu.evals.practice.mailbox import MAILBOX
from wengu.evals.practice.office import OFFICE

EXAMPLE = Path(__file__).parents[3] / "examples/practice/stockroom.py"


@pytest.fixture
def root():
    return Path(os.environ["WENGU_HOME"])


@pytest.fixture
def practise(monkeypatch):
    def run(line, script=()):
        monkeypatch.setattr("wengu.agent.assembly.open_model", lambda *_: ScriptedModel(script))
        return json.loads(command(f"practice {line} --json").stdout)

    return run


def command(line):
    return CliRunner().invoke(wengu, line.split(), catch_exceptions=False)


def worker(environment, seed, language="en"):
    steps = work(environment.name, environment.kind_of(seed), environment.task(seed, language).request)

    def respond(request):
        results = [part for part in request.messages[-1].parts if isinstance(part, ToolResult)]
        return steps.send(results[-1].text if results else None)

    return respond


def add_environment(root, name, text, encoding="utf-8"):
    (root / "practice").mkdir(parents=True, exist_ok=True)
    (root / "practice" / name).write_text(text, encoding=encoding, newline="\r\n")


@pytest.mark.parametrize(
    ("language", "name", "real_request"),
    [
        ("en", "office-quote", "What do 7 units cost at the price in desk.txt?"),
        ("zh", "office-quote-zh", "按 desk.txt 里的单价，7 件要多少钱？"),
    ],
)
def test_an_adopted_recipe_does_real_work_with_no_model(practise, tmp_path, language, name, real_request):
    (row,) = practise(f"office -n 1 --seed 0 --language {language}", worker(OFFICE, 0, language))
    assert (row["reward"], row["proposal"]) == (1, {"name": name, "has_recipe": True, "simulated_tools": []})
    assert [skill["status"] for skill in json.loads(command("skills list --json").stdout)] == ["proposed"]
    command(f"skills accept {name}")
    (tmp_path / "desk.txt").write_text("Unit price: 120\n单价：120\n", encoding="utf-8")
    with scripted_agent(tmp_path) as agent:
        result = agent.run(real_request)
    assert (result.output, result.skills) == ("840", [name])
    (again,) = practise(f"office -n 1 --seed 40 --language {language}")
    assert (again["success"], again["steps"], again["proposal"]) == (True, 0, None)


def quoting(seed, language="en"):
    task = OFFICE.task(seed, language)
    ((file, text),) = task.files.items()
    return file, *(int(re.search(r"\d+", each)[0]) for each in (text, task.request))


def test_a_recipe_that_fails_new_tasks_is_only_an_example(practise):
    file, price, count = quoting(0)
    lucky = call("calculate", expression=f"({price - 1} + 1) * {count}")
    (row,) = practise("office -n 1 --seed 0", [call("read_file", path=file), lucky, str(price * count)])
    assert (row["success"], row["proposal"]["has_recipe"]) == (True, False)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_hint_gives_a_second_try_at_a_lower_reward(practise, language):
    file, price, count = quoting(0, language)
    guess = [call("calculate", expression=f"{count} * {count}"), str(count * count)]
    right = [call("read_file", path=file), call("calculate", expression=f"{price} * {count}")]
    (row,) = practise(f"office -n 1 --seed 0 --language {language}", [*guess, *right, str(price * count)])
    assert (row["success"], row["satisfaction"], row["steps"]) == (True, 0.75, 5)
    assert row["proposal"]["has_recipe"]


def test_a_skill_on_simulated_tools_says_so_and_is_not_proposed_after_a_rejection(practise, root):
    (row,) = practise("mailbox -n 1 --seed 1", worker(MAILBOX, 1))
    assert "forward_mail" in row["proposal"]["simulated_tools"]
    assert "only in practice" in (root / "skills/mailbox-forward/SKILL.md").read_text()
    assert "simulated tools" in command("skills list").stdout
    assert not (root / "skills/mailbox-forward/recipe.yaml").exists()
    command("skills reject mailbox-forward")
    (row,) = practise("mailbox -n 1 --seed 5", worker(MAILBOX, 5))
    assert (row["success"], row["proposal"]) == (True, None)


def contents(root):
    """All but what merely opening a home leaves."""
    return {path.name for path in root.glob("*")} - {".wengu-format", "locks"}


def test_a_false_claim_proposes_nothing_and_real_tools_are_out_of_reach(practise, root, tmp_path):
    write = call("write_file", path=str(tmp_path / "a.txt"), content="a")
    (row,) = practise(
        "board -n 1 --seed 0 --yes", [write, call("list_cards"), "I added the card.", "Really."]
    )
    assert (row["success"], row["reward"], row["efficiency"], row["proposal"]) == (False, 0, 0.5, None)
    assert not list(tmp_path.iterdir())
    assert not contents(root)


@pytest.mark.parametrize("flag", ["--no-propose", "--incognito"])
def test_practice_can_leave_no_trace(practise, root, flag):
    (row,) = practise(f"board -n 1 --seed 0 {flag}", worker(BOARD, 0))
    assert row["success"]
    assert not (list(root.glob("*")) if flag == "--incognito" else contents(root))


def test_a_model_that_fails_is_not_scored(practise):
    with pytest.raises(WenguError, match="bad key"):
        practise("board", [ModelError("bad key", "auth")])


def test_an_unknown_environment_is_refused(practise):
    with pytest.raises(UsageError, match="mailbox, board, office"):
        practise("kitchen")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_a_users_file_is_listed(practise, root, encoding):
    add_environment(root, "Stock.PY", EXAMPLE.read_text(encoding="utf-8"), encoding)
    listed = practise("list --language zh")[-1]
    assert listed == {"name": "stockroom", "description": "补充办公用品库存", "kinds": ["restock"]}


def test_the_example_can_be_practised(practise, root):
    add_environment(root, "stockroom.py", EXAMPLE.read_text(encoding="utf-8"))
    script = [call("list_stock"), call("order", item="tape", count=31), "Ordered 31."]
    (row,) = practise("stockroom --seed 0", script)
    assert (row["reward"], row["proposal"]["name"]) == (1, "stockroom-restock")


def test_a_package_adds_an_environment(practise, monkeypatch):
    point = EntryPoint("mine", "wengu.evals.practice.board:BOARD", "wengu.practice")
    monkeypatch.setattr("wengu.evals.practice.discovery.BUILT_IN", ())
    monkeypatch.setattr("importlib.metadata.entry_points", lambda group: [point] * (group == point.group))
    assert [each["name"] for each in practise("list")] == ["board"]


def test_a_broken_environment_is_explained_by_its_line(practise, root):
    add_environment(root, "a.py", "\nmissing\n")
    source = "from wengu.evals.practice import *\ndef sums(r, l):\n  1 / 0\nE = Environment('b', '', [sums])"
    add_environment(root, "b.py", source)
    assert "a.py, line 2: NameError" in command("practice").stderr
    with pytest.raises(UsageError, match=r"b\.py, line 3: ZeroDivisionError"):
        practise("b")
