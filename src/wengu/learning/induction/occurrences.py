"""Where a value stands in a text."""

import re
from collections.abc import Iterable

from wengu.skills.values import Kind, Value, find_numbers, find_values, same_number

Span = tuple[int, int]


def occurrences(kind: Kind, value: str, text: str) -> list[Span]:
    """Whole occurrences only: 5 is not in 500, nor a.txt in data.txt."""
    if kind == "number":
        dates = [found for found in find_values(text) if found.kind == "date"]
        return [
            (number.start, number.end)
            for number in _numbers_with_and_without_sign(value, text)
            if same_number(number.text, value) and not any(d.start <= number.start < d.end for d in dates)
        ]
    if value not in text:  # it may be a whole result, whose pattern takes seconds to compile
        return []
    if kind == "date":  # a month is not the start of one of its days
        pattern = rf"(?<!\d){re.escape(value)}(?!\d|[-/]\d\d?(?!\d))"
    elif value.isdigit():  # a piece of a name
        pattern = rf"(?<!\d){value}(?!\d)"
    else:
        pattern = rf"(?<![A-Za-z\d]){re.escape(value)}(?![A-Za-z\d])"
    return [found.span() for found in re.finditer(pattern, text)] if value else []


def overlaps(span: Span, others: Iterable[Span]) -> bool:
    return any(span[0] < end and start < span[1] for start, end in others)


def _numbers_with_and_without_sign(value: str, text: str) -> list[Value]:
    # The 5 of `head -5` and of `9 -5` is the request's 5.
    text = text if value.startswith("-") else text.replace("-", " ")
    if len(value) > 1:  # and so is the 569 of CHG569, though hardly the 3 of python3
        text = re.sub(r"[A-Za-z_](?=\d)|(?<=[A-Za-z])\.(?=\d)", " ", text)
    return find_numbers(text)
