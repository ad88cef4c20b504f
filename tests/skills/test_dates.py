import re
from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wengu.core.errors import UsageError
from wengu.skills.dates import DATE_PHRASE, resolve_date, span_of
from wengu.skills.template import UnfitValueError, fill

WEDNESDAY = date(2026, 1, 14)


@pytest.mark.parametrize(
    ("phrase", "resolved"),
    [
        ("Today", "2026-01-14"),
        ("the day before yesterday", "2026-01-12"),
        ("3 days ago", "2026-01-11"),
        ("last week", "2026-01-05/2026-01-11"),
        ("next Friday", "2026-01-23"),
        ("3 March", "2026-03-03"),
        ("March 3rd, 2027", "2027-03-03"),
        ("May 2025", "2025-05"),
        ("25/12/2026", "2026-12-25"),
        ("2026/3/5", "2026-03-05"),
        ("下周五", "2026-01-23"),
        ("上个月", "2025-12"),
        ("上个月5号", "2025-12-05"),
        ("3月5日", "2026-03-05"),
        ("去年十二月三十一号", "2025-12-31"),
        ("大后天", "2026-01-17"),
        ("去年", "2025"),
    ],
)
def test_a_date_is_found_whole_and_resolved(phrase, resolved):
    assert re.search(DATE_PHRASE, f"for {phrase} please")[0] == phrase
    assert resolve_date(phrase, WEDNESDAY) == resolved


@pytest.mark.parametrize(
    "phrase", ["03/04/2026", "Friday", "周五", "30 February", "13月1日", "2026-02-29", "soon"]
)
def test_an_ambiguous_or_impossible_date_is_refused(phrase):
    with pytest.raises(UsageError, match="not a usable date"):
        resolve_date(phrase, WEDNESDAY)


@pytest.mark.parametrize("text", ["写一下周报", "目前天气", "the last weekend", "5 market stalls", "3个月"])
def test_words_that_only_look_like_dates_are_passed_over(text):
    assert re.search(DATE_PHRASE, text) is None


@given(st.from_regex(DATE_PHRASE, fullmatch=True), st.dates(date(1990, 1, 1), date(2090, 1, 1)))
def test_a_resolved_date_is_a_span_that_stays_as_it_is(phrase, today):
    resolved = str(today)
    with suppress(UsageError):
        resolved = resolve_date(phrase, today)

    assert span_of(resolved)[0] <= span_of(resolved)[1]
    assert resolve_date(resolved, today) == resolved


@pytest.mark.parametrize(
    ("template", "value", "text"),
    [
        (
            "{{v.plus1months}} {{v.plus11months.day25}} {{v.minus2months}}",
            "2026-01-31",
            "2026-02-28 2026-12-25 2025-11-30",
        ),
        (
            "{{v.plus0workdays}} {{v.minus0workdays}} {{v.plus6workdays}}",
            "2026-01-31",
            "2026-02-02 2026-01-30 2026-02-09",
        ),
        ("{{v.minutes}} {{v.clock}}", "12:30am", "30 00:30"),
        ("{{v:%H:%M}} {{v:%-I:%M%P}}", "725", "12:05 12:05pm"),
        ("{{v:%-Hh %M}}m", "1505.4", "25h 05m"),
    ],
)
def test_days_are_moved_and_minutes_are_written_as_times(template, value, text):
    assert fill(template, {"v": value}) == text


@pytest.mark.parametrize("template", ["{{v.minutes}}", "{{v:%H:%M}}", "{{v.plus1months}}"])
def test_what_is_no_time_is_refused(template):
    with pytest.raises(UnfitValueError, match="'soon' is not a"):
        fill(template, {"v": "soon"})


def test_a_date_has_ends_and_formats():
    text = fill("{{d.start}} {{d.end:%Y%m%d}} {{d:%-m月%-d日}}", {"d": "2028-02"})

    assert text == "2028-02-01 20280229 2月1日"
