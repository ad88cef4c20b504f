"""A request that shares few words with a wording, but has its kind of values and wants its kind of result."""

from itertools import pairwise

from wengu.recall.tokens import stem
from wengu.skills.fitting.differences import Differences
from wengu.skills.fitting.lexicon import Word
from wengu.skills.fitting.meaning import Meaning
from wengu.skills.fitting.objections import adds_up
from wengu.skills.fitting.paraphrase import is_an_edit
from wengu.skills.fitting.sorts import is_personal_name
from wengu.skills.fitting.subject import has_the_same_subject
from wengu.skills.fitting.wants import asks_another_question, gives_another_order, wants_the_same

_DISTANT = 0.25
_RELATED = 0.4
_NEARLY_THE_SAME = 0.9
_SHORTEST_OUTLINE = 3
_OF_ORDER = frozenset(map(stem, ["first", "last", "next", "previous"]))
_CONTRASTS = frozenset({"but", "但", "但是", "不过"})
_END = Word(".", ".", "pause")


def is_retold(found: Differences, meaning: Meaning) -> bool:
    """Sure enough to run. The words must allow it, and the embedder must agree."""
    if found.is_translated or found.binding.has_loose_text or _is_altered(found) or _changes_a_limit(found):
        return False
    if gives_another_order(found):
        return False
    return wants_the_same(found) and has_the_same_subject(found, meaning)


def is_worth_offering(found: Differences, meaning: Meaning) -> bool:
    if _is_altered(found):
        only_adds = not found.missing("topic", "action", "unit", "qualifier", "negation")
        return only_adds and meaning.reads_alike(found.known, found.asked, _NEARLY_THE_SAME)
    binding = found.binding
    has_a_file = binding.has_path and not (binding.has_another_format or found.asked.is_question)
    has_several = binding.is_clear and len(binding.values) > 1 and not found.is_arithmetic
    is_pinned = binding.units_kept or has_a_file or has_several
    least = _DISTANT if is_pinned or found.overlap else _RELATED
    return bool(found.binding.familiar) or meaning.reads_alike(found.known, found.asked, least)


def may_be_misread(found: Differences, meaning: Meaning) -> bool:
    """In a sentence of its own, the word that seems to change the task may mean something else."""
    is_alike = wants_the_same(found) and (found.binding.familiar > 0 or not gives_another_order(found))
    if asks_another_question(found):
        is_alike &= len(found.foreign) <= len(found.missing("topic")) <= len(found.kept("topic", "unit"))
    else:
        is_alike |= bool(found.binding.familiar or found.kept("topic")) and not found.asked.is_question
    return is_alike and not is_an_edit(found) and is_worth_offering(found, meaning)


def has_another_verb(found: Differences) -> bool:
    """The wording's own verb is gone, and the request gives an order of its own."""
    if found.is_arithmetic:
        return False
    has_lost_the_price = any(word.meaning == "cost" for word in found.missing("loose"))
    if has_lost_the_price and found.asked.opening in found.extra("show"):
        return True
    if found.extra("show") and found.gives_a_number and adds_up(found.known) and not adds_up(found.asked):
        return True
    if found.extra("show") and found.extra("action"):  # even if the lesson has them, as steps
        return True
    is_gone = found.known.is_order and found.known.opening in found.missing("topic")
    return is_gone and bool(found.unexplained("soft"))


def _is_altered(found: Differences) -> bool:
    """The wording's own sentence, with a word added, dropped or changed on purpose."""
    remains = sum(text in found.asked.outline for text in found.known.outline)
    is_changed = found.unexplained("topic", "action", "unit") or found.missing("topic", "action", "unit")
    is_changed = is_changed or found.extra("qualifier", "aside", "soft", "count", "show")
    return remains >= _SHORTEST_OUTLINE and bool(is_changed) and is_an_edit(found)


def _changes_a_limit(found: Differences) -> bool:
    if found.missing("negation") or _changes_a_qualifier(found):
        return True
    if any(word.meaning != "why" and word.text not in _CONTRASTS for word in found.missing("condition")):
        return True
    if found.has_another_currency or found.counts_something_else or found.is_narrowed:
        return True
    return _has_another_unit(found) or (not found.is_impersonal and _changes_the_scope(found))


def _changes_a_qualifier(found: Differences) -> bool:
    """A word of order limits what follows it: "the first 5 lines", but not "make a copy first"."""
    extra, missing = found.extra("qualifier"), found.missing("qualifier")
    if any(word.meaning not in _OF_ORDER for word in (*extra, *missing)):
        return True
    words = [word for word in (*found.asked.words, _END, *found.known.words) if word.role != "filler"]
    return any(
        word in (*extra, *missing)
        and (after.role in ("value", "unit") or (word in extra and after in found.kept("topic")))
        for word, after in pairwise(words)
    )


def _has_another_unit(found: Differences) -> bool:
    """Where nothing is measured, "line" and "word" are nouns like any other."""
    if found.asked.units and any(word in found.known.units for word in found.missing("unit")):
        return True
    units = {word.meaning for word in found.unexplained("unit")}
    if found.known.asks_for_a_day:
        return bool(units - {"day"})
    return bool(units) and found.gives_a_number


def _changes_the_scope(found: Differences) -> bool:
    """Outside a sum, a name, a time or a place may change the work, and so may a word that was dropped."""
    missing = found.missing("topic", "action")
    has_a_name = any(word.text in found.names or is_personal_name([word]) for word in (*found.new, *missing))
    is_dated = any(word.meaning != "today" for word in found.extra("aside"))
    goes_elsewhere = any(word.meaning == found.asked.goal for word in found.extra("topic", "action"))
    return has_a_name or is_dated or (goes_elsewhere and not found.gives_a_number) or _drops_a_filter(found)


def _drops_a_filter(found: Differences) -> bool:
    """As "the orders" does for "the shipped orders"."""
    missing, kept = found.missing("topic", "action"), found.kept("topic")
    is_describing = any(
        word in missing and noun in kept for word, noun in pairwise(found.known.content.values())
    )
    return bool(missing and found.kept("count")) and (is_describing or not found.binding.familiar)
