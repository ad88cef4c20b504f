"""From words such as "21 days later" or 下个月25号 to the parts of a slot that move a date so."""

import re
from functools import lru_cache

from wengu.core.numbers import NUMBER, plain_number
from wengu.core.patterns import Pattern

_PERIOD = Pattern(
    rf"(?P<back>提前|前|\b(?:minus|subtract|back) )?(?P<net>\bnet[ -]?)?"
    rf"(?P<count>{NUMBER}|\ba(?= week| month))"
    r"(?(net)|[ -]?(?:(?:calendar )?days?\b|天"
    r"|(?P<workdays>(?:working|business|week|work) ?days?\b|个?工作日)"
    r"|(?P<weeks>weeks?\b|周|个?星期)|(?P<months>months?\b|个月)|(?P<years>years?\b|(?<!\d{4})年)))"
    r"(?P<before> (?:before|earlier|ahead|prior)|之?前)?",
    re.IGNORECASE | re.ASCII,
)
_NEXT_MONTH = Pattern(r"(?i)\b(?:next|following) month|\bmonth after\b|下个?月|次月")
_DAY_OF_MONTH = Pattern(
    r"(?i)\bthe (\d\d?)(?:st|nd|rd|th) of (?:the |that )?(?:\w+ )?month|(?:下个?月|次月|当月)的?(\d\d?)[号日]"
    r"|\b(?:end|last day) of (?:the |that )?(?:\w+ )?month|month[- ]end|月[底末]"
)
_OFF_A_WEEKEND = Pattern(
    r"(?i)(?:\b(?:weekend|sunday)|周末|周日|双休)[^.。]{0,60}?"
    r"(?:(\bfriday|周五|提前)|\bmonday|\bnext (?:working|business|week) ?day|周一|顺延)"
)
_SKIPS_WEEKENDS = Pattern(
    r"(?i)(?:\bskip\w*|\bexclud\w+|not counting) (?:the )?weekends"
    r"|weekends (?:don't|do not) count|周末不算|不算周末"
)
_MAX_COUNT = 10_000
_MAX_SHIFTS = 3


@lru_cache(maxsize=32)
def shifts_in(text: str) -> tuple[str, ...]:
    """Each way to take them. The likeliest comes last."""
    text = re.sub(r"(?i)\ba fortnight\b", "2 weeks", text)
    periods = [part for found in _PERIOD.finditer(text) if (part := _part(found))][-_MAX_SHIFTS:]
    ending = []
    if day := _DAY_OF_MONTH.search(text):
        periods += ["plus1months"] * bool(_NEXT_MONTH.search(text))
        ending.append(f"day{int(day[1] or day[2] or 31) or 1}")
    if weekend := _OFF_A_WEEKEND.search(text):
        ending.append("minus0workdays" if weekend[1] else "plus0workdays")
    ways = [periods] * (1 < len(periods) <= 4 - len(ending)) + [[part] for part in periods]
    return tuple(".".join([*way, *ending]) for way in ways or [[]] * bool(day))


def _part(found: re.Match[str]) -> str | None:
    count = "1" if found["count"].lower() == "a" else plain_number(found["count"])
    size = int(count) * (7 if found["weeks"] else 12 if found["years"] else 1) if count.isdigit() else 0
    is_in_workdays = found["workdays"] or (not found["weeks"] and _SKIPS_WEEKENDS.search(found.string))
    unit = "months" if found["months"] or found["years"] else "workdays" if is_in_workdays else ""
    direction = "minus" if found["back"] or found["before"] else "plus"
    return f"{direction}{size}{unit}" if 0 < size < _MAX_COUNT else None
