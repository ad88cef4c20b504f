"""What a template can do with a time of day, a number of minutes and a day."""

import re
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal

from wengu.core.patterns import Pattern

MOVE = Pattern(r"(plus|minus)(\d{1,4})(workdays|months)?|day([1-9]\d?)")
CLOCK_FORMAT = Pattern(r"%-?[HIM]")

_TIME = Pattern(r"(?i)\D*(\d\d?)(?:[:.点](\d\d|半)?分?|(?= ?[ap]m)) ?(?:[ap]m)?")
_SATURDAY = 5


def minutes_of(text: str) -> int:
    """Since midnight: 870 for "2:30pm" or "下午2点半"."""
    if (found := _TIME.fullmatch(text)) is None:
        raise ValueError(f"{text[:80]!r} is not a time of day")
    hour = int(found[1])
    if re.search(r"(?i)pm|下午|晚|中午(?!1[01])", text):
        hour = hour % 12 + 12
    elif text.lower().endswith("am"):
        hour %= 12
    return hour * 60 + int((found[2] or "0").replace("半", "30"))


def as_a_time(minutes: str, form: str) -> str:
    """`%H` is the whole hours, which may pass 24 in a length of time."""
    if not re.fullmatch(r"\d{1,9}(?:\.\d+)?", minutes):
        raise ValueError(f"{minutes[:80]!r} is not a number of minutes")
    hours, rest = divmod(int(Decimal(minutes).to_integral_value(ROUND_HALF_UP)), 60)
    half = "am" if hours % 24 < 12 else "pm"
    fields = {"H": hours, "I": (hours - 1) % 12 + 1, "M": rest, "P": half, "p": half.upper()}
    return re.sub(r"%(-?)([HIMPp])", lambda found: str(fields[found[2]]).zfill(0 if found[1] else 2), form)


def moved(day: date, part: str) -> date:
    """By a part that `MOVE` matches. A month that is too short gives its last day."""
    direction, count, unit, day_of_month = MOVE.findall(part)[0]
    if day_of_month:
        return _in_month(day, 0, int(day_of_month))
    sign = 1 if direction == "plus" else -1
    if unit == "months":
        return _in_month(day, sign * int(count), day.day)
    if not unit:
        return day + timedelta(sign * int(count))
    for step in [1] * int(count) or [0]:  # no steps at all only leaves a weekend
        day += timedelta(sign * step)
        while day.weekday() >= _SATURDAY:
            day += timedelta(sign)
    return day


def _in_month(day: date, months_on: int, day_of_month: int) -> date:
    year, month = divmod(day.year * 12 + day.month + months_on, 12)
    last = date(year, month + 1, 1) - timedelta(1)
    return last.replace(day=min(day_of_month, last.day))
