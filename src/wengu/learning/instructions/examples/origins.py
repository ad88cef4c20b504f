"""Turning the texts of one outcome into templates, and gathering the steps that those need."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice, product
from typing import Any

from wengu.learning.induction.forms import forms_of, written_as
from wengu.learning.induction.occurrences import Span, overlaps
from wengu.learning.induction.tracing import Source
from wengu.learning.instructions.arithmetic.clocks import LENGTH, TIME, form_of, minutes_shown, stand_in
from wengu.learning.instructions.arithmetic.deadlines import day_stand_in
from wengu.learning.instructions.arithmetic.operations import rounded_as_told
from wengu.learning.instructions.arithmetic.terms import value_of
from wengu.learning.instructions.brief import Brief
from wengu.learning.instructions.examples.facts import OUTER_LINE, Fact
from wengu.learning.instructions.examples.reckoning import expression_for, times_at_hand
from wengu.learning.instructions.placing.files import files_named
from wengu.learning.instructions.plan import UnclearError, literal
from wengu.learning.instructions.sources import sources_of
from wengu.learning.instructions.writing.aliasing import aliases_of_values
from wengu.learning.instructions.writing.fields import Fields
from wengu.learning.instructions.writing.mentions import mentions
from wengu.learning.instructions.writing.runs import is_talk
from wengu.skills.recipe import MAX_PARAMETERS, Recipe, Step, strings_in
from wengu.skills.template import Slot, build, slots
from wengu.skills.values import Value

_FIGURE = re.compile(r"(?:(?<![\d.A-Za-z])|(?<=[\d ]x))\d+(?:,\d{3}(?![\d,]))*(?:\.\d+)?(?!\d|\.\d)")
_WORD = re.compile(r"[A-Za-z]+|[^\W\d_]{1,2}")
_OF_THE_METHOD = re.compile(r", 0\)|\(1 [-+] (?=[\d.]+%|\()|% 1440(?: / 60)?")  # and no value that equals it
RESULT = "result"
_COST_OF_A_WORD = 0.3
_MAX_FIGURES = 8
_PIECE = re.compile(r"[^;|,/\t=：:，\s]{2,}(?: [a-z]+)*")


@dataclass(slots=True)
class Origins:
    brief: Brief
    facts: list[Fact]
    pasted: Value | None = None
    """The text in the request that a model works on."""
    fields: Fields = field(init=False)
    expressions: list[str] = field(default_factory=list)
    _reckonings: dict[str, str | None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        brief = self.brief
        self.fields = Fields(brief.request, brief.today, " ".join(brief.corrections))
        for value in mentions(brief.request, brief.today, brief.had_file):
            self.fields.add(value)
        for value, table in aliases_of_values(brief.request, brief.corrections):
            if len(table) > 1 or not files_named(table[value.text]):  # "the list is a.txt" gives a place
                self.fields.aliases[self.fields.add(value)] = table
        for time in TIME.finditer(brief.request):
            self.fields.add(Value("word", time[0], *time.span()))
        if self.pasted:
            self.fields.add(self.pasted)
        for key in {key for fact in self.facts for key in fact.keys if key and key in brief.request}:
            start = brief.request.index(key)
            self.fields.add(Value("word", key, start, start + len(key)))

    @property
    def labelled(self) -> dict[str, str]:
        return {fact.label: fact.text for fact in self.facts if fact.slot.label or fact.key}

    def explained(self, text: str) -> float:
        """Above zero for a text that is mostly values. A figure of unknown origin may be a result."""
        found, figures = self._find(text), self.figures(text)
        rest = "".join(c if not overlaps((n, n + 1), found) else " " for n, c in enumerate(text))
        words = _WORD.findall(rest)
        prose = [word for word in words if not word.isupper() and word not in self.brief.request]
        is_result = len(figures) == 1 and bool(words or found) and self._reckoned(figures[0]) is not None
        values = len(set(found.values())) + is_result
        is_bare = (0, len(text)) in found
        if not values or is_bare or len(prose) > 2 + len(found) or re.search(r"\d ?[*×÷] ?\d", text):
            return 0
        return values - _COST_OF_A_WORD * (len(prose) + len(figures) - is_result)

    def figures(self, text: str) -> list[str]:
        """Those that no value accounts for. A time is one figure, in minutes."""
        found = self._find(text)
        times = {
            each.span(): str(minutes_shown(each)) for each in self._times(text) if each.span() not in found
        }
        numbers = (each for each in _FIGURE.finditer(text) if not overlaps(each.span(), [*found, *times]))
        return [*times.values(), *(each[0].replace(",", "") for each in numbers)]

    def account_for(self, text: str) -> None:
        """Take the request's words that the text shows as values, and find the calculation of its figure."""
        # In work on a file, a word that the rule has too is a name of that work.
        rule = " ".join(self.brief.corrections[:-1]) if sources_of(self.brief) else ""
        self.fields.adopt(text, unless_in=rule)
        for piece in _PIECE.finditer(text) if re.search(r"[;|,/\t]", text) else ():
            start, taken = self.brief.request.find(piece[0]), self.fields.values.values()
            span = (start, start + len(piece[0]))
            is_free = start >= 0 and not overlaps(span, [(value.start, value.end) for value in taken])
            is_free &= not (is_talk(piece[0]) or self.fields.is_of_the_pattern(piece[0], text))
            if (
                is_free
                and piece.start() > 0
                and piece[0] not in rule
                and not overlaps(piece.span(), self._find(text))
            ):
                self.fields.add(Value("word", piece[0], *span))
        if not self.expressions:
            self.expressions += islice(filter(None, map(self._reckoned, self.figures(text))), 1)

    def template(self, text: str) -> str:
        return build(text, self._find(text))

    def recipe(self, deeds: list[Step], reply: str) -> Recipe:
        """The deeds, after the steps that find what they use."""
        formulas = [build(each, self._find(each, is_formula=True)) for each in self.expressions]
        if len(formulas) == 1 and self._is_round_already(self.expressions[0]):
            formulas = [rounded_as_told(formulas[0], self.brief.corrections, ("round",))]
        steps = [
            Step(id=_result(n), tool="calculate", arguments={"expression": each})
            for n, each in enumerate(formulas)
        ] + deeds
        used = _names_in([reply, *(step.arguments for step in steps)])
        needed = [step for fact in self.facts if fact.step.id in used for step in (fact.reading, fact.step)]
        lookups = {step.id: step for step in needed if step}
        steps[:0] = map(self._lookup, lookups.values())
        if len(self.fields.values) > MAX_PARAMETERS:
            raise UnclearError
        used = _names_in([reply, *(part for step in steps for part in (step.arguments, step.prompt))])
        for name in self.fields.aliases.keys() & self.fields.values.keys() - used:
            del self.fields.values[name]  # it was only taken for a short name
        parameters = {
            name: each if name in used else each.model_copy(update={"default": each.example})
            for name, each in self.fields.parameters.items()
        }
        return Recipe(wordings=[self.fields.wording], parameters=parameters, steps=steps, reply=reply)

    def _is_round_already(self, expression: str) -> bool:
        """Then the outcome cannot show that it was rounded, though the rule may say so."""
        rounded = rounded_as_told(expression, self.brief.corrections, ("round",))
        return value_of(rounded) == value_of(expression) and not times_at_hand(self.brief, self.facts)

    def _lookup(self, step: Step) -> Step:
        names = {value.text: str(Slot(name)) for name, value in self.fields.values.items()}

        def with_slots(value: Any) -> Any:
            if isinstance(value, dict):
                if "replace" in value:
                    return {"replace": literal(value["replace"]), "with": self.template(value["with"])}
                return {key: with_slots(item) for key, item in value.items()}
            return [*map(with_slots, value)] if isinstance(value, list) else names.get(value, value)

        return step.model_copy(update={"arguments": with_slots(step.arguments)})

    def _reckoned(self, figure: str) -> str | None:
        if figure not in self._reckonings and len(self._reckonings) < _MAX_FIGURES:
            self._reckonings[figure] = expression_for(figure, self.brief, self.facts)
        return self._reckonings.get(figure)

    def _find(self, text: str, *, is_formula: bool = False) -> dict[Span, Slot]:
        """The longest claims its place first. Of equals, the request's value comes before the file's."""
        claims = [(span, self._from_the_file_name(slot)) for span, slot in self.fields.find(text).items()]
        claims = [(span, slot) for span, slot in claims if not (is_formula and "stem" in slot.parts)]
        for source in self._sources(is_formula=is_formula):
            edge = r"\d" if source.kind == "number" else "A-Za-z"
            pattern = (
                rf"(?<![{edge}])(?<!\d\.){re.escape(source.text)}(?![{edge}{'%' * is_formula}]|(?<=\d)\.\d)"
            )
            claims += [(each.span(), source.slot) for each in re.finditer(pattern, text)]
        claims += () if is_formula else self._results_as_times(text)
        fixtures = [each.span() for each in _OF_THE_METHOD.finditer(text) if is_formula]
        claims = [(span, slot) for span, slot in claims if not overlaps(span, fixtures)]
        found: dict[Span, Slot] = {}
        for span, slot in sorted(claims, key=lambda claim: claim[0][0] - claim[0][1]):
            if not overlaps(span, found):
                found[span] = slot
        return found

    def _times(self, text: str) -> list[re.Match[str]]:
        """A time of day can have been worked out only from another."""
        patterns = (LENGTH, TIME) if times_at_hand(self.brief, self.facts) else (LENGTH,)
        return [found for pattern in patterns for found in pattern.finditer(text)]

    def _results_as_times(self, text: str) -> Iterator[tuple[Span, Slot]]:
        for found, (n, expression) in product(self._times(text), enumerate(self.expressions)):
            if value_of(expression) == minutes_shown(found):
                yield found.span(), Slot(_result(n), format=form_of(found, " ".join(self.brief.messages)))

    def _from_the_file_name(self, slot: Slot) -> Slot:
        """In "Ann's mark from Ann.txt" the file is enough, so the next request need not repeat the name."""
        value = self.fields.values.get(slot.name)
        for name, other in self.fields.values.items():
            if value and other.kind == "path" and Slot("v", "stem").value({"v": other.text}) == value.text:
                return replace(slot, name=name, part=".".join(["stem", *slot.parts]))
        return slot

    def _sources(self, *, is_formula: bool) -> Iterator[Source]:
        for n, expression in enumerate(() if is_formula else self.expressions):
            if places := re.fullmatch(r"round\(.+, ([12])\)", expression):  # so that 20 is written 20.0
                yield from written_as(
                    [(None, f".{places[1]}f")], _result(n), "number", f"{value_of(expression)}"
                )
            yield from forms_of(Slot(_result(n)), "number", f"{value_of(expression):f}")
        for name, value in self.fields.values.items() if is_formula else ():
            if value.kind == "date":
                yield Source(Slot(name, "serial"), "number", day_stand_in(value.text, self.brief.today))
        asked = [(Slot(name), value.text) for name, value in self.fields.values.items()]
        for slot, text in [*asked, *((fact.slot, fact.text) for fact in self.facts)] if is_formula else ():
            if TIME.fullmatch(text):
                yield Source(replace(slot, part="minutes"), "number", stand_in(text))
        for fact in self.facts:
            for form in forms_of(fact.slot, "number" if fact.is_number else "word", fact.text):
                is_a_part = fact.label == OUTER_LINE and {"first", "last", "initials"} & {*form.slot.parts}
                if fact.is_number or not (form.slot.format or is_formula or is_a_part):
                    yield replace(form, slot=replace(form.slot, label=fact.slot.label))


def _result(number: int) -> str:
    return f"{RESULT}{number + 1}" if number else RESULT


def _names_in(templates: list[Any]) -> set[str]:
    return {slot.name for template in strings_in(templates) for slot in slots(template)}
