"""The values at hand, and which of them each part of a layout stands for."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date

from wengu.learning.dead_ends import words_of
from wengu.learning.induction.days import day_sources
from wengu.learning.induction.forms import forms_of, pieces_of
from wengu.learning.induction.occurrences import Span, overlaps
from wengu.learning.induction.parameters import name_for, unused_name
from wengu.learning.induction.shifts import shifts_in
from wengu.learning.induction.tracing import Source
from wengu.learning.instructions.writing.phrases import called, plain_phrases, shared_phrases
from wengu.learning.instructions.writing.runs import is_talk
from wengu.learning.instructions.writing.shortenings import as_a_word, shortenings
from wengu.learning.instructions.writing.vocabulary import Role, in_form, is_part_of_a_name, role_of
from wengu.skills.dates import resolve_date
from wengu.skills.recipe import TODAY, Parameter
from wengu.skills.template import Slot, build
from wengu.skills.values import QUOTED, Value

_KINDS: dict[Role | None, tuple[str, ...]] = {
    "date": ("date",),
    "file": ("path",),
    "email": ("email",),
    "url": ("url",),
    "serial": ("number", "word"),
    "amount": ("number",),
    "name": ("word",),
    "text": ("text", "word"),
}
_MONEY = re.compile(r"(?i)[$€£¥￥]|eur|usd|gbp|dollar|pound|元|块|\bfor $")
_SERIAL = re.compile(r"(?i)(?:#|\bno\.? ?|number |invoice |order |ticket |号是?)\s*$")


@dataclass(slots=True)
class Fields:
    request: str
    today: date
    said: str = ""
    """The corrections."""
    values: dict[str, Value] = field(default_factory=dict)
    aliases: dict[str, dict[str, str]] = field(default_factory=dict)
    result: Slot | None = None
    """What other steps have found."""
    used: set[str] = field(default_factory=set)

    def add(self, value: Value) -> str:
        """It takes the place of any value that it covers."""
        span = [(value.start, value.end)]
        self.values = {n: v for n, v in self.values.items() if not overlaps((v.start, v.end), span)}
        name = unused_name(name_for(value, self.request), self.values)
        self.values = dict(sorted([*self.values.items(), (name, value)], key=lambda item: item[1].start))
        return name

    def drop_unused(self, used: Collection[str]) -> None:
        """The "PO" of "a PO reference" is no value, nor is a word that was only taken for a short name."""
        for name, value in list(self.values.items()):
            is_acronym = value.text.isalpha() and value.text.isupper()
            is_plain = value.kind == "text" and value.text.isalpha() and value.text.islower()
            if name not in used and (is_acronym or is_plain or name in self.aliases):
                del self.values[name]

    @property
    def wording(self) -> str:
        return build(self.request, {(v.start, v.end): Slot(name) for name, v in self.values.items()})

    @property
    def parameters(self) -> dict[str, Parameter]:
        return {
            name: Parameter(type=value.kind, example=value.text, aliases=self.aliases.get(name, {}))
            for name, value in self.values.items()
        }

    @property
    def resolved(self) -> dict[str, str]:
        return {
            name: resolve_date(value.text, self.today) if value.kind == "date" else self.meaning(name)
            for name, value in self.values.items()
        }

    def meaning(self, name: str) -> str:
        text = self.values[name].text
        return self.aliases.get(name, {}).get(text, text)

    def kind(self, name: str) -> str:
        return self.values[name].kind if name in self.values else "date" if name == TODAY else "number"

    def explained(self, text: str) -> int:
        shared = list(shared_phrases(self.request, list(self.values.values()), text))
        found = self.find(text)
        is_code = not is_talk(text) and re.search(r"[A-Z\d_/|;#]", text[1:]) is not None
        if len(found) + len(shared) == 1 and text.casefold() in self.request.casefold():
            return 0
        return len(set(found.values())) + (len(shared) if found or is_code else 0)

    def adopt(self, example: str, unless_in: str = "") -> None:
        """Take as values the request's plain words that the example shows."""
        for value in list(shared_phrases(self.request, list(self.values.values()), example)):
            if not (value.text in unless_in or self.is_of_the_pattern(value.text, example)):
                self.add(value)

    def is_of_the_pattern(self, text: str, example: str) -> bool:
        """A sentence with no value of the request has it too: after the same word, quoted or as a unit."""
        found = re.search(rf"(?:[A-Za-z]+ |[^\W\d]){re.escape(text)}", example)
        sentences = re.split(r"\. |[。\n]", self.said.replace(example, "\n"))
        general = " ".join(s for s in sentences if not any(v.text in s for v in self.values.values()))
        is_quoted = any(text in each[0] and text != each[0][1:-1] for each in re.finditer(QUOTED, general))
        is_a_unit = re.search(rf"\d ?{re.escape(text)}", self.request) is not None and text in general
        return example in self.said and (
            is_quoted or is_a_unit or (found is not None and found[0] in general)
        )

    def find(self, text: str) -> dict[Span, Slot]:
        """Where each value stands, in whatever form. The longest claims its place first."""
        found: dict[Span, Slot] = {}
        numbers = "|".join(re.escape(value.text) for value in self.values.values() if value.kind == "number")
        decimals = rf"\.(?!0*(?:{numbers})(?!\d))\d" if numbers else r"\.\d"  # "4.11" may be row 4, seat 11
        present = (source for source in self._sources() if source.text in text)
        for source in sorted(present, key=lambda source: -len(source.text)):
            figure = rf"(?<!\d)(?<!\d,(?=\d{{3}}\b)){re.escape(source.text)}(?!\d|{decimals})"
            pattern = (
                figure if source.text[:1].isdigit() and source.text[-1].isdigit() else as_a_word(source.text)
            )
            spans = [m.span() for m in re.finditer(pattern, text) if not overlaps(m.span(), found)]
            has_twin = sum(value.text == source.text for value in self.values.values()) > 1
            found |= dict.fromkeys(spans[:1] if has_twin else spans, source.slot)
        return found

    def named(self, words: str) -> Slot | None:
        """The value that the words describe. Of several, one that has no place yet comes first."""
        role = role_of(words)
        kinds = _KINDS.get(role, ("number", "word", "text") if role is None else ())
        names = [name for name in self.values if self.kind(name) in kinds or self._is_alias(name, role)]
        if role in ("amount", "serial", None) and self.result:
            names = [name for name in names if self._is_called(name, words)] or [self.result.name]
        if role == "date" and (not names or re.search(r"(?i)today|今天|当天", words)):
            names = [TODAY]
        taken = list(self.values.values())
        if role != "date" and (value := called(self.request, taken, words)):
            names = [
                next((name for name, known in self.values.items() if known == value), "") or self.add(value)
            ]
        elif role in ("text", "name", None) and set(names) <= self.used and not is_part_of_a_name(words):
            names = [self.add(plain) for plain in plain_phrases(self.request, taken)[:1]] or names
        if not names:
            return None
        name = max(names, key=lambda name: self._fitness(name, words, kinds))
        self.used.add(name)
        slot = self.result if self.result and self.result.name == name else Slot(name)
        return in_form(slot, self.kind(name), words)

    def _is_alias(self, name: str, role: Role | None) -> bool:
        return name in self.aliases and role in ("name", "email", "serial", "label")

    def _is_called(self, name: str, words: str) -> bool:
        value = self.values[name]
        near = re.findall(r"[A-Za-z]+|[^\W\d]{1,2}", self.request[: value.start])[-1:]
        near += re.findall(r"^\s?([A-Za-z]+|[^\W\d]{1,2})", self.request[value.end :])
        return bool(words_of(words) & words_of(" ".join(near)))

    def _fitness(self, name: str, words: str, kinds: Sequence[str]) -> tuple[bool, bool, bool, bool]:
        if name not in self.values:
            return True, True, True, True
        value, role = self.values[name], role_of(words)
        before, after = self.request[: value.start], self.request[value.end :]
        is_serial = bool(_SERIAL.search(before)) or after.startswith("号") or not value.text[0].isdigit()
        is_money = bool(_MONEY.search(before[-4:]) or _MONEY.search(after[:8])) or "." in value.text
        suits = any(map(str.isdigit, value.text)) and is_serial if role == "serial" else not is_serial
        suits = (suits and (is_money or role != "amount")) if role in ("serial", "amount") else True
        suits &= role != "name" or not (any(map(str.isdigit, value.text)) or value.text.isupper())
        is_free = name not in self.used or (is_part_of_a_name(words) and " " in value.text)
        suits |= name in self.aliases
        return is_free, self._is_called(name, words), suits, value.kind in kinds[:1]

    def _sources(self) -> Iterator[Source]:
        for name, value in self.values.items():
            if value.kind != "date":
                yield from forms_of(Slot(name), value.kind, self.meaning(name))
                yield from shortenings(name, value.kind, self.meaning(name), self.said)
            if value.kind == "text" and value.text.endswith((".", "。")):
                yield Source(Slot(name), "text", value.text[:-1])
        for name, value in self.values.items():
            yield from pieces_of(name, value.kind, self.meaning(name), self.request)
        yield from day_sources(self.values, self.today, "", shifts_in(self.said))
        yield Source(Slot(TODAY, None, "%Y"), "date", str(self.today.year))
