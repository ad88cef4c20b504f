"""A calculation holds for values that its lesson did not have, or else it is not saved as a recipe."""

import re
from datetime import date

import pytest

from tests.support.agents import scripted_agent
from wengu.core.messages import ToolCall
from wengu.learning.instructions.arithmetic.provisos import unheeded
from wengu.learning.instructions.brief import Brief
from wengu.learning.instructions.reading import read_plan
from wengu.learning.instructions.rehearsal import rehearse
from wengu.skills.recipe import Recipe

FILES = {
    "a.csv": "fruit,bins\napples,13\npears,30\napples,2\n",
    "b.csv": "fruit,bins\nplums,10\npears,40\nTotal,50\n",
    "a.txt": "in: 08:30\nout: 17:00\n",
    "b.txt": "in: 22:00\nout: 03:30\n",
}

# The request, its corrections, what differs next time, and the result then.
LESSONS = """
Parking for 3 hours? | 2.40 an hour but never more than 19 for the day. | 3>11 | 19
Total for an order of 42? | Add 6.50 delivery unless the order is over 75. | 42>90 | 90
Price for 7 shirts? | 13 each, but from 25 up they drop to 11 each. | 7>25 | 275
Fee on a transfer of 800? | 1.5% or 4, whichever is higher. | 800>100 | 4
Water for 28 units? | First 15 units at 1.20, the next 25 at 1.90, and the rest at 2.70. | 28>50 | 92.5
Sale price for 200? | Take 15% off, at most 50. | 200>1000 | 950
Bill for 45 minutes? | 22 for every started 15 minutes. | 45>50 | 88
Hire for 3 days and 120 km? | 44 a day plus 0.30 a km. The km charge is capped at 90. | 120>400 | 222
14人的餐费多少？ | 每人68，不足10人按10人算 | 14>6 | 680
去成都出差8天，补贴多少？ | 北京、上海每天180，杭州、成都每天140，其他城市100。 | (\\"成都>(\\"上海 | 1440
Dinner was 44.15, 5 of us. Each? | Tip 18% and round up. | so 11 each | 44.15>100 | 24 each
Curtain is at 7:30pm, when is the call? | It's 95 minutes before curtain. | 7:30pm>1pm | 11:25am
14:00的飞机，几点出门？ | 路上70分钟，还要提前90分钟到。 | 11:20 | 14:00>01:00 | 22:20
Hire from 09:00 to 12:00? | 18 an hour, and a started hour counts as a full one. | 12:00>12:05 | 72
Cleaner from 18:30 to 22:30, pay? | 13 an hour plus 6. | 18:30>19:00 | 51.5
Wages for a.txt? | Less 30 minutes for lunch, at 21 an hour. | a.txt>b.txt | 105
How long for a 4.5 kg roast? | It's 40 minutes a kilo plus 25. Put it like 1h 05m. | 3h 25m | 4.5>1 | 1h 05m
When does an order of 2026-03-05 ship? | 7 working days later. | 2026-03-05>2026-03-07 | 2026-03-17
When is a bill of 2026-03-02 due? | In 30 days. A weekend moves to Monday. | 03-02>03-05 | 2026-04-06
Stay from 2026-03-05 to 2026-03-09, total? | 65 a night plus 20 cleaning. | 03-09>04-01 | 1775
Out 2026-03-05 for 4 days. When is it back? | Add 2 days for cleaning. | "4">"30" | 2026-04-06
2026-03-05开的票，哪天付款？ | 我们是次月月底付。 | 2026-03-05>2026-01-31 | 2026-02-28
Pay from a.csv? | Apples pay 14 a bin, pears 19 and plums 23. | So 780. | a.csv>b.csv | 990
Bins to pay in a.csv? | Each row is capped at 25. | It comes to 40. | a.csv>b.csv | 35
Bins in a.csv? | Add up the bins, but skip apples or plums. | a.csv>b.csv | 40
Pear share in a.csv? | Pears as a percentage of all bins, rounded. | 67% | a.csv>b.csv | 80%
""".strip().splitlines()


@pytest.mark.parametrize("row", LESSONS, ids=range(len(LESSONS)))
def test_a_calculation_holds_for_other_values(tmp_path, row):
    *messages, change, result = row.split(" | ")
    old, new = change.split(">")
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    brief = Brief(tuple(messages), tmp_path, date(2026, 3, 5), "en")
    recipe = read_plan(brief).as_recipe().model_dump_json(exclude_defaults=True)
    changed = re.sub(rf"(?<![\d.]){re.escape(old)}(?![\d.])", lambda _: new, recipe)

    assert rehearse(Recipe.model_validate_json(changed), brief).reply == result


@pytest.mark.parametrize(
    ("corrections", "expression", "missed"),
    [
        (["3 an hour, 19 at most."], "4 * 3", ["19 at most"]),
        (["3 an hour, 19 at most."], "4 * 3 + 19 * 0", ["19 at most"]),
        (["3 an hour, 19 at most."], "min(4 * 3, 19)", []),
        (["3 an hour. Half price on Tuesdays."], "4 * 3", ["Half price on Tuesdays"]),
        (["Legal is 45 a page, medical 52."], "4 * 45", ["medical 52"]),
        (["A crate takes 2, round up."], "4 / 2", ["round up"]),
        (["3 an hour, then take 15% off, so 10.20."], "4 * 3 * 0.85", []),
        (["3 an hour.", "Sorry, it's 5 an hour."], "4 * 5", []),
        (["4 hours at 22 is 88, plus 35."], "4 * 22 + 35", []),
        (["It's 32 each now, it was 28 last year."], "4 * 32", []),
        (["去年是100，今年涨到120一节"], "4 * 120", []),
        (["They're 4.50 a box, not the 3 you used."], "4 * 4.5", []),
        (["38 each, so about 150."], "4 * 38", []),
        (["Legal is 45 a page, medical about 52."], "4 * 45", ["medical about 52"]),
        (["38 each, due within 14 days."], "4 * 38", []),
        (["一节课45分钟，收120元"], "4 * 120", []),
        (["30 an hour, and a class is 45 minutes."], "4 * 30", ["and a class is 45 minutes"]),
        (["I told you twice, it's 38 each."], "4 * 38", []),
        (["Two things: 1) 4.50 a box 2) add 6 for delivery"], "4 * 4.5 + 6", []),
        (["25 each, plus a 10 fee and a 5 levy."], "4 * 25 + 15", []),
        (["25 each, plus a 10 fee and a 5 levy."], "4 * 25 + 10", ["and a 5 levy"]),
    ],
)
def test_what_a_calculation_leaves_out_is_found(corrections, expression, missed):
    call = ToolCall("calculate", {"expression": expression})

    assert unheeded(["The fee for 4?", *corrections], [call], "") == missed


def test_a_cap_that_the_lesson_did_not_reach_is_saved(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    with scripted_agent(tmp_path, lambda _: "I don't know.", tier="weak") as agent:
        for message in ("Refund for a.csv?", "No, we refund 80% of the total, up to 39.", "Perfect, thanks."):
            agent.talk(message)

        assert agent.run("Refund for b.csv?").output == "39"


def test_a_rule_that_was_not_understood_leaves_no_recipe(tmp_path):
    with scripted_agent(tmp_path, lambda _: "I don't know.", tier="weak") as agent:
        agent.talk("Kennel bill for 5 nights?")
        assert agent.talk("No, it's 27 a night, and every seventh night is free.") == "135"
        said = agent.feedback("good")[0]

        assert 'leaves out "and every seventh night is free"' in said
        assert [skill.recipe for skill in agent.skills.list()] == [None]
