"""The words that only one of a request and a wording has."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from wengu.recall.tokens import stem
from wengu.skills.fitting.asides import background, circumstances, incidental, verbs
from wengu.skills.fitting.binding import Binding
from wengu.skills.fitting.frame import Frame
from wengu.skills.fitting.lexicon import Role, Word, is_chinese
from wengu.skills.fitting.sorts import sort_of
from wengu.skills.values import find_values

_LIGHT_VERBS = frozenset(map(stem, ["create", "search", "save", "plus", "log"]))
_HARMLESS_IN_A_SUM = frozenset(map(stem, ["create", "search", "save", "if", "all", "after"]))


def _weight(words: Iterable[Word]) -> float:
    """Words such as "log" and "cost" say less about which skill is meant."""
    return sum(0.5 if word.role in ("soft", "loose") else 1 for word in words)


@dataclass(frozen=True)
class Differences:
    known: Frame
    binding: Binding
    is_arithmetic: bool
    """The recipe is a sum or takes only numbers, so "how many" and "show" ask for the same."""
    taught: Collection[str] = ()
    """Meanings in the recipe's other wordings, and in what the user said while teaching it."""
    names: Sequence[str] = ()
    known_names: Sequence[str] = ()
    gives_a_number: bool = False
    written: str = ""
    """The recipe's fixed text: what it says and writes, whatever its values."""

    @property
    def asked(self) -> Frame:
        return self.binding.asked

    @cached_property
    def overlap(self) -> float:
        """The share of the content words that both have. The request's story does not count against it."""
        own = self.known.content.values()
        kept = _weight(filter(self.asked.has, own))
        taught = _weight(word for word in self.new if word.meaning in self.taught) / 2
        extra = _weight(
            word for word in self.new if word not in self.story and word.meaning not in self.taught
        )
        return (kept + taught) / (_weight(own) + taught + extra + self.is_translated or 1)

    @property
    def closeness(self) -> float:
        """A value that is named like the taught one says as much as half of the words."""
        return self.overlap + 0.5 * (bool(self.binding.familiar) - self.binding.has_another_format)

    @property
    def accounted_for(self) -> frozenset[str]:
        """The weighty words and the values of the request that this recipe has a use for."""
        words = {word.meaning for word in self.kept("topic", "action", "qualifier", "unit")}
        words |= {word.meaning for word in self.repeated("loose")}
        values = self.binding.values.values()
        certain = (
            each for each in values if self.binding.is_clear or sort_of(each) != "plain" or find_values(each)
        )
        return frozenset(words.union(certain))

    @property
    def is_translated(self) -> bool:
        return is_chinese(self.asked.sentence) != is_chinese(self.known.sentence)

    @property
    def both_ask_for_a_day(self) -> bool:
        return self.known.asks_for_a_day and self.asked.asks_for_a_day

    @property
    def is_loosely_put(self) -> bool:
        """The wording has no exact verb, as "File the receipt" has none, and the request is a paraphrase."""
        opening = self.known.opening
        is_exact = any(word.role in ("count", "show") for word in self.known.content.values())
        return not (is_exact or (opening and opening.role == "action") or self.keeps_the_outline())

    @property
    def is_narrowed(self) -> bool:
        """A new word right before one of the wording's own, even in the story: "cold storage", 双面打印."""
        kept = self.kept("topic", "show")
        idle = {*verbs(self.asked), *self.who_and_when}
        return any(
            word.role == "topic" and not self.is_explained(word) and word not in idle and noun in kept
            for word, noun in pairwise(self.asked.words)
            if not self.known.has(word)
        )

    @property
    def counts_something_else(self) -> bool:
        """Four cats, where the wording has four dogs."""
        is_gone = any(word in self.known.units for word in self.missing("topic"))
        new = self.extra("topic", "show", "action", "currency")
        return is_gone and any(word in self.asked.units for word in new)

    @property
    def replaces_a_constant(self) -> bool:
        """The recipe would still write "walnuts", and the request may name another thing instead."""
        names_another = any(word.role == "topic" and not self.is_explained(word) for word in self.new)
        return names_another and any(word.text in self.written for word in self.missing("topic"))

    @property
    def has_another_currency(self) -> bool:
        usual = "yuan" if is_chinese(self.asked.sentence) else "dollar"
        return any(word.meaning != usual for word in self.unexplained("currency"))

    @cached_property
    def story(self) -> list[Word]:
        """A negation, a condition or a currency counts wherever it stands."""
        words = [w for w in background(self.asked, self.known) if w.role not in ("negation", "currency")]
        words = [
            w for w in words if w.role != "condition" and (w.role != "qualifier" or not self.is_arithmetic)
        ]
        return [*words, *self.who_and_when]

    @cached_property
    def has_background(self) -> bool:
        return bool(background(self.asked, self.known))

    @cached_property
    def who_and_when(self) -> list[Word]:
        return list(incidental(self.asked, self.names)) if self.is_impersonal else []

    @cached_property
    def _first_customer(self) -> list[Word]:
        """Whom the taught sum happened to be for."""
        words = incidental(self.known, self.known_names) if self.is_impersonal else ()
        return [word for word in words if word.role == "topic"]

    @property
    def is_impersonal(self) -> bool:
        """A sum or a day is the same for anyone."""
        return self.is_arithmetic or (self.both_ask_for_a_day and not self.binding.has_path)

    @cached_property
    def _first_story(self) -> list[Word]:
        """Why a file was handed over the first time: "The tenant has left, so retire a.txt"."""
        return background(self.known, self.known) if self.binding.has_path else []

    def extra(self, *roles: Role) -> list[Word]:
        return [word for word in self.new if word.role in roles and word not in self.story]

    def unexplained(self, *roles: Role) -> list[Word]:
        return [word for word in self.extra(*roles) if word.meaning not in self.taught]

    def is_explained(self, word: Word) -> bool:
        """By the wording or the lesson. Chinese shortens and recombines its words: 窗户, 窗宽."""
        if self.known.has(word) or word.meaning in self.taught:
            return True
        return word.role == "topic" and is_chinese(word.text) and bool(set(word.text) & self._characters)

    @cached_property
    def labels(self) -> set[Word]:
        """The words that only say what a value counts."""
        return {word for word in self.known.units if word.meaning in {w.meaning for w in self.asked.units}}

    @cached_property
    def foreign(self) -> list[Word]:
        """The new words that could name another subject or another task."""
        inner_verbs = set(verbs(self.asked))
        new = (word for word in self.extra("topic", "action", "unit") if word not in self.asked.units)
        nouns = (word for word in new if word not in inner_verbs and word.meaning not in self._in_file_names)
        return [word for word in nouns if not self.is_explained(word)]

    @cached_property
    def _in_file_names(self) -> set[str]:
        """A familiar name says what the file is: "the lease in lease-7.txt"."""
        names = self.binding.values.values() if self.binding.familiar and self.binding.has_path else ()
        return {stem(part) for name in names for part in re.findall("[a-z]{3,}", name.casefold())}

    @cached_property
    def _characters(self) -> set[str]:
        """Of the wording's words that are gone."""
        return {char for word in self.missing("topic") for char in word.text}

    def missing(self, *roles: Role) -> list[Word]:
        optional = {*circumstances(self.known), *self._first_customer, *self._first_story}
        words = (word for word in self.known.content.values() if word.role in roles and word not in optional)
        return [w for w in words if not self.asked.has(w) and w.meaning not in self.binding.implied]

    def kept(self, *roles: Role) -> list[Word]:
        return [word for word in self.known.content.values() if word.role in roles and self.asked.has(word)]

    def repeated(self, *roles: Role) -> list[Word]:
        """Kept as they are, and not as a synonym."""
        return [word for word in self.kept(*roles) if word.text in self.asked.outline]

    def changed_soft_words(self) -> list[Word]:
        """But for those that only put the task in other words: "if we are 7", "generate" for "write"."""
        if self.is_arithmetic:
            new = self.extra("soft") if self.keeps_the_outline() else self.unexplained("soft")
            changed = [*new, *self.missing("soft")]
            return [word for word in changed if word.meaning not in _HARMLESS_IN_A_SUM]
        has_a_light_verb = bool(_LIGHT_VERBS & self.known.content.keys())
        harmless = (
            _LIGHT_VERBS
            if has_a_light_verb or self.is_loosely_put
            else _LIGHT_VERBS - {"save", "plus", "log"}
        )
        changed = [*self.unexplained("soft"), *self.missing("soft")]
        return [word for word in changed if word.meaning not in harmless]

    def keeps_the_outline(self, but_for: Collection[Word] = ()) -> bool:
        """One changed word in the same sentence is meant. A paraphrase moves the other words too."""
        changed = {word.text for word in but_for}
        asked = iter(self.asked.outline)
        return all(text in asked for text in self.known.outline if text not in changed)

    @cached_property
    def new(self) -> list[Word]:
        return [word for word in self.asked.content.values() if not self.known.has(word)]
