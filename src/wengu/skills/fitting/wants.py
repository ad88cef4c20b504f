"""What kind of result a request wants: a price, an amount, a day, or a thing made or done.

A request in words of its own still wants what the wording wanted, or leaves that unsaid. A look-alike has the
same subject and values, and says that it wants something else of them.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile, pairwise, takewhile

from wengu.core.patterns import Pattern
from wengu.skills.fitting.differences import Differences
from wengu.skills.fitting.frame import Frame
from wengu.skills.fitting.lexicon import Role, Word, is_chinese
from wengu.skills.fitting.objections import (
    both_record,
    is_about_money,
    loses_a_kind_of_money,
    questions_an_order,
)

_COUNTED = Pattern(r"(?:\bhow many|\bhow much|\bnumber of|多少|几) (?:个 )?(\w+)")
_CHOSEN = Pattern(r"(?:\bwhat|\bwhich|什么|啥|哪 ?[个种些]?) (\w+)")
_NAMED = Pattern(r"(\w+) (?:是|为|剩|有) ?多少$|\bwhat (?:s|is) the (\w+) (?:on|of|in)\b", re.MULTILINE)
_AMOUNT = Pattern(r"\b(?:how much|how many|total|amount|figure|work out|calculate)\b|多少|几|算|结")
_MEASURED = r"\bhow (?:long|often|big|far|heavy)\b|多 ?[久大远重]"
_QUESTIONS = [
    Pattern(pattern, re.MULTILINE)
    for pattern in (
        r"^(?:is|are|was|were|did|does|(?:will|can|could|should|would)(?! you| u\b| i\b| we\b))\b",
        r"\bor (?!so\b)|还 ?是|(?![能可])(\w) ?不 ?\1|^(?!.*[能以帮好行]).*吗$",
        r"^who\b|谁",
        r"^where\b|哪[里儿]",
        r"哪 ?[样种些门]",
        r"^why\b|\bwhat \w* ?cause|\bwhat \w+ (?:i|we) do$|原因|回事|怎么 ?[办样]",
        _MEASURED,
        r"^(?:please |\w+ you )?(?:text|tell|ask|reply|thank|remind) (?!me|us)|\ba text\b|回复|告诉 (?!我)",
    )
]
"""Yes or no, either or, who, where, which, why or what now, another measure, and words for others."""
_BRINGS_IN = Pattern(r"an?|one|some|write|draft|compose|[写给想编拟提出做起]?一?[个条段点句篇首份张封则]")
_MAKES = Pattern(r"write|draft|make|give|create|generate|compose|need|want|[写给想编拟提出做起].?")
_AS_USUAL = Pattern(
    r"\b(?:usual|always|deal with|handle|take care|process|like before|put (?:it )?away)\b"
    r"|老 ?样子|老 ?规矩|照[例旧常]|惯例|处理|[弄办搞] ?一下|[出做弄] ?一份"
)
_SIZES = frozenset({"short", "quick", "brief", "little", "nice", "new", "简短", "简单", "的"})
_WEIGHTY: tuple[Role, ...] = ("topic", "action", "show")


def wants_the_same(found: Differences) -> bool:
    asked, known = found.asked, found.known
    if known.asks_for_a_day:
        return asked.asks_for_a_day
    if found.extra("show") or questions_an_order(found) or (found.foreign and loses_a_kind_of_money(found)):
        return False
    if "cost" in asked.content and not (is_about_money(found) or found.is_explained(asked.content["cost"])):
        return False
    asks_an_amount = _asks_an_amount(asked)
    is_as_usual = bool(_AS_USUAL.search(asked.sentence))
    if found.gives_a_number or _noun(_COUNTED, known):
        return not _names_another_amount(found) and (
            asks_an_amount or is_as_usual or _names_the_result(found)
        )
    if asks_an_amount and asked.is_question and not known.is_question:
        return False
    return not asked.is_question if both_record(found) else is_as_usual or _names_the_work(found)


def asks_another_question(found: Differences) -> bool:
    asked, known = found.asked, found.known
    if any(sign.search(_lines(asked)) and not sign.search(_lines(known)) for sign in _QUESTIONS):
        return True
    if re.search(_MEASURED, known.sentence) and found.extra("count") and not found.extra("unit"):
        return not re.search(_MEASURED, asked.sentence)  # "How many will it feed?" for "How long…?"
    if found.both_ask_for_a_day:
        return False
    if (chosen := _noun(_CHOSEN, asked)) and not known.has(chosen):
        return True
    counted, wanted = _noun(_COUNTED, asked), _noun(_COUNTED, known)
    if counted is None or (wanted and asked.has(wanted)):
        return False
    if known.has(counted) and found.kept("count") and counted not in known.units:
        return False
    return counted.role == "unit" or not (found.is_explained(counted) and "many" not in _lines(asked))


def gives_another_order(found: Differences) -> bool:
    """It has a verb of its own, or has something else made: "Draft a tweet about episode 7"."""
    clauses = [clause for clause in found.asked.clauses if not set(clause) & set(found.story)]
    orders = (word for clause in clauses for word in (*_verbs(clause), *_products(clause)))
    return not all(map(found.is_explained, orders)) or _changes_the_head(found)


def asks_a_new_amount(found: Differences) -> bool:
    return _asks_an_amount(found.asked) and not (found.gives_a_number or _asks_an_amount(found.known))


def _asks_an_amount(frame: Frame) -> bool:
    return "cost" in frame.content or bool(_AMOUNT.search(frame.sentence))


def _names_another_amount(found: Differences) -> bool:
    """It leaves out the unit that the wording asks for, or asks for one of the sum's inputs."""
    counted = _noun(_COUNTED, found.known)
    if counted and counted.role == "unit" and not found.asked.has(counted):
        return True
    named = _noun(_NAMED, found.asked, "topic", "count")
    if named is None or named in found.asked.units:
        return False
    return not (named.role == "topic" and found.known.has(named))


def _verbs(clause: Sequence[Word]) -> Iterator[Word]:
    """Chinese may put one anywhere: 把 a.txt 翻译一下."""
    frame = Frame(tuple(clause))
    if frame.opening and (frame.is_order or frame.opening.role in ("action", "show")):
        yield frame.opening
    for word, after in pairwise([*clause, None]):
        describes = after is not None and after.text == "的"  # 订的货
        if word and word.role in ("action", "show") and is_chinese(word.text) and not describes:
            yield word


def _products(clause: Sequence[Word]) -> Iterator[Word]:
    for at, word in enumerate(clause):
        is_made = any(_MAKES.fullmatch(each.text) for each in clause[: at + 1][-4:])
        if is_made and _BRINGS_IN.fullmatch(word.text):
            rest = dropwhile(lambda each: each.text in _SIZES, clause[at + 1 :])
            nouns = list(takewhile(lambda each: each.role not in ("filler", "value"), rest))
            yield from (noun for noun in nouns[-1:] if noun.role in (*_WEIGHTY, "unit"))


def _changes_the_head(found: Differences) -> bool:
    """The wording's words now only describe a new one: "book club questions" for "book club recap"."""
    gone = found.missing(*_WEIGHTY, "loose")
    followed = {word.meaning for word, after in pairwise(found.known.words) if after in gone}
    return any(
        word.meaning in followed and word.role in _WEIGHTY and after in found.foreign
        for word, after in pairwise(found.asked.words)
    )


def _result(known: Frame) -> Word | None:
    """The noun that a wording asks for: "the deposit for 5 hours", "…, what can I claim?", 运费多少."""
    opening = known.opening
    if opening is None or (opening.role in ("count", "show", "loose") and not known.is_question):
        return None  # its verb says what is wanted
    phrase = takewhile(lambda word: word.text not in ("for", "of", "on", "in"), known.clauses[-1])
    nouns = [word for word in phrase if word.role in ("topic", "loose") and word not in known.units]
    return nouns[-1] if nouns and nouns[-1].role == "topic" else None


def _names_the_result(found: Differences) -> bool:
    """By the wording's noun for it, or in a heading with nothing that could be another: "23 m run?"."""
    if (result := _result(found.known)) and found.asked.has(result) and not found.unexplained("soft"):
        return True
    may_be_an_order = (
        found.foreign or found.extra("soft") or is_chinese(found.asked.sentence)
    )  # no article tells them apart
    is_lost = found.missing("loose") or (found.missing(*_WEIGHTY) and may_be_an_order)
    return _names_the_work(found) and not is_lost


def _names_the_work(found: Differences) -> bool:
    """With a word that does more than label a value."""
    stated = found.story if found.foreign else ()
    is_inside_a_word = any(
        word not in found.asked.words for word in found.kept("topic") if is_chinese(word.text)
    )
    return is_inside_a_word or any(
        word.role in ("topic", "action", "loose") and found.is_explained(word)
        for word in found.asked.content.values()
        if word not in found.labels and word not in stated
    )


def _lines(frame: Frame) -> str:
    return "\n".join(" ".join(word.text for word in clause) for clause in frame.clauses)


def _noun(pattern: Pattern, frame: Frame, *roles: Role) -> Word | None:
    texts = {text for found in pattern.finditer(_lines(frame)) for text in found.groups()}
    nouns = (word for word in frame.words if word.role in (roles or ("topic", "unit")))
    return next((word for word in nouns if word.text in texts), None)
