"""Dates: "last week" in a request, and its days in a call, however they are written there."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date
from functools import lru_cache

from wengu.core.errors import UsageError
from wengu.core.patterns import Pattern
from wengu.learning.induction.occurrences import occurrences, overlaps
from wengu.learning.induction.tracing import Source
from wengu.skills.dates import DATE_PHRASE, resolve_date, span_of
from wengu.skills.recipe import TODAY
from wengu.skills.template import Slot
from wengu.skills.values import Value, find_values

_DAY_FORMATS = (
    *("%Y%m%d", "%Y/%m/%d", "%Y.%m.%d", "%Y_%m_%d", "%Y/%-m/%-d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y"),
    *("%d-%m-%Y", "%B %-d, %Y", "%b %-d, %Y", "%-d %B %Y", "%-d %b %Y", "%B %-d", "%b %-d", "%-d %B"),
    *("%Y年%-m月%-d日", "%Y年%m月%d日", "%-m月%-d日"),
    *("%d-%b-%Y", "%d-%^b-%Y", "%d %b %Y", "%d %^b %Y", "%d%^b%Y", "%d%^b%y", "%-d %b", "%d %^b", "%m-%d-%Y"),
    *("%y%m%d", "%d/%m/%y", "%m/%d/%y", "%d.%m.%y", "%-d/%-m/%Y", "%-m/%-d/%Y", "%Y.%-m.%-d", "%m月%d日"),
    *("%d/%m", "%m/%d", "%m-%d", "%a %-d %b", "%A %-d %B", "%-m月%-d号"),
)
_PERIOD_FORMATS = ("%G-W%V", "%Y-%m", "%Y%m", "%Y_%m", "%Y/%m", "%B %Y", "%Y年%-m月")
# Too weak a sign of today, but not of a date that the request gave.
_SHORT_FORMATS = ("%m%d", "%d%m", "%d.%m", "%m.%d")
_BARE_FORMATS = ("%-m月", "%B", "%A", "%^b", "%b", "%^a", "%a", "%Y", "%y%m", *_SHORT_FORMATS)
_ANY_DAY = Pattern(
    r"(?<!\d)(?:(?:19|20)\d\d(?:[-/_](?:0?[1-9]|1[0-2])(?:[-/_]\d\d?)?|-W\d\d|[01]\d[0-3]\d|年\d\d?月)"
    r"|\d\d?[/.]\d\d?[/.]20\d\d)(?!\d)"
)


def date_phrases(request: str, today: date) -> list[Value]:
    """Those that name one day or span, and are no part of a file's name or an address."""
    names = [(v.start, v.end) for v in find_values(request) if v.kind in ("path", "url", "email")]
    found = []
    for phrase in re.finditer(DATE_PHRASE, request):
        if not (phrase[0].isascii() and overlaps(phrase.span(), names)):
            with suppress(UsageError):
                resolve_date(phrase[0], today)
                found.append(Value("date", phrase[0], *phrase.span()))
    return found


def is_used(phrase: Value, today: date, arguments: Sequence[str]) -> bool:
    forms = _forms("day", resolve_date(phrase.text, today))
    return any(occurrences("date", form.text, text) for form in forms for text in arguments)


def day_sources(
    parameters: Mapping[str, Value], today: date, said: str, shifts: Sequence[str]
) -> list[Source]:
    """Each way to write the parameters' days and today. Of two with one text, the likelier is kept."""
    days = {name: resolve_date(v.text, today) for name, v in parameters.items() if v.kind == "date"}
    forms = [form for name, resolved in days.items() for form in _forms(name, resolved)]
    forms += [form for form in _forms(TODAY, today.isoformat()) if form.text not in said]
    for name, resolved in (days or {TODAY: today.isoformat()}).items():
        slots = (
            Slot(name, shift, form) for shift in shifts for form in (None, *_DAY_FORMATS, *_SHORT_FORMATS)
        )
        forms += [Source(slot, "date", slot.value({name: resolved})) for slot in slots]
    return list({form.text: form for form in reversed(forms)}.values())


def stray_days(text: str, said: str) -> bool:
    """A date that the user never gave was reckoned by the model, and would be wrong another day."""
    return any(day not in said for day in _ANY_DAY.findall(text))


@lru_cache(maxsize=32)
def _forms(name: str, resolved: str) -> tuple[Source, ...]:
    start, end = span_of(resolved)
    parts = (None,) if start == end else ("start", "end")
    slots = [Slot(name), *(Slot(name, part, form) for part in parts for form in (None, *_DAY_FORMATS))]
    periods = _PERIOD_FORMATS if name == TODAY else (*_PERIOD_FORMATS, *_BARE_FORMATS)
    slots += [Slot(name, None, form) for form in periods]
    return tuple(Source(slot, "date", slot.value({name: resolved})) for slot in slots)
