"""Which rows count. The file's own contents show which words are values."""

import re
from collections.abc import Iterator
from itertools import pairwise

from wengu.core.language import HAN
from wengu.core.messages import JsonObject
from wengu.core.numbers import NUMBER, plain_number
from wengu.learning.explaining import describes_a_step
from wengu.learning.instructions.arithmetic.rules import read_rules
from wengu.learning.instructions.remarks import is_remark
from wengu.learning.instructions.tables.columns import find_columns, may_name, only_figures, word_pattern
from wengu.learning.instructions.wording import NEGATION, Wording, unquoted
from wengu.memory.figures.clauses import clauses_of
from wengu.skills.values import QUOTED
from wengu.tools.tables.table import Table, amount

DROPS = (
    r"\b(?:exclud\w+|ignor\w+|skip\w*|drop\w*|remov\w+|delet\w+|omit\w*|discard\w*|disregard\w*|except"
    r"|minus|strip\w*"
    r"|apart from|other than|rid of|toss|lose|(?:is|are) noise|cut|(?<=leave )out|(?<=left )out"
    r"|(?<!go )(?<!sent )out(?=\W*$)"
    r"|(?:filter|throw|take|weed|stay|kick)\w* (?:out|away))\b"
    r"|去掉|去除|删掉|删除|删了|剔除|排除|除了|除去|除外|忽略|跳过|过滤掉|筛掉|扣掉|刨去|刨掉|拿掉|丢掉|清掉"
)
_ROWS = r"\b(?:rows?|lines?|ones|entries|items|those)\b"
_MAX_VALUES = 500
_UNIT = r"\s*[a-z元块分个件天岁%]*\s*"
COMPARISONS = {
    "at_least": (
        r"(?:at least|no less than|>=|≥|不[低少小]于|大于等于|至少|达到|满)\s*N"
        rf"|N{_UNIT}(?:(?:or|and) (?:more|above|over|higher|up)|[及或]?以上)"
    ),
    "at_most": (
        r"(?:at most|no more than|up to|<=|≤|不[高多大]于|不超过|小于等于|最多)\s*N"
        rf"|N{_UNIT}(?:(?:or|and) (?:less|fewer|below|under|lower)|[及或]以下|以内)"
    ),
    "above": (
        r"(?:\b(?:over|above|exceed\w*|after|(?:more|greater|higher|bigger|larger) than)|(?<![>=-])>|超过"
        r"|[大高多晚]于)\s*N"
    ),
    "below": (
        r"(?:\b(?:under|below|before|(?:less|fewer|lower|smaller) than)|<|[低少小早]于|不足|不到|不满)\s*N"
        rf"|N{_UNIT}以下"
    ),
}
_BETWEEN = (("at_least", "at_most"), r"\bbetween N and N|N\s*[到至]\s*N\S?之间")
_FIGURE = rf"[$€£¥]?(\d{{4}}-\d\d-\d\d|{NUMBER})"
_TOKEN = rf"{QUOTED}|[^\s,，的{HAN}]+"
_HAN_TOKEN = rf"{QUOTED}|[^\s,，的]+?"
_ARTICLE = r"(?:(?:the|an?) )?(?:(?:word|text|tag|string|phrase|marker) )?"
_PLACES = {
    "starts": (
        rf"\b(?:start|begin)\w* with {_ARTICLE}({_TOKEN})"
        rf"|\bha(?:ve|s) {_ARTICLE}({_TOKEN}) (?:in front|at the (?:start|front|beginning))"
        rf"|(?:以|^|[掉除把留要是略过])\s*({QUOTED}|[!-~]+|(?<=以)[{HAN}]+?)\s*号?[开打]头"
    ),
    "ends": rf"\bend\w* (?:with|in) {_ARTICLE}({_TOKEN})|以\s*({_HAN_TOKEN})\s*结尾",
}
_CONTAINS = (
    r"\b(?:contain\w*|mention\w*|say\w*|marked(?: as| with)?|tagged|flagged|about"
    r"|(?:lines?|ones|entries|anything) (?:with|that ha(?:ve|s)))"
    rf" {_ARTICLE}({_TOKEN})|(?:包含|含有?|带有?|标[有着了]|写着|提到|出现)\s*({_HAN_TOKEN})\s*"
    r"(?:字样|标记|这个词|[两三]个字)?(?:的|$)"
    r"|\b(?!the |all |many |of )([a-z][\w-]+) (?:lines|entries|messages|ones|items)\b"
)
_SIGNS = {
    "hash": "#",
    "pound": "#",
    "exclamation": "!",
    "感叹": "!",
    "plus": "+",
    "井": "#",
    "dash": "-",
    "hyphen": "-",
    "asterisk": "*",
    "star": "*",
    "星": "*",
}
_COMMON_HAN = "是否有无没好对不要大小高低多少上下中前后一二三新旧出入收付加减算行已未的"
_KIND_OF = r"\s*(?:[类级等档组型班区]|(?:rows?|ones|lines|entries|means|stands)\b)"
_BLANK = r"\b(?:blanks?|empty|empties|missing)\b|空白?行|为空|是空|空的|空着|没填|留空"


def read_tests(wording: Wording, table: Table) -> list[JsonObject]:
    tests = [*_between_columns(wording, table), *_comparisons(wording, table), *_placed(wording, table)]
    if blank := wording.read(_BLANK):
        column = _column_near(wording, table, blank)
        tests.append({**column, "equals": [""]})
    return [*tests, *(_cells(wording, table) if table.header else _needles(wording, table))]


def count_denials(wording: Wording) -> int:
    """An odd number drops the rows: "ignore what isn't paid" keeps the paid ones."""
    return len(wording.read_all(DROPS)) + len(wording.read_all(NEGATION.pattern))


def _between_columns(wording: Wording, table: Table) -> Iterator[JsonObject]:
    """As in "stock is below the minimum"."""
    columns = [pair for pair in find_columns(wording, table) if table.is_numeric(pair[0])]
    for (left, first), (right, second) in pairwise(columns):
        between = re.sub(r"\b(?:the|its|their) ", "", wording.rest[first.end() : second.start()]) + "\0"
        for kind, pattern in COMPARISONS.items():
            if left != right and re.search(pattern.replace("N", "\0"), between, re.IGNORECASE):
                wording.mark(first.start(), second.end())
                yield {"column": left, kind: [right], "of_row": True}
                return


def _comparisons(wording: Wording, table: Table) -> Iterator[JsonObject]:
    for kinds, pattern in (_BETWEEN, *(((kind,), pattern) for kind, pattern in COMPARISONS.items())):
        if not (found := wording.has(pattern.replace("N", _FIGURE))):
            continue
        if _is_a_bound(wording, table):
            return
        values = [text if text.count("-") == 2 else plain_number(text) for text in found.groups() if text]
        near = _column_near(wording, table, found, numeric=amount(values[0]) is not None)
        column = near or _spanning(table, values[0]) or _figures(table)
        if column is not None:
            wording.mark(*found.span())
            yield from ({**column, kind: [value]} for kind, value in zip(kinds, values, strict=True))
    if _figures(table) is not None and (found := wording.read(r"\bnegatives?\b|负数|为负")):
        yield {**(_column_near(wording, table, found) or _figures(table) or {}), "below": ["0"]}


def _is_a_bound(wording: Wording, table: Table) -> bool:
    """ "We refund 80%, up to 150" holds a figure to that, and leaves no row out."""
    rules = (rule for clause in clauses_of(wording.text) for rule in read_rules(clause))
    is_about_rows = wording.has(rf"{DROPS}|{_ROWS}|\b(?:only|any\w+|who|with|keep|list|count)\b|只|的")
    kinds = ("round",) if is_about_rows or find_columns(wording, table) else ("least", "most", "round")
    return any(rule.kind in kinds for rule in rules)


def _spanning(table: Table, limit: str) -> JsonObject:
    """The one column that has figures on both sides of the limit."""
    if (number := amount(limit)) is None:
        return {}
    columns = [
        column
        for column in filter(table.is_numeric, table.header)
        if len({(amount(cell) or 0) < number for cell in table.cells(column)}) > 1
    ]
    return {"column": columns[0]} if len(columns) == 1 else {}


def _figures(table: Table) -> JsonObject | None:
    if not table.header:
        return {} if table.is_numeric(None) else None
    return {"column": column} if (column := only_figures(table)) else None


def _column_near(
    wording: Wording, table: Table, place: re.Match[str], *, numeric: bool = False
) -> JsonObject:
    def distance(pair: tuple[str, re.Match[str]]) -> int:
        return len(wording.text[pair[1].end() : place.start()] or wording.text[place.end() : pair[1].start()])

    named = (pair for pair in find_columns(wording, table) if not numeric or table.is_numeric(pair[0]))
    nearest = min(named, key=distance, default=None)
    if nearest is None:
        return {}
    wording.mark(*nearest[1].span())
    return {"column": nearest[0]}


def _placed(wording: Wording, table: Table) -> Iterator[JsonObject]:
    for kind, pattern in _PLACES.items():
        if found := wording.has(pattern):
            group = found.lastindex or 1
            value = unquoted(found[group])
            value = _SIGNS.get(value.rstrip("号"), value)
            if any(value.casefold() in cell.casefold() for cell in table.cells(None)):
                wording.mark(found.start(group), found.end())
                wording.read(r"\bcomments?\b|注释")
                yield {**_column_near(wording, table, found), kind: [value]}
    if any(cell.startswith("#") for cell in table.cells(None)) and wording.read(r"\bcomments?\b|注释"):
        wording.read("[\"'`“]?#[\"'`”]?")
        yield {"starts": ["#"]}


def _cells(wording: Wording, table: Table) -> Iterator[JsonObject]:
    """A named column has the first claim on a value."""
    named = dict(find_columns(wording, table))
    for column in sorted(table.header, key=lambda column: column not in named):
        values = []
        cells = sorted(list(dict.fromkeys(table.cells(column)))[:_MAX_VALUES], key=len, reverse=True)
        for cell in (cell for cell in cells if may_name(wording.rest, cell)):
            bare = f"|{re.escape(cell[1:])}" if cell.startswith("已") and len(cell) > 2 else ""
            pattern = f"[\"'`“「]?(?:{word_pattern(cell)}{bare})[\"'`”」]?"
            for found in re.finditer(pattern, wording.rest if cell else "", re.IGNORECASE | re.ASCII):
                if cell and _is_meant(cell, found, wording, named.get(column)):
                    wording.mark(*found.span())
                    values += [cell, *_listed_with(found, wording, table)]
                    break
        if values:
            if column in named:
                wording.mark(*named[column].span())
            yield {"column": column, "equals": values}
    for found in wording.read_all(rf"(?:contain\w*|mention\w*|包含|含有?|带有?)\s*({_TOKEN})"):
        yield {**_column_near(wording, table, found), "contains": [unquoted(found[1])]}


def _listed_with(value: re.Match[str], wording: Wording, table: Table) -> list[str]:
    """The "disputed" of "void or disputed rows", which this file happens not to have."""
    before = re.search(
        rf"(?:^| )([A-Za-z]+) (?:or|and) $|([{HAN}]{{2}})[和或、]$", wording.rest[: value.start()]
    )
    after = re.match(
        rf" (?:or|and) ([A-Za-z]+)(?= {_ROWS}| (?:are|don't|do)\b|\W*$)"
        rf"|[和或、]([{HAN}]{{2,3}}?)(?=的|都|不|$)",
        wording.rest[value.end() :],
    )
    known = " ".join([*table.header, *table.cells(None)[:_MAX_VALUES]]).casefold()
    words = [found[1] or found[2] for found in (before, after) if found]
    words = [word for word in words if word.casefold().removesuffix("s") not in known and not is_remark(word)]
    if not words or not wording.has(rf"{DROPS}|{NEGATION.pattern}|\bonly\b|只|{_ROWS}"):
        return []
    return [word for word in words if not describes_a_step(word) and wording.read(re.escape(word))]


def _is_meant(cell: str, found: re.Match[str], wording: Wording, column: re.Match[str] | None) -> bool:
    """A figure, a letter or "yes" may be there by chance, so it needs some sign of being a value."""
    before, after = wording.text[: found.start()], wording.text[found.end() :]
    if len(cell) > 1 and not re.fullmatch(r"(?i)[\d.,]+|yes|no|in|out|on|it|all|total", cell):
        return True
    if column and column.start() <= found.start() < column.end():
        return False
    if column and _follows(wording, column, found) and (cell in found[0] or len(cell) > 1):
        return True
    if cell[0].isdigit():
        return False
    if re.fullmatch(QUOTED, found[0]):
        return True
    if found[0].strip("'") != cell or re.search(r"\w'$", before + found[0][0], re.ASCII):
        return False
    if cell in ("A", "I"):
        is_a_word = cell == "I" or not before
        return not is_a_word or bool(re.match(rf"{_KIND_OF}| (?:is|are|and|or)\b|\s*$|\s*[={HAN}]", after))
    is_a_code = len(cell) == 1 and cell.isalpha() and cell not in f"a{_COMMON_HAN}"
    return is_a_code or bool(re.match(_KIND_OF, after))


def _follows(wording: Wording, column: re.Match[str], value: re.Match[str]) -> bool:
    link = (
        r"\s*(?:column|[那这]?一?[列栏])?\s*(?:is(?: not|n't)?|says|of|equals|set to|marked|=+|不?[是为]"
        r"|等于|[写填]的?[是着]?|标[的了]?[是为]?)?\s*"
    )
    return bool(re.fullmatch(link, wording.text[column.end() : value.start()]))


def _needles(wording: Wording, table: Table) -> Iterator[JsonObject]:
    text = "\n".join(table.cells(None))
    values = []
    for found in re.finditer(
        rf"{_CONTAINS}|({QUOTED}|\b(?-i:[A-Z]{{3,}})\b|\[\w+\]|【[^】]+】)", wording.rest, re.I | re.A
    ):
        group = next(n for n, each in enumerate(found.groups(), 1) if each)
        value = unquoted(found[group])
        is_plain = re.fullmatch(r"(?i)the|all|many|those|these|that|any|and|only|other|log|of|unique", value)
        if not is_plain and (written := _as_written(value, text)):
            wording.mark(*found.span(group))
            wording.read("这?[两三四]个字")
            values.append(written)
    if not values and wording.clause.message and wording.has(DROPS + r"|\bonly\b|n't count"):
        values = [
            written
            for word in re.findall(r"[a-z]{4,}", wording.rest)
            if (written := _as_written(word, text)) and written.isupper() and wording.read(word)
        ]
    if values:
        yield {"contains": values, **({"match_case": True} if all(map(str.isupper, values)) else {})}


def _as_written(value: str, text: str) -> str | None:
    forms = (value, value.upper(), value.lower(), value.removesuffix("s"), value.upper().removesuffix("S"))
    return next((form for form in forms if form and form in text), None)
