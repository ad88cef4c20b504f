"""Choosing the entries that a message should bring to mind."""

import datetime
import re
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest

from wengu.core.frozen import frozen
from wengu.core.language import detect_language
from wengu.core.patterns import Pattern
from wengu.memory.entry import Entry
from wengu.memory.gate.wording import SMALL_TALK
from wengu.memory.relevance import relevances
from wengu.memory.store import MemoryStore
from wengu.recall.tokens import fold, terms

_CANDIDATES = 200
_QUERY_CHARACTERS = 2000
_MOST_EPISODES = 3
_SHARE_OF_BEST = 0.7  # a small model is distracted by matches much weaker than the best one
_FORMER_BAR = 2.5  # about half of the words
_STRENGTH_WEIGHT = 0.3  # enough to order near equals, too little to lift a poor match over a good one
_ABOUT_THE_USER = Pattern(
    r"\b(?:know|remember|learn(?:ed|t)|tell me) about (?:me|myself)\b|\bwho am i\b"
    r"|\bwhat do you remember\W*+$|\bmy preferences\b|(?:关于|对)我.{0,6}(?:知道|记得|了解)"
    r"|(?:知道|记得|了解)(?:关于)?我的?(?:什么|哪些|多少|吗)"
    r"|你都?记[得住]了?(?:什么|哪些)|我是谁|我的偏好"
)
_TASTE = Pattern(r"(?:i|my|(?:the )?user|likes|loves|hates|dislikes|enjoys|prefers)\b|我|用户|不?喜欢|讨厌")
_MANNER = Pattern(
    r"\b(?:you|answers?|repl(?:y|ies)|responses?|explanations?|concise|brief|tone|format\w*"
    r"|bullets?|tables?|units|metric|emojis?|english|chinese|called|addressed)\b"
    r"|你|回[答复]|解释|简[洁短]|语气|格式|表格|单位|[中英]文|称呼"
)
_AS_BEFORE = Pattern(
    r"\b(?:like|as|same as|the way (?:we|you) did(?: it)?) (?:last (?:time|week|month)|before|usual)\b"
    r"|\bthe usual(?: way| format|\W*$)"
    r"|老规矩|老样子|照旧|[按照][照着]?(?:上次|上回|惯例)|[和跟像同](?:上次|上回|上周|之前|以前)(?:一样|那样)"
)
_FILLER = frozenset(
    terms("do again same way format one thing ok 按 照 来 做 再 办 写 帮 还 弄 一 遍 份 次 好")
)


@frozen
class Recollection:
    entries: list[Entry]
    """The most useful first."""
    precedent: Entry | None = None
    """The episode of the last time that this task was done."""
    unfinished: Sequence[Entry] = ()
    """The episodes of that task with open items. An item stays with the episode in which it came up."""


def recall(
    store: MemoryStore, entries: Sequence[Entry], message: str, strength: float, *, search: bool = True
) -> Recollection:
    """Choose among `entries`. Without `search`, only what needs neither the index nor the embedder."""
    if strength <= 0 or not entries:
        return Recollection([])
    message = _ends_of(message)
    strengths = store.strengths(entries)
    # Of two equals, the later one is more likely to be still true.
    strongest = sorted(entries, key=lambda entry: strengths[entry.id])[::-1]
    needs_search = search and not all(is_standing(entry) and not entry.scope for entry in entries)
    needs_search = needs_search and not _is_mere_courtesy(message, entries)
    relevant = _relevant(store, strengths, message, strength) if needs_search else []
    precedent = _precedent(entries, relevant, message)
    task = f"{message}\n{precedent.scope}" if precedent and precedent.scope else message
    scoped = [entry for entry in strongest if entry.kind != "episode" and is_in_scope(entry, task)]
    standing = [entry for entry in strongest if is_standing(entry) and not entry.scope]
    # A scope is matched by its words, which a request in the other language cannot share.
    topical = [e for e in relevant if _is_topical(e) or _is_in_other_language(e, message)]
    if not precedent:
        topical += [entry for entry in relevant if entry.kind == "episode"][:_MOST_EPISODES]
    if _ABOUT_THE_USER.search(fold(message)):
        topical += [entry for entry in strongest if entry.kind != "episode"]
    # Taking turns keeps either group from using up the budget.
    rest = chain.from_iterable(zip_longest(topical, standing))
    chosen = list(dict.fromkeys(filter(None, (*scoped, precedent, *rest))))
    return Recollection(chosen, precedent, _unfinished(entries, precedent) if precedent else ())


def is_standing(entry: Entry) -> bool:
    """Whether it says how to answer or work, unlike a taste such as "I like green tea"."""
    text = fold(entry.text)
    return entry.kind == "preference" and (not _TASTE.match(text) or _MANNER.search(text) is not None)


def _is_mere_courtesy(message: str, entries: Sequence[Entry]) -> bool:
    """A "hi" or "thanks" is not worth loading the embedder for, unless an entry has that very word."""
    if not SMALL_TALK.fullmatch(message):
        return False
    words = re.findall(r"\w+", fold(message))
    said = re.compile(rf"(?<![a-z])(?:{'|'.join(words)})(?![a-z])")
    return not words or not any(said.search(fold(entry.text)) for entry in entries)


def _relevant(store: MemoryStore, allowed: dict[str, float], message: str, strength: float) -> list[Entry]:
    """`allowed` holds the strength of each entry that may be chosen, by its id."""
    query = _AS_BEFORE.sub(" ", fold(message))
    hits = [(entry, match) for entry, match in store.matches(message, _CANDIDATES) if entry.id in allowed]
    found = [(entry.text, match.relatedness) for entry, match in hits]
    figures = relevances(query, found, strength, among=len(allowed))
    scores = {entry: figure for (entry, _), figure in zip(hits, figures, strict=True)}
    formerly = [(entry, text) for entry, text in _former_wordings(store) if entry.id in allowed]
    figures = relevances(query, [(text, None) for _, text in formerly], strength)
    for (entry, _), figure in zip(formerly, figures, strict=True):
        if figure >= _FORMER_BAR:
            scores[entry] = max([1, *scores.values()])
    bar = max(1, _SHARE_OF_BEST * max(scores.values(), default=0))
    return sorted(
        (entry for entry, score in scores.items() if score >= bar),
        key=lambda entry: -scores[entry] * (1 + _STRENGTH_WEIGHT * allowed[entry.id]),
    )


def _former_wordings(store: MemoryStore) -> Iterator[tuple[Entry, str]]:
    """Each entry with the texts that it replaced: "I moved to Leeds" answers what "I live in York" did."""
    everything = {entry.id: entry for entry in store.list(all=True)}
    for old in everything.values():
        latest, seen = old, {old.id}
        while (newer := everything.get(latest.superseded_by or "")) and newer.id not in seen:
            latest = newer
            seen.add(newer.id)
        if latest is not old:
            yield latest, old.text


def _precedent(entries: Sequence[Entry], relevant: Sequence[Entry], message: str) -> Entry | None:
    """The latest episode of this kind of task. For "like last time", else the nearest, else the latest."""
    episodes = [entry for entry in entries[::-1] if entry.kind == "episode"]
    episodes.sort(key=lambda entry: entry.date or datetime.date.min, reverse=True)
    same_task = [entry for entry in episodes if is_in_scope(entry, message)]
    same_task += [entry for entry in episodes if entry in relevant and _is_in_other_language(entry, message)]
    if same_task or not _AS_BEFORE.search(fold(message)):
        return next(iter(same_task), None)
    topic = set(terms(_AS_BEFORE.sub(" ", fold(message)))) - _FILLER
    on_topic = [entry for entry in relevant if entry.kind == "episode"] if topic else []
    return next(iter(on_topic or episodes), None)


def _unfinished(entries: Sequence[Entry], precedent: Entry) -> list[Entry]:
    scope = terms(precedent.scope or "")
    with_items = (entry for entry in entries if entry.open_items)
    return [e for e in with_items if e == precedent or (scope and terms(e.scope or "") == scope)]


def is_in_scope(entry: Entry, request: str) -> bool:
    scope = set(terms(entry.scope)) if entry.scope else set()
    return bool(scope) and scope <= set(terms(request))


def _is_topical(entry: Entry) -> bool:
    return entry.kind == "fact" or (entry.kind == "preference" and not entry.scope)


def _is_in_other_language(entry: Entry, message: str) -> bool:
    return entry.scope is not None and detect_language(entry.scope) != detect_language(message)


def _ends_of(message: str) -> str:
    """A long message is mostly pasted material, and the request stands before or after it."""
    half = _QUERY_CHARACTERS // 2
    return message if len(message) <= _QUERY_CHARACTERS else f"{message[:half]}\n{message[-half:]}"
