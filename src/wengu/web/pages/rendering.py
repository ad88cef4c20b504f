"""The templates, and the filters that they use."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Generic, TypeVar
from urllib.parse import quote, urlencode

from jinja2 import Environment, PackageLoader

from wengu.core.frozen import frozen
from wengu.learning.metrics.figures import Rate
from wengu.schedules.describing import coming_times, in_short
from wengu.slash.calls import in_full, option_label
from wengu.slash.change_labels import summary_in
from wengu.slash.formats import dollars
from wengu.web.pages.prose import as_html, with_code, without_undo_hint

MAX_SHOWN_CHARACTERS = 50_000
PAGE_SIZE = 50

T = TypeVar("T")


@frozen
class Paged(Generic[T]):
    items: Sequence[T]
    number: int
    has_before: bool
    has_after: bool


def paged(items: Sequence[T], number: int) -> Paged[T]:
    end = number * PAGE_SIZE
    return Paged(items[end - PAGE_SIZE : end], number, number > 1, len(items) > end)


def link(path: str, **query: object) -> str:
    given = {name: value for name, value in query.items() if value not in (None, "")}
    return f"{path}?{urlencode(given)}" if given else path


def segment(name: str) -> str:
    return quote(name, safe="")


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(
        link=link, dollars=dollars, option_label=option_label, in_short=in_short, coming_times=coming_times
    )
    environment.filters.update(
        markdown=as_html,
        with_code=with_code,
        without_undo_hint=without_undo_hint,
        segment=segment,
        in_full=in_full,
        summary_in=summary_in,
        clipped=_clipped,
        pairs=_pairs,
        percent=_percent,
        rate=_rate,
    )
    return environment


def _clipped(text: str) -> str:
    more = len(text) - MAX_SHOWN_CHARACTERS
    return f"{text[:MAX_SHOWN_CHARACTERS]}\n… (+{more:,})" if more > 0 else text


def _pairs(values: Mapping[str, object]) -> list[str]:
    return [
        f"{name}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
        for name, value in values.items()
    ]


def _percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


def _rate(rate: Rate) -> float | None:
    return rate.successes / rate.uses if rate.uses else None
