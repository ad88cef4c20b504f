"""Chat after a piece of work is neither a correction nor a confirmation."""

import subprocess
import sys

import pytest

from tests.support.agents import scripted_agent
from wengu.learning.praise import is_praise, opening_praise

CHAT = [
    "lol last week I typed rm -f jan.csv by accident",
    "Actually, what does rm -f jan.csv do?",
    "We paid 20 per person for lunch",
    "I already saved a copy as backup.txt",
    "No rush, the meeting is at 3",
    "我已经把它存到 backup.txt 了",
]


def test_chat_neither_rewinds_nor_runs_anything(tmp_path):
    work = tmp_path / "work"
    work.mkdir()
    (work / "jan.csv").write_text("status,amount\npaid,40\nvoid,15\n")
    with scripted_agent(work, ["I see."] * 20, tier="weak", auto_approve=True) as agent:
        for message in ("Close out jan.csv", "Total the paid rows and append that to closed.txt", *CHAT):
            agent.run(message, session="chat")

    assert sorted(file.name for file in work.iterdir()) == ["closed.txt", "jan.csv"]
    assert (work / "closed.txt").read_text() == "40\n"


@pytest.mark.parametrize(
    "message", ["thanks anyway", "Thanks. I'll check it later", "ok forget it", "yeah right", "算了，谢谢"]
)
def test_a_courtesy_confirms_nothing(message):
    assert not is_praise(message, answers_question=False, was_taught=True)
    assert opening_praise(message, was_taught=True) is None


def test_the_readers_are_not_loaded_before_a_correction():
    code = (
        "import sys, wengu.agent.assembly; sys.exit(any('.instructions.writing' in m for m in sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
