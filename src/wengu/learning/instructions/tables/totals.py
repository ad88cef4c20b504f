"""How people ask for one figure from many rows."""

import re

from wengu.learning.instructions.tables.columns import find_columns, is_serial, read_columns
from wengu.learning.instructions.tables.conditions import DROPS
from wengu.learning.instructions.tables.query import Query
from wengu.learning.instructions.wording import Wording

BIG = r"highest|largest|biggest|greatest|most|best|high|large|big"
SMALL = r"lowest|smallest|least|fewest|cheapest|worst|low|small"

_TOTALS = {
    "average": r"\b(?:averag\w+|avg|the mean)\b|平均|均值",
    "sum": (
        r"\b(?:sum\w{0,3}(?<!summary)|total\w*|add(?:s|ed|ing)? (?:[\w']+ ){0,6}(?:up|together)|how much)\b"
        r"|\badd (?:all )?the \w+s\b(?! to)"
        r"|求和|合计|总和|总额|总计|加起来|加总|相加|累加|汇总|之和"
        r"|加一起|加在一起|加一下|(?:一共|总共)(?!是?\s*\d)|总数|多少钱|总(?=金额|工时|销)"
    ),
    "count": (
        r"\b(?:how many|number of|(?:^|(?<=    )|(?<=just )|(?<=the )|(?<=then ))count"
        r"|a count|tally|(?<=the )number(?= \w+ing\b| \s))\b"
        r"|多少[行条个笔人次单]|(?<![那这前后])几[行条个笔人次单天]|[行条个笔人次]数"
        r"|数一[下数]|^\s+数(?![量字])|数[数出]|计数"
    ),
    "max": r"\b(?:maximum|max|the (?:highest|largest|biggest))\b|最[大高]值",
    "min": r"\b(?:minimum|(?<=the )min|min(?= of)|the (?:lowest|smallest))\b|最[小低]值",
}
_TOP = rf"\b(?:{BIG}|max|maximum|top|peak|hottest|longest|heaviest)\b|最[大高多贵长重]"
_BOTTOM = rf"\b(?:{SMALL}|min|minimum|bottom|coldest|shortest|lightest)\b|最[小低少短轻]|最便宜"
MINUS = r"\b(?:minus|less|subtract\w*|take (?:away|off)|difference|gap|spread|range)\b|减去?|差| - "
_COMBINATIONS = {
    "times": r"\btimes\b|multipl\w+|[×*]|乘以?|\bx\b",
    "minus": r"\b(?:minus|less)\b|减[去掉]?| - ",
    "plus": r"\b(?:plus|and)\b|[+和与加]",
}
_SEVERAL = (
    r"\d|\b(?:two|three|than|ones|rows|top|bottom|high|low|large|small|big|min\w*|max\w*|least|most)\b|[两三]"
)
_WHO = r"\b(?:who\w*|which|name|one with|row with)\b|谁|哪|名字|姓名|那[个位一]"


def read_extremes(wording: Wording, query: Query) -> None:
    """The highest with the lowest, or the row that holds one of them."""
    top, bottom = wording.has(_TOP), wording.has(_BOTTOM)
    if top and bottom and wording.read_all(MINUS):
        query.total = "range"
    elif top and bottom and wording.read(DROPS):
        query.parts |= {"sort": {"by_size": True}, "limit": {"skip": 1}, "second_limit": {"skip_last": 1}}
    elif (top or bottom) and query.table.header and not wording.has(_SEVERAL) and wording.read(DROPS):
        query.parts |= {"sort": {"by_size": True}, "limit": {"skip_last" if top else "skip": 1}}
    elif (
        bool(top) != bool(bottom)
        and query.table.header
        and (wording.has(_WHO) or _names_a_row(wording, query))
        and not wording.has(r"\d|\b(?:first|sort\w*|order|two|three|five|top)\b|排|前|[两三五]")
    ):
        columns = read_columns(wording, query.table, numeric=True, most=1)
        names = [column for column in query.table.header if not query.table.is_numeric(column)]
        query.parts |= {
            "sort": {"by_size": True, "descending": bool(top), **({"column": columns[0]} if columns else {})},
            "limit": {"first": "1"},
            "no_header": {"no_header": True},
        }
        if names:
            query.parts["columns"] = {"columns": names[:1]}
        query.total = query.total if query.group else None
    else:
        return
    query.figures = read_columns(wording, query.table, numeric=True, most=1) or query.figures
    wording.read_all(f"{_TOP}|{_BOTTOM}")


def _names_a_row(wording: Wording, query: Query) -> bool:
    """As "the heaviest crop" does."""
    texts = (
        found for column, found in find_columns(wording, query.table) if not query.table.is_numeric(column)
    )
    return any(re.search(f"(?i)(?:{_TOP}|{_BOTTOM})[ 的]$", wording.text[: found.start()]) for found in texts)


def _words(wording: Wording, query: Query) -> None:
    if wording.read(r"\b(?:(?:count the|how many|number of) words|word count)\b|单词数|多少个?单词"):
        query.parts["words"], query.total = {"words": True}, "count"


def read_total(wording: Wording, query: Query) -> None:
    _words(wording, query)
    is_totalling = query.total or wording.has("|".join(_TOTALS.values()))
    each = r"|\b(?:each(?! as)|every)\b" if is_totalling or not query.is_listing else ""
    group = wording.has(rf"\b(?:per|(?<!followed )by)\b|按|每[个位名种]?|各个?{each}")
    for column, named in find_columns(wording, query.table):
        if group and 0 <= named.start() - group.end() <= 5 and not query.table.is_numeric(column):
            wording.mark(group.start(), named.end())
            query.group = column
    for name, pattern in _TOTALS.items():
        if found := wording.has(pattern):
            figures = read_columns(wording, query.table, numeric=True)
            wording.mark(*found.span())
            if wording.is_denied(found):
                return
            if (
                name == "count"
                and not figures
                and query.total
                and re.fullmatch("(?i)count", found[0])
                and re.search(r"(?i)\bonly\b", wording.text)
            ):
                return
            figures = [each for each in figures if name != "count" or not is_serial(each, query.table)]
            if name == "sum" and query.total == "range" and not figures:
                return
            query.total = "sum" if name == "count" and figures else name
            query.figures = _combined(wording, query, figures) or query.figures
            return
    if wording.has(r"% of\b|percent of\b|的\s*(?:[\d.]+%|百分之)") and not query.total:
        query.figures = read_columns(wording, query.table, numeric=True, most=1) or query.figures
        query.total = "sum" if query.figures else None
    if wording.has(r"\btimes\b|multipl|[×*乘]") and len(find_columns(wording, query.table)) > 1:
        query.figures = _combined(wording, query, read_columns(wording, query.table, numeric=True))


def _combined(wording: Wording, query: Query, figures: list[str]) -> list[str]:
    if len(figures) > 1:
        combine = next((name for name, pattern in _COMBINATIONS.items() if wording.read(pattern)), None)
        query.combine = combine or query.combine
        if combine is None:
            wording.rest += " except"  # two figures are more than one total can give, so this stays unread
    return figures
