"""Signs that a request with a wording's subject and values asks for something else."""

import re

from wengu.core.patterns import Pattern
from wengu.recall.tokens import stem
from wengu.skills.fitting.differences import Differences
from wengu.skills.fitting.frame import Frame
from wengu.skills.fitting.lexicon import Role

_YES_OR_NO = Pattern(
    r"^(?:is|are|did|was|who|when \w+ (?:the|we|i)|where)\b|谁|哪里|了 ?吗|([^能可 ]) ?不 ?\1"
)
_ASKS_AN_AMOUNT = Pattern(r"\b(?:how|what)|多少|几|算")
_ADDS_UP = Pattern(r"\b(?:total|sum|add up|tot up|how much)\b|多少|算|合计|总[计额数]|汇总")
_COUNTS_THINGS = Pattern(r"\b(?:how many|count|number of)\b|(?:多少|几) \w|数")
_RECKONS = Pattern(r"\b(?:estimate|calculate|work out|figure|total)\b")
_ASKS_FOR_A_CHOICE = Pattern(r"^(?:which|what (?:kind|type|sort|colou?r|brand))\b|哪[种个些]")
_ASKS_A_PRICE = Pattern(r"\bhow much\b|多少 ?$|多少 ?[钱元块]")
_ABOUT_MONEY = Pattern(r"\bhow much (?:is|are|for|to|do|does|will|would|should)\b|费|[租奖]金")
_COUNTED = Pattern(r"(?:\bhow many|多少) (?!钱|元|块)(\w+)")
_REPORT = Pattern(r"^我.* 了")
_ASKS_NO_PRICE = Pattern(r"\bhow (?:long|heavy|big|far|soon|many (?:days|hours))\b|多 ?[久长重大远]|几 天")
_RECORDING = frozenset(map(stem, ["log", "save", "plus"]))
_PAYING = frozenset({"pay", "spend", "bill", "付", "支付", "交", "缴"})
_MONEY = frozenset(
    map(
        stem,
        [
            "cost",
            "tip",
            "tax",
            "salary",
            "allowance",
            "reimbursement",
            "shipping",
            "interest",
            "loan",
            "rent",
            "commission",
            "percent",
        ],
    )
)
# "Can I delete a.log?" and "I deleted a.log" have the words of the task, and do not ask for it.
_ABOUT_THE_TASK = Pattern(
    r"^(?!.*\b(?:what|how|which)\b).*\b(?:can|could|shall|should|may) (?:i|we)\b(?! (?:get|have|see))"
    r"|^(?:have|has|is|are|did|was|who|when|do (?:i|we))\b"
    r"|^(?:i|we) (?:have |ve |just )?(?!need)\w+ed\b|\balready\b|了 ?吗|已经|过 ?吗|谁"
)


def contradicts(found: Differences) -> bool:
    """A value in another unit, the other direction, or a clause that opens with "don't" or "except"."""
    asked, known = found.asked, found.known
    is_reversed = known.goal in asked.content and asked.goal in known.content and asked.goal != known.goal
    openings = [Frame(tuple(clause)).opening for clause in asked.clauses]
    is_refused = any(
        word in openings for word in found.extra("negation", "condition") if word.meaning != "why"
    )
    return found.binding.clashes or is_reversed or is_refused


def changes_the_task(found: Differences) -> bool:
    """Another unit or verb, or a negation, condition or qualifier that the wording lacks."""
    asked, known = found.asked, found.known
    about = _YES_OR_NO if found.is_arithmetic else _ABOUT_THE_TASK  # "I worked 8 hours" gives a value
    outline = " ".join(asked.outline)
    if "person" in known.content and not found.is_arithmetic:  # a list of people answers "who"
        outline = re.sub(r"\bwho\b|谁", "", outline)
    rivals: list[Role] = ["unit", "currency", "action", "qualifier"]
    return bool(
        found.extra("negation", "condition")
        or any(found.unexplained(role) and found.missing(role) for role in rivals)
        or _adds_work(found)
        or _counts_instead_of_showing(found)
        or _wants_no_price(found)
        or _asks_for_no_sum(found)
        or _asks_about_the_material(found)
        or (not found.has_background and about.search(outline) and not _asks_alike(about, found))
    )


def _asks_alike(question: Pattern, found: Differences) -> bool:
    return bool(question.search(found.known.sentence)) or found.both_ask_for_a_day


def is_about_money(found: Differences) -> bool:
    meanings = {*found.known.content, *found.taught}
    has_currency = any(word.role == "currency" for word in found.known.content.values())
    return bool(meanings & _MONEY or has_currency or _ABOUT_MONEY.search(found.known.sentence))


def loses_a_kind_of_money(found: Differences) -> bool:
    """The allowance for a trip is not what its hotel costs."""
    return any(word.meaning in _MONEY for word in found.missing("topic"))


def asks_an_amount(found: Differences) -> bool:
    return bool(_ASKS_AN_AMOUNT.search(found.asked.sentence))


def adds_up(frame: Frame) -> bool:
    return bool(_ADDS_UP.search(frame.sentence))


def counts_things(frame: Frame) -> bool:
    return bool(_COUNTS_THINGS.search(frame.sentence))


def names_a_sum(found: Differences) -> bool:
    has_word = any(
        word.role in ("loose", "count") and word.meaning not in ("content", "work")
        for word in found.asked.content.values()
    )
    return has_word or asks_an_amount(found) or bool(_RECKONS.search(found.asked.sentence))


def questions_an_order(found: Differences) -> bool:
    """The wording has something done, and the request only asks: "What's on the receipt a.txt?"."""
    asks_for_a_result = any(word.role in ("loose", "count", "show") for word in found.known.content.values())
    is_order = not (found.is_arithmetic or found.known.is_question or asks_for_a_result)
    opening = found.known.opening
    has_effect = bool(_RECORDING & found.known.content.keys() or (opening and opening.role == "action"))
    return (
        is_order
        and not adds_up(found.known)
        and (found.binding.has_path or has_effect)
        and found.asked.is_question
    )


def both_record(found: Differences) -> bool:
    return all(_RECORDING & frame.senses for frame in (found.known, found.asked))


def _asks_about_the_material(found: Differences) -> bool:
    return questions_an_order(found) and found.binding.has_path and bool(found.unexplained("topic", "count"))


def _adds_work(found: Differences) -> bool:
    """A verb or a qualifier on top of the wording's own words. If one of those is gone, it may replace it."""
    if found.missing("topic", "soft") or found.has_background:
        return False
    only_asks = found.is_arithmetic and asks_an_amount(found)
    actions = [word for word in found.unexplained("action") if not found.asked.is_noun(word)]
    only_asks |= bool(found.missing("count")) and adds_up(found.asked)
    return bool(found.unexplained("qualifier") or (actions and not only_asks))


def _counts_instead_of_showing(found: Differences) -> bool:
    """Or the other way round."""
    shows = found.extra("show") and found.missing("count")
    counts = (
        found.unexplained("count")
        and not adds_up(found.known)
        and (found.missing("show") or found.kept("action"))
    )
    return not found.is_arithmetic and bool(shows or counts)


def _wants_no_price(found: Differences) -> bool:
    """The wording asks for a price, and the request orders it paid, or asks how long it takes."""
    asked, known = found.asked, found.known
    opening = asked.opening.text if asked.opening else ""
    is_order = opening in _PAYING and not asks_an_amount(found)
    is_other = _ASKS_NO_PRICE.search(asked.sentence) and not _ASKS_NO_PRICE.search(known.sentence)
    return is_about_money(found) and bool(is_other or (is_order and opening not in known.outline))


def _asks_for_no_sum(found: Differences) -> bool:
    """It reports, orders or asks something else of the same values: "I rented 5", "Rent 5", "Which…?"."""
    asked, known = found.asked, found.known
    if not found.is_arithmetic:
        return False
    if _ASKS_FOR_A_CHOICE.search(asked.sentence) and not _ASKS_FOR_A_CHOICE.search(known.sentence):
        return True
    counted = _COUNTED.search(asked.sentence)
    if counted and any(unit.text == counted[1] for unit in asked.units) and not found.missing("count"):
        return not _COUNTED.search(known.sentence)  # "How many pages is 5 booklets of 8 pages?"
    lost_price = any(word.meaning == "cost" for word in found.missing("loose"))
    if lost_price and counted and found.extra("count") and not found.extra("currency"):
        return True  # "How many eggs are in 5 trays?"
    if lost_price and found.unexplained("topic") and not _ASKS_A_PRICE.search(asked.sentence):
        return found.keeps_the_outline(found.missing("loose", "topic")) or not names_a_sum(found)
    is_order = asked.is_order and not known.is_order and not both_record(found)
    is_report = _ABOUT_THE_TASK.search(asked.sentence) or _REPORT.search(asked.sentence)
    is_part = lost_price and found.missing("topic") and found.kept("topic")
    return not (names_a_sum(found) or found.has_background) and bool(is_order or is_report or is_part)
