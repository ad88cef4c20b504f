"""Whether a request asks for the same as a wording, judged by the words that only one of them has."""

from itertools import dropwhile

from wengu.skills.fitting.asides import verbs
from wengu.skills.fitting.differences import Differences
from wengu.skills.fitting.fit import Verdict
from wengu.skills.fitting.lexicon import Word, is_chinese
from wengu.skills.fitting.meaning import Meaning
from wengu.skills.fitting.objections import (
    adds_up,
    asks_an_amount,
    both_record,
    changes_the_task,
    contradicts,
    counts_things,
    is_about_money,
    names_a_sum,
    questions_an_order,
)
from wengu.skills.fitting.paraphrase import is_paraphrase
from wengu.skills.fitting.retelling import has_another_verb, is_retold, is_worth_offering, may_be_misread
from wengu.skills.fitting.wants import asks_another_question, gives_another_order

_SYNONYMS = 0.55
_CHINESE_SYNONYMS = 0.75
"""Any two short Chinese words are fairly close."""
_SAME_SUBJECT = 0.55
_PARAPHRASE = 0.8
_ENOUGH_OVERLAP = 0.4
_SOME_OVERLAP = 0.3
_HALF = 0.5


def judge(found: Differences, meaning: Meaning) -> Verdict:
    if contradicts(found):
        return Verdict.MISS
    if changes_the_task(found) or asks_another_question(found):
        return Verdict.UNSURE if may_be_misread(found, meaning) else Verdict.MISS
    if found.binding.is_clear and _is_the_same_task(found, meaning):
        return Verdict.SURE
    is_close = _is_plausible(found, meaning) or is_worth_offering(found, meaning)
    return Verdict.UNSURE if is_close else Verdict.MISS


def _is_the_same_task(found: Differences, meaning: Meaning) -> bool:
    if has_another_verb(found) or found.replaces_a_constant:
        return False
    if _adds_nothing(found) and _keeps_enough(found):
        return True
    return (is_paraphrase(found) and not gives_another_order(found)) or is_retold(found, meaning)


def _adds_nothing(found: Differences) -> bool:
    """Each new word tells the story, or is one that the user used while teaching."""
    if found.has_another_currency:
        return False
    if (
        found.unexplained("unit")
        or found.extra("qualifier")
        or _new_verbs(found)
        or found.changed_soft_words()
    ):
        return False
    if found.counts_something_else:
        return False
    unexplained = found.unexplained("topic")
    # What is set into the wording's own sentence is there for a reason.
    if found.is_narrowed or (found.keeps_the_outline() and unexplained):
        return False
    if not found.is_arithmetic:
        has_a_period = found.missing("unit", "aside")  # "this week's digest" for "the weekly digest"
        is_now = found.is_loosely_put and all(word.meaning == "today" for word in found.extra("aside"))
        is_dated = found.extra("aside") and not (has_a_period or is_now)
        counts = found.unexplained("count") and not adds_up(found.known)
        if found.is_translated and found.has_background:
            return False
        only_reads = found.asked.opening in found.extra("show") and found.missing("soft")
        return not (unexplained or is_dated or counts or only_reads or questions_an_order(found))
    asks_a_price = any(word.meaning == "cost" for word in found.extra("loose"))
    if asks_a_price and not is_about_money(found):
        return False
    has_the_subject = _share_kept(found) > _HALF and found.binding.units_kept
    has_the_subject |= _share_kept(found) >= _HALF and not is_chinese(found.asked.sentence)
    is_whole = has_the_subject and asks_an_amount(found)
    return not unexplained or bool(is_whole and set(unexplained) <= set(verbs(found.asked)))


def _new_verbs(found: Differences) -> list[Word]:
    """One from the lesson may stand for a verb as vague as "file" or "log"."""
    has_its_own = found.is_arithmetic or any(word.role == "action" for word in found.known.content.values())
    new = found.extra("action") if has_its_own else found.unexplained("action")
    return [word for word in new if word not in found.asked.units]  # "110 copies"


def _is_inserted(found: Differences) -> bool:
    """A new noun inside or after the wording's own words: "the fee for 4 hours on Sunday"."""
    rest = dropwhile(lambda word: word.role == "filler" or not found.known.has(word), found.asked.words)
    nouns = set(found.unexplained("topic")) - set(verbs(found.asked))
    return len(found.known.content) > 2 and any(word in nouns for word in rest)


def _share_kept(found: Differences) -> float:
    """Of the words that name the wording's subject, besides the units of its values."""
    units = found.known.units
    named = found.kept("topic", "action", "qualifier", *(() if found.is_arithmetic else ("loose",)))
    kept = [word for word in named if word not in units]
    missing = [word for word in found.missing("topic", "action", "qualifier") if word not in units]
    return len(kept) / (len(kept) + len(missing)) if missing else 1


def _keeps_enough(found: Differences) -> bool:
    orders = [
        word for word in found.missing("action") if not (found.is_arithmetic or found.known.is_noun(word))
    ]
    if orders or found.missing("qualifier", "negation", "condition") or found.overlap == 0:
        return False
    if found.extra("loose") and found.missing("loose") and not found.kept("topic", "unit"):
        return False
    return _keeps_the_sum(found) if found.is_arithmetic else _keeps_the_work(found)


def _keeps_the_work(found: Differences) -> bool:
    missing = found.missing("topic", "unit", "action")
    if found.missing("count") and (counts_things(found.known) or not adds_up(found.asked)):
        return False
    if not (
        found.repeated("loose", "soft") or found.kept("topic", "action", "qualifier", "unit", "show", "count")
    ):
        return False
    if not missing:
        return True
    if found.unexplained("topic", "action", "unit") or found.extra("show") or found.binding.has_loose_text:
        return False
    is_named = found.kept("topic", "action", "unit", "show")
    if found.is_translated or not (is_named or (found.repeated("loose") and not found.has_background)):
        return False
    if found.asked.is_question and not found.known.is_question and _share_kept(found) == _HALF:
        return False  # "What's in box 5?" for "Label box 5"
    # Where nothing else moved, the word was dropped on purpose: "the logins" for "the failed logins".
    return _share_kept(found) >= _HALF and not found.keeps_the_outline(missing)


def _keeps_the_sum(found: Differences) -> bool:
    missing, units = found.missing("topic", "action"), found.binding.units_kept
    in_chinese = is_chinese(found.asked.sentence)
    # Without the word for the sum, what is left may be an order: "print 200 pages". Chinese has no article
    # to tell an order from a heading.
    has_lost_a_word = any(word.meaning != "work" for word in found.missing("loose"))
    has_lost_the_sum = (has_lost_a_word and not found.known.goal) or (
        missing and (in_chinese or found.has_background)
    )
    is_a_list = len(found.asked.clauses) > 2 and not missing  # "boarding: 3 nights, 2 dogs"
    if has_lost_the_sum and not (names_a_sum(found) or is_a_list) and found.kept("topic", "action", "show"):
        return False
    if missing and found.known.is_question and found.asked.opening in found.extra("soft"):
        return False  # "Write a card for a sale of 900"
    if found.missing("unit") or not missing:
        return not found.missing("unit")
    if _share_kept(found) >= _HALF and not (found.unexplained("topic") or found.keeps_the_outline(missing)):
        return True
    if found.is_translated:
        return False
    if found.keeps_the_outline(missing) and found.extra("topic"):
        return False
    # Quantities in the taught units leave little doubt, unless another subject is named.
    is_pinned = units and len(found.kept("topic", "unit", "qualifier")) > 1
    names_another = found.extra("topic", "loose") or found.has_background
    return bool((units and _share_kept(found) >= _HALF) or (is_pinned and not names_another))


def _is_plausible(found: Differences, meaning: Meaning) -> bool:
    extra = found.unexplained("topic", "action", "qualifier")
    missing = found.missing("topic", "action", "qualifier", "negation", "condition")
    is_edit = found.keeps_the_outline(missing)
    if not is_edit and _names_the_subject(found):
        return True
    if not is_edit and _recalls_the_lesson(found):
        return True
    if not extra:
        drops_a_limit = found.missing("negation") or (
            found.missing("qualifier") and not found.kept("topic", "unit")
        )
        drops_a_limit = drops_a_limit or (is_edit and found.missing("qualifier"))
        adds_a_unit = is_edit and found.extra("unit") and not found.missing("unit")
        return not (drops_a_limit or adds_a_unit) and (found.overlap > 0 or len(found.extra("topic")) > 1)
    if not missing:
        is_close = found.overlap >= _SOME_OVERLAP or meaning.reads_alike(
            found.known, found.asked, _SAME_SUBJECT
        )
        return is_close and not (is_edit and (found.is_narrowed or _is_inserted(found)))
    words = meaning.closeness([word.text for word in missing], [word.text for word in extra])
    if words is None:
        return not is_edit and found.overlap >= _ENOUGH_OVERLAP
    if words >= (_CHINESE_SYNONYMS if all(is_chinese(w.text) for w in (*missing, *extra)) else _SYNONYMS):
        return meaning.reads_alike(found.known, found.asked, _SAME_SUBJECT)
    if is_edit:
        return False
    has_the_subject = _share_kept(found) >= _HALF and found.overlap >= _ENOUGH_OVERLAP
    return has_the_subject or meaning.reads_alike(
        found.known, found.asked, _SAME_SUBJECT if found.overlap else _PARAPHRASE
    )


def _names_the_subject(found: Differences) -> bool:
    subject = [word for word in found.kept("topic", "action") if word not in found.known.units]
    has_its_units = found.binding.units_kept + both_record(found) > 1
    return bool(subject or has_its_units) and not found.missing("qualifier", "negation")


def _recalls_the_lesson(found: Differences) -> bool:
    """It has words of the lesson instead of the wording's, or asks the price of a quantity in its unit."""
    if found.missing("qualifier", "negation") or found.unexplained("action"):
        return False
    taught = set(found.extra("topic")) - set(found.unexplained("topic"))
    asks_its_price = found.binding.units_kept and any(w.meaning == "cost" for w in found.kept("loose"))
    return bool(taught or asks_its_price)
