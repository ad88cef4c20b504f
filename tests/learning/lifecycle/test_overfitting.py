"""A recipe that would only repeat its lesson is mended, or else not stored."""

import pytest

from tests.support.agents import scripted_agent, teach, write_file
from wengu import ToolCall
from wengu.learning.instructions.arithmetic.provisos import unheeded


@pytest.fixture
def work(tmp_path):
    folder = tmp_path / "work"
    folder.mkdir()
    (folder / "order1.txt").write_text("Customer: Ames\nBoxes: 15\n")
    (folder / "order2.txt").write_text("Customer: Reed\nBoxes: 4\n")
    return folder


def recipe_in(work):
    with scripted_agent(work) as agent:
        (skill,) = agent.skills.usable()
        return skill.recipe


def test_a_result_that_the_model_copied_is_traced_to_the_file(work):
    correction = "No. It's 6 a box. bills/order1.txt should say: Ames owes 90"

    teach(work, "Bill order1.txt", correction, [write_file("bills/order1.txt", "Ames owes 90\n")])

    with scripted_agent(work, tier="weak", auto_approve=True) as agent:
        agent.run("Bill order2.txt")
    assert (work / "bills/order2.txt").read_text() == "Reed owes 24\n"


@pytest.mark.parametrize(
    ("asked", "correction", "line", "kept"),
    [
        ("Stamp order1.txt", "No, out/order1.txt should say: LOT 731", "LOT 731", "731"),
        ("Log 15 crates", "No, put their weight in out/order1.txt", "15 crates, 217 kg", "217"),
        (
            "Label part 42, umbrella, in Spanish",
            "No, out/order1.txt gets: P42 paraguas",
            "P42 paraguas",
            "paraguas",
        ),
    ],
    ids=["the file goes unread", "the model reckoned it", "a translation"],
)
def test_what_cannot_be_traced_leaves_a_skill_with_no_recipe(work, asked, correction, line, kept):
    told = teach(work, asked, correction, [write_file("out/order1.txt", f"{line}\n")])

    assert recipe_in(work) is None
    assert f'where "{kept}" comes from' in told


def test_one_label_of_several_is_not_kept_for_every_request(work):
    with scripted_agent(work, ["I don't know."] * 3, tier="weak") as agent:
        agent.talk("Fridge 696 reads 3 degrees, log line?")
        agent.talk("No. It is HOT if it's above 8, otherwise OK.")
        assert agent.talk("It should read F696 3C OK") == "F696 3C OK"
        agent.feedback("good")

    assert recipe_in(work) is None


def test_a_fixed_figure_stays_when_nothing_is_left_for_it_to_come_from(work):
    teach(work, "Tag crate 58", "No, tag.txt should say: CR58 bay 7", [write_file("tag.txt", "CR58 bay 7\n")])

    assert recipe_in(work).steps[-1].arguments["content"] == "CR{{number}} bay 7\n"


def test_a_line_added_to_the_requests_own_file_did_not_come_from_it(work):
    stamp = ToolCall("write_file", {"path": "order1.txt", "content": "checked by Jo\n", "append": True})

    teach(work, "Pass order1.txt", "No, add a last line: checked by Jo", [stamp])

    assert recipe_in(work).steps[-1].arguments["content"] == "checked by Jo\n"


@pytest.mark.parametrize(
    ("asked", "correction", "call"),
    [
        (
            "Make a page for room 12",
            "No, write an html page to page.html",
            write_file("page.html", '<meta charset="utf-8"><h1>room 12</h1>'),
        ),
        (
            "Pack order1.txt",
            "No, make a copy with the shell",
            ToolCall("terminal", {"command": "cp order1.txt order1.txt.bz2"}),
        ),
    ],
    ids=["markup", "a file's type"],
)
def test_a_digit_in_a_name_is_no_figure(work, asked, correction, call):
    teach(work, asked, correction, [call])

    assert recipe_in(work) is not None


@pytest.mark.parametrize(
    ("limit", "is_left_out"),
    [
        ("Answer in at most 10 words.", False),
        ("At most 2 decimals.", False),
        ("回答不超过20个字。", False),
        ("We charge for at least 500 words.", True),
    ],
)
def test_a_limit_on_the_reply_is_none_on_the_calculation(limit, is_left_out):
    messages = ("Fee for 900 words?", f"No, it's 0.2 a word. {limit}")

    missed = unheeded(messages, [ToolCall("calculate", {"expression": "900 * 0.2"})], "180")

    assert bool(missed) == is_left_out
