"""Plans that are found from the outcome which a correction shows, and then tried on other values."""

from dataclasses import replace
from datetime import date

import pytest

from tests.support.agents import scripted_agent
from wengu.learning.explaining import describes_the_work
from wengu.learning.instructions.brief import Brief
from wengu.learning.instructions.reading import read_plan
from wengu.learning.instructions.rehearsal import rehearse
from wengu.learning.instructions.tables.columns import may_name
from wengu.skills.template import unfill

FILES = {
    "log.txt": "old\n",
    "jan.csv": "team,mark,score\nOtters,U,33\nBadgers,U,41\nStoats,P,28\n",
    "feb.csv": "team,mark,score\nVoles,U,9\nHares,P,7\nMoles,U,4\nCrows,U,1\n",
    "a.txt": "客户：宏达\n件数：15\n",
    "b.txt": "客户：远山\n件数：4\n",
    "ticket-36.txt": "The export crashes the app. It began on Monday.\n",
    "ticket-7.txt": "The screen is cracked.\n",
    "call1.txt": "Ana rang. Wants room 64 for 32 guests.\n",
    "call2.txt": "Bo needs room 8. There will be 5 guests.\n",
    "letter.txt": "Dear NAME,\nYour desk is SEAT. Bring a pen.\n",
    "shelves.txt": "flour: B4\nsugar: C7\n",
    "run-a.json": '[{"who": "Ivo", "secs": 117}, {"who": "Hana", "secs": 74}, {"who": "Al", "secs": 90}]',
    "run-bb.json": '[{"who": "Cy", "secs": 50}, {"who": "Di", "secs": 41}]',
    "trial.txt": "The trial opens. A witness lies at the trial.\n",
}

# The request, its corrections, a later request, and what that gives. The ellipsis is a model's text.
LESSONS = {
    "a stated answer overrules a misread rule": (
        "How much rope for a 76 m drop?",
        ["we go 15% over for slack and then another 4 m for the knots", "91.4 m is what I'd expect"],
        "How much rope for a 20 m drop?",
        "27",
    ),
    "several figures": (
        "Split a 260 tip pot",
        ["Kitchen gets 35%, floor gets the rest. Give me both.", "kitchen 91, floor 169"],
        "Split a 100 tip pot",
        "kitchen 35, floor 65",
    ),
    "a figure from each quantity": (
        "Crate size for 40 by 65 cm print?",
        ["Add 7 each way for foam. Written WxH then CR.", "47x72 CR"],
        "Crate size for 10 by 20 cm print?",
        "17x27 CR",
    ),
    "whole lots and the rest": (
        "这批货530公斤，折几袋？",
        ["我们一袋25公斤，零头不算袋，另外报。", "要说 21袋余5公斤"],
        "这批货60公斤，折几袋？",
        "2袋余10公斤",
    ),
    "talk before the line": (
        "卖了46斤橙子，记账",
        ["每斤3.8，记到 log.txt 后面，品名、斤数、金额用竖线隔开", "这笔就记橙子|46|174.8"],
        "卖了10斤香蕉，记账",
        "log.txt: 香蕉|10|38",
    ),
    "values of a form": (
        "处理 a.txt",
        ["读里面的客户和件数，每件6块，在 log.txt 末尾添一行，用逗号隔开", "这张添的是 宏达,15,90"],
        "处理 b.txt",
        "log.txt: 远山,4,24",
    ),
    "a value in the file's name": (
        "Set up the sheet for show 141 with Ana.",
        ["Sheets go in the cues folder.", "cues/ep141.cue should be:\nEP 141\nVOICE: Ana"],
        "Set up the sheet for show 9 with Bo.",
        "cues/ep9.cue: EP 9\nVOICE: Bo",
    ),
    "the top row": (
        "Who won in jan.csv?",
        ["Highest score wins. Say WINNER, the team, and the score in brackets.", "WINNER Badgers (41)"],
        "Who won in feb.csv?",
        "WINNER Voles (9)",
    ),
    "a list": (
        "Who do I phone from jan.csv?",
        ["Anyone marked U, alphabetical, on one line with slashes", "Badgers / Otters"],
        "Who do I phone from feb.csv?",
        "Crows / Moles / Voles",
    ),
    "two totals": (
        "Close jan.csv",
        ["I need how many and the total score, saved in out/", "out/jan.txt should have n=3 pts=102"],
        "Close feb.csv",
        "out/feb.txt: n=4 pts=21",
    ),
    "a translation": (
        "Translate this comment from room 18: Le café est excellent.",
        [
            "Start with 'Room N says:' and finish with (from FR).",
            "Room 18 says: The coffee is great. (from FR)",
        ],
        "Translate this comment from room 3: Bonjour.",
        "Room 3 says: … (from FR)",
    ),
    "a label": (
        "给6号窗口这条意见归个类：青菜太贵。",
        ["只分卫生、口味、价格三类。类别放在〔〕里，后接“转膳食科”。", "本条应为：窗6〔价格〕转膳食科"],
        "给2号窗口这条意见归个类：太咸。",
        "窗2〔…〕转膳食科",
    ),
    "a piece of the file's name, around a model's text": (
        "Escalate ticket-36.txt",
        [
            "A one-sentence summary, saved in up/. It starts with [T<number>] and ends with @tier2.",
            "e.g. up/36.txt: [T36] Export crashes the app. @tier2",
        ],
        "Escalate ticket-7.txt",
        "up/7.txt: [T7] … @tier2",
    ),
    "numbers in a note": (
        "Book in call1.txt",
        ["Add the room and the guests to log.txt, ending with T.", "room 64 | 32 guests | T"],
        "Book in call2.txt",
        "log.txt: room 8 | 5 guests | T",
    ),
    "a file with placeholders": (
        "Do a letter for Ivo, desk 14",
        ["Use letter.txt and save it in out/", "out/ivo.txt:\nDear Ivo,\nYour desk is 14. Bring a pen."],
        "Do a letter for Bo, desk 3",
        "out/bo.txt: Dear Bo,\nYour desk is 3. Bring a pen.",
    ),
    "a line that the request picks": (
        "Pick 12 bags of sugar",
        ["Find the shelf in shelves.txt and add shelf, colon, count and item to log.txt", "C7: 12 sugar"],
        "Pick 7 bags of flour",
        "log.txt: B4: 7 flour",
    ),
    "numbered rows of JSON": (
        "Rank run-a.json",
        ["Fastest first, please.", "Like this:\n1) Hana 74s\n2) Al 90s\n3) Ivo 117s"],
        "Rank run-bb.json",
        "1) Di 41s\n2) Cy 50s",
    ),
    "a name to translate": (
        "货号422，雨伞，写个英文箱唛。",
        ["唛头是NB加货号，冒号，英文品名，最后 / MADE IN YIWU", "像这样 NB422: umbrella / MADE IN YIWU"],
        "货号9，木头椅子，写个英文箱唛。",
        "NB9: … / MADE IN YIWU",
    ),
    "a part of a value": (
        "Cite Leila Lindqvist, 2010, page 147.",
        ["No, it should read [LINDQVIST 10: 147]"],
        "Cite Bo Reed, 1992, page 5.",
        "[REED 92: 5]",
    ),
    "an example of the written text keeps its place": (
        "Recap trial.txt",
        [
            "One sentence, saved in recaps/ under the same name. Start with LAST: and end with '-- Owls'.",
            "So recaps/trial.txt would be like:\nLAST: A witness lies at the trial.\n-- Owls",
        ],
        "Recap trial.txt",
        "recaps/trial.txt: LAST: …\n-- Owls",
    ),
}


@pytest.fixture
def workspace(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path


def taught(request, corrections, workspace):
    """The plan for the last correction, once those for the earlier ones have been turned down."""
    brief, plan = Brief((request,), workspace, date(2026, 3, 5), "en"), None
    for correction in corrections:
        tried = (*brief.tried, plan.as_recipe()) if plan else brief.tried
        brief = replace(brief, messages=(*brief.messages, correction), tried=tried)
        plan = read_plan(brief)
    return plan, brief


@pytest.mark.parametrize("name", LESSONS)
def test_the_shown_outcome_gives_a_recipe_for_other_values(workspace, name):
    request, corrections, later, expected = LESSONS[name]

    plan, brief = taught(request, corrections, workspace)

    values = unfill(plan.recipe.wordings[0], later)
    parameters = {
        n: each.model_copy(update={"example": values[n]}) for n, each in plan.recipe.parameters.items()
    }
    effect = rehearse(plan.recipe.model_copy(update={"parameters": parameters}), brief)
    assert "".join([effect.reply, *(f"{path}: {text}" for path, text in effect.files)]).strip() == expected


@pytest.mark.parametrize(
    ("asked", "corrections", "figure"),
    [
        (
            "Score a round with 7 hits and 3 misses",
            ["hits 5, misses 2, start 20", "i get 49 for that"],
            "(5 * 2",
        ),
        ("处理 a.txt", ["每件6块，在 log.txt 末尾添一行，用逗号隔开", "这张添的是 宏达,15,83"], "83"),
    ],
    ids=["a formula that fits by chance", "a figure that cannot be traced"],
)
def test_an_outcome_is_not_matched_by_a_recipe_that_would_be_wrong(workspace, asked, corrections, figure):
    plan, _ = taught(asked, corrections, workspace)

    assert plan is None or figure not in str(plan.as_recipe().steps)


@pytest.mark.parametrize(
    ("asked", "correction", "expected"),
    [
        ("Postage for a 740 g parcel?", "Under 500 g is 3.10, anything heavier is 5.40.", "5.4"),
        ("Postage for a 240 g parcel?", "Under 500 g is 3.10, anything heavier is 5.40.", "3.1"),
        ("Caved on 2026-03-01. When is it out?", "It stays 19 days. I write day.month.year.", "20.03.2026"),
    ],
)
def test_flat_prices_and_dates_in_words(workspace, asked, correction, expected):
    plan, brief = taught(asked, [correction], workspace)

    assert rehearse(plan.as_recipe(), brief).reply == expected


def test_a_calculation_is_made_for_each_row(workspace):
    (workspace / "stock.csv").write_text("item,stock\npens,5\nink,30\ntape,12\n")

    plan, brief = taught(
        "What to order from stock.csv?",
        ["Only items below 14. For each, order 47 minus the stock."],
        workspace,
    )

    assert rehearse(plan.as_recipe(), brief).reply == "pens: 42\ntape: 35"


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("i.e. CASTILLO.2024.414g", True),
        ("Tell me like this: 10 scoops", True),
        ("I want takings less refunds. Refund rows have R in the type column.", True),
        ("Tell me a joke", False),
        ("Open notes.txt", False),
    ],
)
def test_an_example_is_told_from_a_new_request(message, expected):
    assert describes_the_work(message, "Number for gift 414 of 2024?", is_teaching=True) == expected


@pytest.mark.parametrize(("reaction", "is_saved"), [("Copacetic.", True), ("Hmm, maybe", False)])
def test_a_result_that_was_dictated_needs_no_word_of_praise(tmp_path, reaction, is_saved):
    with scripted_agent(tmp_path, ["I don't know."] * 3, tier="weak") as agent:
        for message in ("Tag for crate 12?", "No, it should read CR-12/B", reaction):
            agent.run(message, session="lesson")

        assert bool(agent.skills.usable()) == is_saved


@pytest.mark.parametrize(
    ("cell", "text"),
    [("Refunded", "no REFUNDS"), ("on_hold", "skip on hold"), ("已取消", "取消的不算"), ("B", "only b")],
)
def test_the_quick_test_passes_every_form_of_a_cell(cell, text):
    assert may_name(text, cell)
    assert not may_name("the rest", cell)
