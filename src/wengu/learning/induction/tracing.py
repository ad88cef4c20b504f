"""Tracing each part of a call's arguments, or of a reply, back to where it came from."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from wengu.core.frozen import frozen
from wengu.core.language import Phrase
from wengu.core.patterns import Pattern
from wengu.learning.induction.occurrences import Span, occurrences, overlaps
from wengu.learning.lesson import Lesson, NothingToLearnError
from wengu.skills.labelled import labelled_values
from wengu.skills.template import PARTS, Slot, build
from wengu.skills.values import Kind, Value, find_numbers, find_values
from wengu.skills.words import content_words

_AMBIGUOUS = Phrase(
    "{value} means two things here; teach it again with a different value",
    "{value} 在这里有两种含义；请换一个数值再教一次",
)
_ORDER_FREE = Pattern(r"[\d.\s*×]+|[\d.\s+]+")
_SUM_OF_PRODUCTS = Pattern(r"\(?[\d.\s*×+]+\)?")
_ARITHMETIC = Pattern(r"[\d.\s*×÷/+()^%-]+")
_OF_A_UNIT = Pattern(r"[0127]|12|60|10+")
_USUAL_CONSTANT = Pattern(r"\d|12|24|30|60|10+")


@frozen
class Source:
    """Something that will differ on the next run, and the slot that stands for it."""

    slot: Slot
    kind: Kind
    text: str


def parameter_sources(parameters: Mapping[str, Value]) -> Iterator[Source]:
    for name, value in parameters.items():
        if value.kind == "date":
            continue  # `day_sources` has these, in each of their forms
        yield Source(Slot(name), value.kind, value.text)
        for part in ("name", "stem") if value.kind == "path" else ():
            if (text := PARTS[part](value.text)) != value.text:
                yield Source(Slot(name, part), "word", text)


def result_sources(step: str, result: str, arguments: Sequence[str]) -> Iterator[Source]:
    """The whole result, its number if it has just one, and the value of each labelled line."""
    values = find_values(result)
    numbers = [value for value in values if value.kind == "number"]
    if len(numbers) == 1 and numbers[0].text == result:
        yield Source(Slot(step), "number", result)
        return
    if result not in arguments:
        yield Source(Slot(step), "text", result)
    labelled = list(_labelled_sources(step, result))
    yield from labelled
    if len(numbers) == 1 and all(source.text != numbers[0].text for source in labelled):
        yield Source(Slot(step, "number"), "number", numbers[0].text)


def _labelled_sources(step: str, result: str) -> Iterator[Source]:
    for label, text in labelled_values(result).items():
        values = find_values(text)
        if len(values) == 1 and values[0].kind == "number" and text[values[0].start].isdigit():
            yield Source(Slot(step, "number", label=label), "number", values[0].text)
            if values[0].text == text:
                continue
        for part in (None, "lower", "upper") if len(text) > 1 else ():
            if not part or PARTS[part](text) != text:
                yield Source(Slot(step, part, label=label), "word", PARTS[part](text) if part else text)


def to_template(text: str, sources: Sequence[Source]) -> str:
    """Put a slot wherever a source stands. The longest claims its place first; of equals, the earliest."""
    found: dict[Span, Slot] = {}
    for source in sorted(sources, key=lambda source: -len(source.text)):
        for span in occurrences(source.kind, source.text, text):
            if not overlaps(span, found) and not _is_namesake(source, text, span):
                found[span] = source.slot
    return build(text, found)


def to_argument_template(text: str, sources: Sequence[Source], lesson: Lesson) -> str:
    """As `to_template`, but a value with two possible origins is settled or refused, never guessed."""
    for value, count in Counter(source.text for source in sources if _is_whole(source)).items():
        rivals = [source for source in sources if source.text == value and _is_whole(source)]
        spans = occurrences(rivals[0].kind, value, text)
        also_constant = len(spans) > count and _is_stated(rivals[0], lesson.corrections)
        if spans and (count > 1 or also_constant):
            if _ORDER_FREE.fullmatch(text) and len(spans) == count + also_constant:
                return _in_order(text, sources)
            is_asked_once = len(occurrences("number", value, lesson.request)) == 1
            is_a_pair = is_asked_once and len(spans) == count + also_constant == 2
            if not (span := is_a_pair and _quantity(text, spans, lesson.request)):
                raise NothingToLearnError(_AMBIGUOUS, value=value)
            return _in_order(text, sources, first=span)
        if len(spans) > 1 and _may_be_constant(value, text) and not _is_all_asked(value, lesson):
            raise NothingToLearnError(_AMBIGUOUS, value=value)
    return to_template(text, sources)


def _is_whole(source: Source) -> bool:
    is_labelled_number = source.kind == "number" and source.slot.label is not None
    return source.kind != "date" and (is_labelled_number or not (source.slot.part or source.slot.label))


def _may_be_constant(value: str, text: str) -> bool:
    """The second 100 of `100 * 20 / 100` is no price, though the second 80 of `80 + 80 * 0.2` is one."""
    if not (_ARITHMETIC.fullmatch(text) and _USUAL_CONSTANT.fullmatch(value)):
        return False
    return not re.search(rf"(?<![\d.]){value}\s*[*×]\s*{value}(?![\d.])", text)  # a square


def _is_all_asked(value: str, lesson: Lesson) -> bool:
    """When code read the work from words, a number that no correction has is the request's, or a unit's."""
    is_said = any(occurrences("number", value, text) for text in lesson.corrections)
    return lesson.plan is not None and not is_said and not _OF_A_UNIT.fullmatch(value)


def _quantity(text: str, spans: Sequence[Span], request: str) -> Span | None:
    """Of a quantity and an equal constant in a sum of products, the quantity, which a rate multiplies."""
    if not _SUM_OF_PRODUCTS.fullmatch(text):
        return None
    terms = [
        next(t[0] for t in re.finditer("[^+]+", text) if t.start() <= start < t.end()) for start, _ in spans
    ]
    if "+" not in text[spans[0][1] : spans[1][0]]:
        return spans[0]
    value = text[slice(*spans[0])]
    asked = {number.text for number in find_numbers(request)} - {value}
    multiplied = [
        span
        for span, term in zip(spans, terms, strict=True)
        if re.search("[*×]", term) and not any(occurrences("number", other, term) for other in asked)
    ]
    if not multiplied and re.search(rf"(?<![\d.$£€¥]){value} ?(?!元|块|dollar|pound|euro)[^\W\d]", request):
        multiplied = [span for span, term in zip(spans, terms, strict=True) if re.search("[*×]", term)]
    return multiplied[0] if len(multiplied) == 1 else None


def _in_order(text: str, sources: Sequence[Source], first: Span | None = None) -> str:
    """In a plain sum or product it does not matter which of two equal values is which."""
    found: dict[Span, Slot] = {}
    for source in sources:
        free = [span for span in occurrences(source.kind, source.text, text) if span not in found]
        found |= dict.fromkeys([first] if first and first in free else free[:1], source.slot)
    return build(text, found)


def _is_stated(source: Source, corrections: Sequence[str]) -> bool:
    """Whether a correction gives the number as a fact ("the rate is 20"), outside any formula."""
    return source.kind == "number" and any(
        content_words(re.split(r"[*×+/:：-]", text[:start])[-1]) and not re.match(r"\s*[*×+/-]", text[end:])
        for text in corrections
        for start, end in occurrences("number", source.text, text)
    )


def _is_namesake(source: Source, text: str, span: Span) -> bool:
    """A file's stem counts inside another file's name or as a field of a line, but not in `sort sort.txt`."""
    before, after = text[: span[0]], text[span[1] :]
    is_field = re.search(r"\w[|,;\t]$", before) or re.match(r"[|,;\t]\w", after)
    return "stem" in source.slot.parts and not (is_field or re.match(r"[\w-]*\.[^\W\d]", after))
