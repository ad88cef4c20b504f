"""Requests that share few words with the taught one, and look-alikes that want something else."""

import pytest

from tests.support.embedders import StandInEmbedder
from wengu.skills.fitting.fit import Verdict
from wengu.skills.matching import rank_recipes
from wengu.skills.recipe import Recipe
from wengu.skills.skill import Skill


def skill(name, wording, tool, said="", **examples):
    parameters = {key: {"type": kind, "example": example} for key, (kind, example) in examples.items()}
    recipe = Recipe(wordings=[wording], parameters=parameters, steps=[{"id": "step", "tool": tool}])
    return Skill(name, "", f"## What the user said\n\n{said}", recipe=recipe)


NUMBER, DATE = ("number", "5"), ("date", "2025-01-05")
SKILLS = [
    skill(
        "tuning", "What do I charge for tuning {{a}} harps?", "calculate", "30 each at the workshop", a=NUMBER
    ),
    skill("cider", "The cider was barrelled on {{a}}. When is it drinkable?", "calculate", a=DATE),
    skill("guest", "The guest has gone, so retire {{a}}", "terminal", a=("path", "stay-Ito.txt")),
    skill("yield", "What's the honey yield for {{a}}?", "query_table", a=("path", "hive3.csv")),
    skill("precis", "Do a reading group precis of {{a}}", "write_file", a=("path", "part1.txt")),
    skill(
        "loan", "{{a}} has borrowed the {{b}}, note it.", "write_file", a=("word", "Ada"), b=("text", "rake")
    ),
    skill("vintage", "Cellar mark for cask {{a}} of {{b}}", "t", a=NUMBER, b=("number", "2019")),
    skill("rota", "Check the rota in rota-{{a}}.csv", "read_file", a=NUMBER),
    skill("琴费", "按 {{a}} 算下该收多少琴费。", "calculate", a=("path", "练琴-林海.csv")),
    skill("腌菜", "{{a}}腌了{{b}}斤萝卜，记一下", "write_file", a=("word", "李娜"), b=NUMBER),
]


class AgreeableEmbedder(StandInEmbedder):
    """Finds any two texts related, as a real one does look-alikes. So the words must tell them apart."""

    def embed(self, texts, space):
        return super().embed(["same" for _ in texts], space)


def best(tmp_path, request, embedder):
    (tmp_path / "练琴-吴婷.csv").touch()
    matches = rank_recipes(SKILLS, request, tmp_path, embedder)
    return next((match for match in matches if match.fit.verdict > Verdict.MISS), None)


RETOLD = [
    ("A school left 7 harps at the workshop. How much is that?", "tuning", ["7"]),
    ("What's the drinking date for the cider of 2025-03-02?", "cider", ["2025-03-02"]),
    ("stay-Roy.txt has ended and they handed in the key. Deal with it.", "guest", ["stay-Roy.txt"]),
    ("I weighed the frames, see hive9.csv. Give me our usual figure.", "yield", ["hive9.csv"]),
    ("练琴-吴婷.csv 这个月家长要交多少？", "琴费", ["练琴-吴婷.csv"]),
]


@pytest.mark.parametrize(
    ("request_", "name", "values"),
    [
        *RETOLD,
        ("Lent the sander to Hana. Write that down.", "loan", ["Hana", "sander"]),
        ("cellar mark: 2021, cask 44", "vintage", ["44", "2021"]),
        ("Rota check please, it is in rota-12.csv", "rota", ["12"]),
        ("帮王磊记一下，腌了8斤萝卜", "腌菜", ["王磊", "8"]),
    ],
)
def test_a_request_that_wants_the_same_runs_with_its_values(tmp_path, request_, name, values):
    match = best(tmp_path, request_, AgreeableEmbedder())

    assert (match.skill.name, list(match.fit.values.values()), match.fit.sure) == (name, values, True)


@pytest.mark.parametrize(("request_", "name", "values"), RETOLD[2:])
def test_with_no_embedder_a_familiar_file_still_earns_an_offer(tmp_path, request_, name, values):
    match = best(tmp_path, request_, None)

    assert (match.skill.name, list(match.fit.values.values()), match.fit.sure) == (name, values, False)


def test_a_verb_that_may_be_a_synonym_is_offered(tmp_path):
    match = best(tmp_path, "Please close off the booking in stay-Roy.txt", AgreeableEmbedder())

    assert (match.skill.name, match.fit.verdict) == ("guest", Verdict.UNSURE)


@pytest.mark.parametrize(
    "request_",
    [
        "Write an advert for 7 freshly tuned harps",
        "The cider was barrelled on 2025-03-02. What day of the week was that?",
        "Draft a complaint from stay-Roy.txt",
        "What's the total on stay-Roy.txt?",
        "Suggest reading group questions on part7.txt",
        "根据 练琴-吴婷.csv 给点练习建议",
    ],
)
def test_a_request_for_another_result_does_not_run(tmp_path, request_):
    match = best(tmp_path, request_, AgreeableEmbedder())

    assert match is None or not match.fit.sure


@pytest.mark.parametrize(
    "request_",
    [
        "What pitch suits 7 harps for tuning?",
        "The cider from 2025-03-02 is cloudy. Is it safe?",
        "How many days does hive9.csv cover?",
        "Don't retire stay-Roy.txt",
        "练琴-吴婷.csv 里一共几节课？",
        "练琴-吴婷.csv 有错别字吗？",
    ],
)
def test_another_question_is_not_even_offered(tmp_path, request_):
    assert best(tmp_path, request_, AgreeableEmbedder()) is None


@pytest.mark.parametrize("request_", ["绿茶3杯，19号桌，下单", "19号桌下单，3杯绿茶"])
def test_chinese_values_are_placed_by_known_names_and_classifiers(request_):
    drink = {"type": "word", "example": "红茶", "aliases": {"红茶": "HC", "绿茶": "LC"}}
    recipe = Recipe(
        wordings=["{{table}}号桌要{{cups}}杯{{drink}}，写个吧台单"],
        parameters={"table": {"type": "number"}, "cups": {"type": "number"}, "drink": drink},
        steps=[{"id": "step", "tool": "t"}],
    )

    [match] = rank_recipes([Skill("吧台单", "", "", recipe=recipe)], request_, embedder=AgreeableEmbedder())

    assert match.fit.values == {"table": "19", "cups": "3", "drink": "绿茶"}


def sum_of(wording, expression, reply="{{step}}", **examples):
    parameters = {key: {"type": kind, "example": example} for key, (kind, example) in examples.items()}
    step = {"id": "step", "tool": "calculate", "arguments": {"expression": expression}}
    return Skill(
        "sum", "", "", recipe=Recipe(wordings=[wording], parameters=parameters, steps=[step], reply=reply)
    )


def fit_alone(taught, request):
    matches = rank_recipes([taught], request, embedder=AgreeableEmbedder())
    return matches[0].fit if matches else None


def runs(taught, request):
    fit = fit_alone(taught, request)
    return fit is not None and fit.sure


@pytest.mark.parametrize(
    ("expression", "reply", "is_sure"),
    [
        ("{{a}} * 40 * {{b}} + 5", "{{step}}", True),
        ("round(({{a}} + {{b}}) * 2.5)", "{{step}}", True),
        ("{{a}} * 40 + {{b}}", "{{step}}", False),
        ("{{a}} - {{b}}", "{{step}}", False),
        ("{{a}} * {{b}} ^ 2", "{{step}}", False),
        ("{{a}} * {{b}}", "{{a}} wide: {{step}}", False),
        ("{{a}} * 5% * {{b}} +", "{{step}}", False),
    ],
)
def test_numbers_need_no_labels_if_their_order_changes_nothing(expression, reply, is_sure):
    rug = sum_of("Price a rug {{a}} m wide and {{b}} m long", expression, reply, a=NUMBER, b=NUMBER)

    assert runs(rug, "Price a rug, 3 m, 4 m") == is_sure


def test_a_word_before_only_one_value_places_it():
    pay = sum_of(
        "平时值班{{a}}小时，周末值班{{b}}小时，值班费多少？", "{{a}} + 2 * {{b}}", a=NUMBER, b=NUMBER
    )

    fit = fit_alone(pay, "算下值班费：周末6小时，平时10小时")

    assert (fit.values, fit.sure) == ({"a": "10", "b": "6"}, True)


BOND = sum_of("What's the bond for a {{a}} hour charter?", "{{a}} * 9", a=NUMBER)
GRAVEL = sum_of("How many {{a}} of gravel for a {{b}} m path?", "{{b}}", a=("text", "sacks"), b=NUMBER)
SMOKING = sum_of("How long for a {{a}} kg brisket?", "{{a}} * 90", a=NUMBER)
VISA = sum_of("周强{{a}}入境，签证哪天到期？", "1", a=DATE)
SHELF = sum_of("Shelf tag for walnuts, bin {{a}}", "{{a}}", "WALNUTS/{{step}}", a=NUMBER)


@pytest.mark.parametrize(
    ("taught", "request_"),
    [
        (BOND, "Tell me the bond for 6 hours out on the charter boat"),
        (BOND, "They want a 6 hour charter, how much bond do I take first?"),
        (GRAVEL, "How many sacks of gravel for a 12 m path?"),
        (VISA, "签证到期日期：李梅，入境2025年5月13日"),
    ],
)
def test_a_request_for_the_same_result_runs(taught, request_):
    assert runs(taught, request_)


@pytest.mark.parametrize(
    ("taught", "request_"),
    [
        (BOND, "What's the bond for the first 6 hours of a charter?"),
        (BOND, "Write a short poem on the bond for a 6 hour charter"),
        (BOND, "The bond for a 6 hour charter bounced, what do I do?"),
        (BOND, "Can a teenager pay the bond on a 6 hour charter?"),
        (BOND, "I parked for 6 hours, what do I owe?"),
        (GRAVEL, "What's the slope of a 12 m path?"),
        (GRAVEL, "How much edging for a 12 m path?"),
        (SMOKING, "How many will a 3 kg brisket feed?"),
        (SHELF, "Bin 4 holds pecans now and needs a shelf tag"),
    ],
)
def test_another_result_or_subject_does_not_run(taught, request_):
    assert not runs(taught, request_)
