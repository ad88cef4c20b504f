"""A wording or a request as a row of words, with a hole where each value stands."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby, takewhile
from typing import Literal, Self

from wengu.core.frozen import frozen
from wengu.core.patterns import Pattern
from wengu.skills.fitting.lexicon import Word, is_chinese, read_words
from wengu.skills.template import Slot, parse
from wengu.skills.values import Value, find_values

_HOLE = Word("_", "_", "value")
_TARGET = frozenset({"to", "into", "onto", "as", "到", "成", "为", "至", "给", "进", "移到", "存到", "写入"})
_SOURCE = frozenset({"from", "of", "从", "把", "将"})
_ARTICLES = frozenset(
    {"the", "a", "an", "my", "our", "file", "folder", "directory", "new", "called", "named"}
)
_PREPOSITIONS = frozenset(
    {
        "for",
        "to",
        "in",
        "into",
        "at",
        "and",
        "with",
        "by",
        "on",
        "over",
        "is",
        "的",
        "是",
        "等于",
        "相当于",
        "折合",
    }
)
_LOOSE_LINKS = frozenset({"for", "on", "from", "来", "要"})
_POLITE = frozenset({"please", "can", "could", "you", "now", "请", "麻烦", "帮", "我", "帮我"})
COUNTER = Pattern("一(?:[份次趟笔封张条则篇批]|个(?![人月]|小时|星期))")
"""Only the Chinese for "a"."""
_MEASURE_WORD = Pattern(
    "^ *[箱件台辆间套盒瓶袋桶罐筐笔斤克吨亩号尺度碗]"
)  # the segmenter joins it to the noun that follows
_QUESTION = Pattern(r"\b(?:what|whats|which|who|how|when)\b|多[少大久长重远]|几|什么|啥|哪|谁|怎么")
_ASKS_FOR_A_DAY = Pattern(
    r"\bwhen (?:is|are|do|does|will|can|should|s)\b|\b(?:date|deadline|(?:the|what|which|last) day)\b"
    r"|(?:什么|啥) ?时候|[几何] ?时|哪 ?一?天|几 ?号|日期|时间"
)
MEASURES = ("unit", "currency")
_ROOT = 5
_NUMBER_SIGN = Pattern(r"(?i)\b(?:number|no\.) $")  # "order number 5" counts nothing
_NOT_CONTENT = ("filler", "value", "pause")


@dataclass(frozen=True)
class Frame:
    words: tuple[Word, ...]

    @classmethod
    def around(cls, text: str, values: Sequence[Value]) -> Self:
        edges = [0, *(edge for value in values for edge in (value.start, value.end)), len(text)]
        return cls.joining(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))

    @classmethod
    def joining(cls, segments: Iterable[str]) -> Self:
        return cls(tuple(word for segment in segments for word in (_HOLE, *_read(segment)))[1:])

    @cached_property
    def content(self) -> dict[str, Word]:
        return {word.meaning: word for word in self.words if word.role not in _NOT_CONTENT}

    @cached_property
    def senses(self) -> set[str]:
        return {sense for word in self.words if word.role not in _NOT_CONTENT for sense in word.senses}

    @cached_property
    def outline(self) -> list[str]:
        return [word.text for word in self.words if word.role != "pause"]

    @property
    def sentence(self) -> str:
        return " ".join(word.text for word in self.words if word.role not in ("value", "pause"))

    @property
    def is_question(self) -> bool:
        return bool(_QUESTION.search(self.sentence))

    @property
    def asks_for_a_day(self) -> bool:
        return bool(_ASKS_FOR_A_DAY.search(self.sentence))

    @cached_property
    def clauses(self) -> list[list[Word]]:
        runs = groupby(self.words, key=lambda word: word.role == "pause")
        return [list(run) for is_pause, run in runs if not is_pause]

    def has(self, word: Word) -> bool:
        """Chinese words are cut differently from one sentence to the next, so their characters count too."""
        if word.meaning in self.content or word.senses & self.senses:
            return True
        if is_chinese(word.text):
            is_parted = word.role == "action" and len(word.text) > 1  # 归个档
            characters = set(word.text.removesuffix("子") or word.text)
            return (word.role in ("topic", "soft") or is_parted) and characters <= set(self.sentence)
        if word.role == "topic" and any(_are_kin(word, other) for other in self.content.values()):
            return True
        # "Back it up" parts a phrase.
        return word.role in ("topic", "action") and set(word.text.split()) <= set(self.sentence.split())

    @property
    def opening(self) -> Word | None:
        """The first word, past any "please": the verb, if the request is an order."""
        return next((word for word in self.words if word.text not in _POLITE and word.role != "pause"), None)

    @property
    def is_order(self) -> bool:
        """Whether it opens with a word of its own and an article, as a verb does: "Paint a wall"."""
        rest = [word for word in self.words if word.text not in _POLITE and word.role != "pause"]
        return len(rest) > 1 and rest[0].role in ("topic", "action") and rest[1].text in _ARTICLES

    def unit(self, hole: int) -> Word | None:
        """What a value counts: "5 people", "$5"."""
        before = self._beside(hole)[0]
        if before and before[0].role == "currency" and not before[0].text.isalpha():
            return before[0]
        return next(iter(self._trail(hole)), None)

    @cached_property
    def units(self) -> list[Word]:
        return list(filter(None, map(self.unit, range(len(self._holes)))))

    def classifier(self, hole: int) -> str | None:
        """In Chinese the very next character says what a number is: 5号, 30度."""
        after = self._beside(hole)[1]
        return after[0].text[0] if after and is_chinese(after[0].text) and after[0].text != "的" else None

    def neighbours(self, hole: int) -> tuple[Word | None, Word | None]:
        at = self._holes[hole]
        before = (word for word in self.words[:at][::-1] if word.text not in _ARTICLES)
        return next(before, None), next(iter(self.words[at + 1 :]), None)

    def is_noun(self, word: Word) -> bool:
        """For one that may as well be a verb: "an order", "the guest book"."""
        before = self.words[: self.words.index(word)][-1:]
        return (
            any(each.text in (*_ARTICLES, "s") or each.role == "topic" for each in before)
            and word.text.isascii()
        )

    def labels(self, hole: int) -> set[str]:
        """The meanings that describe a value: "5 m wide", "width 5", "a team of 5"."""
        meanings = [*(word.meaning for word in self._trail(hole)), self._label(hole)]
        return set(filter(None, meanings[:2]))

    def marks(self, hole: int) -> list[Word]:
        """The words before a value that stand before no other: "overtime 5, weekend overtime 3".

        Those before the first value may be about them all.
        """
        others = [n for n in range(len(self._holes)) if n != hole]
        return [
            word
            for word in self._heading(hole)
            if hole and not any(self.is_preceded_by(n, word) for n in others)
        ]

    def is_preceded_by(self, hole: int, word: Word) -> bool:
        """The segmenter may have joined it to the next word: 期中考."""
        return any(
            each.meaning == word.meaning or (is_chinese(word.text) and each.text.startswith(word.text))
            for each in self._heading(hole)
        )

    def trades_places(self, hole: int, known: Self, place: int) -> bool:
        """Whether a value goes with another of the wording's words: "96 cartons" for "14 pallets"."""
        labels = self.labels(hole)
        unit, known_unit = self.unit(hole), known.unit(place)
        if unit and known_unit:
            if unit.meaning in known._counted(place) or known_unit.meaning in (
                unit.meaning,
                *self._counted(hole),
            ):
                return False
            if (unit.role in MEASURES) == (known_unit.role in MEASURES) or self.has(known_unit):
                return unit.meaning in known.content
        label, known_label = self._label(hole), known._label(place)
        if known_unit and label == known_unit.meaning:  # "dogs: 2"
            return False
        is_bare = not (unit and unit.role in MEASURES)
        is_tied = self.lead(hole) not in _LOOSE_LINKS  # "commission for 900" does not call 900 a commission
        return is_bare and is_tied and label in known.content and known_label not in (None, *labels)

    def lead(self, hole: int) -> str | None:
        """The word right before a value, as in "at 5"."""
        lead = next((word.text for word in self._beside(hole)[0] if word.text not in _ARTICLES), None)
        return "by" if lead in ("x", "×", "*", "乘") else lead

    def question_word(self, hole: int) -> str | None:
        return lead if (lead := self.lead(hole)) in ("how many", "how much", "多少", "几") else None

    def direction(self, hole: int) -> Literal["source", "target"] | None:
        lead = self.lead(hole)
        return "target" if lead in _TARGET else "source" if lead in _SOURCE else None

    @cached_property
    def goal(self) -> str | None:
        """What follows the last "to", which tells a conversion from its reverse."""
        pairs = zip(self.words, self.words[1:], strict=False)
        goals = [b.meaning for a, b in pairs if a.text in _TARGET and b.role not in _NOT_CONTENT]
        return goals[-1] if goals else None

    @cached_property
    def _holes(self) -> list[int]:
        return [n for n, word in enumerate(self.words) if word.role == "value"]

    def _counted(self, hole: int) -> list[str]:
        """The meanings right after a value, which may be one noun: "5 story points"."""
        after = takewhile(lambda word: word.role not in _NOT_CONTENT, self._beside(hole)[1][:2])
        return [word.meaning for word in after]

    def _label(self, hole: int) -> str | None:
        return next((word.meaning for word in self._heading(hole)), None)

    def _heading(self, hole: int) -> list[Word]:
        """The two nearest words before a value, but for the unit of the one before it."""
        taken = self._trail(hole - 1) if hole else []
        return [w for w in self._beside(hole)[0] if w.role not in _NOT_CONTENT and w not in taken][:2]

    def _trail(self, hole: int) -> list[Word]:
        near = takewhile(lambda word: word.text not in _PREPOSITIONS, self._beside(hole)[1])
        content = [word for word in near if word.role not in _NOT_CONTENT]
        return content[: 2 if content and content[0].role == "unit" and content[0].text.isascii() else 1]

    def _beside(self, hole: int) -> tuple[list[Word], list[Word]]:
        """The words on each side within the clause, nearest first."""
        at = self._holes[hole]
        before, after = (
            list(takewhile(lambda word: word.role not in ("value", "pause"), side))
            for side in (self.words[:at][::-1], self.words[at + 1 :])
        )
        return before, after


@frozen
class Wording:
    frame: Frame
    holes: tuple[str | Value, ...]
    """For each hole, a parameter's name or the value that the wording spells out ("a 15% tip")."""


@lru_cache(maxsize=8192)
def read_wording(wording: str) -> Wording:
    segments, holes = [""], list[str | Value]()
    for piece in parse(wording):
        if isinstance(piece, Slot):
            holes.append(piece.name)
            segments.append("")
            continue
        position = 0
        for value in find_values(piece):
            if COUNTER.match(piece, value.start) or piece[value.start : value.end] == "one":  # "the big one"
                continue
            segments[-1] += piece[position : value.start]
            holes.append(value)
            segments.append("")
            position = value.end
        segments[-1] += piece[position:]
    return Wording(Frame.joining(segments), tuple(holes))


def _are_kin(word: Word, other: Word) -> bool:
    """Forms of one word that the stemmer keeps apart: babysitter, babysitting and sitter."""
    short, long = sorted((word.meaning, other.meaning), key=len)
    is_derived = long.startswith(short) and len(long) - len(short) <= 3
    end, whole = sorted((word.text, other.text), key=len)
    is_clipped = whole.endswith(end) and len(whole) - len(end) > 3
    return other.role == "topic" and len(short) >= _ROOT and (is_derived or is_clipped)


@lru_cache(maxsize=1024)
def _read(segment: str) -> tuple[Word, ...]:
    return tuple(read_words(_MEASURE_WORD.sub(r"\g<0> ", _NUMBER_SIGN.sub("", segment))))
