"""The words of a request that only tell its story: "I drove 240 km to a client, so what can I claim?"."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from wengu.core.patterns import Pattern
from wengu.recall.tokens import stem
from wengu.skills.fitting.frame import Frame
from wengu.skills.fitting.lexicon import Word, is_chinese

_SUBJECT = Pattern(
    r"(?:(?:so|and|but|ok|well|hi|hey|just) )*(?:i|we|my|our|the|a|an|it|this|that|there|here|he|she|they"
    r"|new|someone|another|everyone|about|going|took|gave|got|had|bought|sent|spent|drove|did|went|\w{3,}(?:ed|ing)"
    r"|_ (?:\w+ ){3}\w+|\w+ (?:s|is|are|was|were|has|have|had|will|just|wants?|needs?|\w+ed))\b"
)
_ASKS = Pattern(
    r"\b(?:how|what|which|please|you|(?:i|we) (?:d |would |also |just )?(?:need|want|like))\b"
    r"|多少|几|[吗呢吧请帮把将算]|一下|什么|哪|怎么|麻烦|的话|给"
)
_DID = Pattern(r"\w{3,}ed|drove|took|did|spent|ran|made|sold|bought|wants|needs|would|has|had")
_TELLS = Pattern(r"[我了刚在是有要说来见]")
_BEFORE_A_VERB = frozenset({"i", "we", "you", "he", "she", "they", "it", "that", "who", "will", "and"})
_PEOPLE = frozenset(map(stem, ["person", "customer"]))
_LINKS = frozenset({"before", "so", "because", "since", "as", "while"})
_BEFORE_A_NAME = frozenset({"给", "帮", "替", "客户", "同事"})
_NARROWING = frozenset({"in", "at", "on", "to", "from", "by", "as", "到", "在", "去", "按", "用"})


def background(asked: Frame, known: Frame) -> list[Word]:
    """The words of the clauses that only state something, if another clause does the asking."""
    stating = [clause for clause in asked.clauses if _states(clause)]
    if len(stating) == len(asked.clauses) > 1 and asked.words[-1].text == "?":
        stating.pop()  # "We've moved. Parking fee?"
    asking = [clause for clause in asked.clauses if clause not in stating]
    if not any(_asks(clause, known) for clause in asking) and not _only_hands_over(asking):
        return []
    elsewhere = [word for clause in asking for word in clause]
    return [word for clause in stating for word in clause if word not in elsewhere]


def circumstances(known: Frame) -> Iterator[Word]:
    """A wording's own reasons, which a request need not repeat: "Stash a.txt before I edit it"."""
    for clause in known.clauses:
        pairs = enumerate(pairwise(word.text for word in clause))
        start = next((at for at, (link, subject) in pairs if link in _LINKS and subject in ("i", "we")), None)
        if start:
            yield from clause[start:]


def incidental(asked: Frame, names: Sequence[str]) -> Iterator[Word]:
    """Who and when, which no sum depends on. A name after "in" or "to" may be a place with its own rate."""
    words = asked.words
    for before, word, after in zip((None, *words), words, (*words[1:], None), strict=False):
        may_be_named = before is None or before.role in ("pause", "aside") or before.text in _BEFORE_A_NAME
        is_name = word.text in names or (word.tag.startswith("nr") and may_be_named)
        is_name |= before is None and after is not None and bool(_DID.fullmatch(after.text))
        is_who = (is_name or word.meaning in _PEOPLE) and not (before and before.text in _NARROWING)
        if is_who or word.role == "aside":
            yield word


def verbs(asked: Frame) -> Iterator[Word]:
    """Those inside a sentence, where they order nothing: "if 4 guests stay", "what do I owe"."""
    words = asked.words
    for at, word in enumerate(words[1:], 1):
        before = words[at - 1]
        if word.role != "topic" or word == asked.opening or before.role == "pause":
            continue
        if is_chinese(word.text):
            is_verb = word.tag in ("v", "d") and before.role != "count"
        else:
            follows_a_quantity = at > 1 and words[at - 2].role == "value" and before.role != "filler"
            precedes_a_quantity = any(after.role == "value" for after in words[at + 1 : at + 3])
            is_verb = before.text in _BEFORE_A_VERB or (
                precedes_a_quantity and (follows_a_quantity or word.text.endswith(("ing", "ed")))
            )
        if is_verb:
            yield word


def _text(clause: Sequence[Word]) -> str:
    return " ".join(word.text for word in clause)


def _states(clause: Sequence[Word]) -> bool:
    text = _text(clause)
    if _ASKS.search(text):
        return False
    if not is_chinese(text):
        return len(clause) > 1 and bool(_SUBJECT.match(text))
    has_subject = clause[0].role in ("aside", "value") or clause[0].tag.startswith(("n", "r", "t"))
    return clause[0].role != "action" and bool(_TELLS.search(text) or (has_subject and len(clause) > 2))


def _only_hands_over(clauses: Sequence[Sequence[Word]]) -> bool:
    """The story says what the work is, and the rest is "put it away, please" or 记一下."""
    words = [word for clause in clauses for word in clause]
    is_light = all(word.role in ("filler", "soft", "value") for word in words)
    return is_light and len(words) > 1


def _asks(clause: Sequence[Word], known: Frame) -> bool:
    is_about_it = any(word.role != "filler" and known.has(word) for word in clause)
    return is_about_it or bool(re.search(r"\b(?:how|what)\b|多少|几|算", _text(clause)))
