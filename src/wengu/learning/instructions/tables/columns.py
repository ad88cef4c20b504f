"""Which columns some words name."""

import re
from itertools import pairwise

from wengu.learning.instructions.wording import Wording
from wengu.tools.tables.table import Table

_SYNONYMS = (
    "amount amt 金额 money",
    "quantity qty 数量 units",
    "price 单价 价格",
    "status state 状态",
    "name 姓名 名字 名称",
    "date 日期",
    "region 地区 区域",
    "department dept 部门",
    "category 类别 分类",
    "hours hrs 工时",
    "score 分数 成绩",
    "email e-mail 邮箱",
    "customer client 客户",
    "stock 库存",
    "phone 电话 手机号",
)
_ORDINALS = ("first|1st|一|1", "second|2nd|二|2", "third|3rd|三|3", "fourth|4th|四|4", "fifth|5th|五|5")


def word_pattern(text: str) -> str:
    """The text as a whole word in any of its forms: "refund" is also "refunds" and "refunded"."""
    stem = re.sub(r"(?i)(?<=[a-z]{4})(?:l?ed|e?s|ing|e|y)$", "", text)
    ending = (
        "(?:l?ed|e?s|ing|e|y|ies|l?ations?)?" if re.search("[A-Za-z]{3}$", stem) else "s?" * (len(stem) > 3)
    )
    return (
        rf"(?<![\w.-]){re.escape(stem).replace('_', '[_ ]')}{ending}(?![\w-]|\.\w)"
        if text.isascii()
        else re.escape(text)
    )


def may_name(text: str, cell: str) -> bool:
    """A quick test before `word_pattern`, since compiling one for each cell of a table takes seconds."""
    return cell.removeprefix("已")[:4].partition("_")[0].casefold() in text.casefold()


def find_columns(wording: Wording, table: Table) -> list[tuple[str, re.Match[str]]]:
    """In the order of speech. Nothing is marked as read."""
    found: list[tuple[str, re.Match[str]]] = []
    for column in sorted(filter(str.strip, table.header), key=len, reverse=True):
        for match in re.finditer(_pattern(column, table), wording.rest, re.IGNORECASE | re.ASCII):
            if not any(match.start() < other.end() and other.start() < match.end() for _, other in found):
                found.append((column, match))
    return sorted(found, key=lambda pair: pair[1].start())


def read_columns(
    wording: Wording, table: Table, start: int = 0, *, numeric: bool = False, most: int | None = None
) -> list[str]:
    found = [
        (c, m)
        for c, m in find_columns(wording, table)
        if m.start() >= start and (not numeric or table.is_numeric(c))
    ]
    for _, match in found[:most]:
        wording.mark(*match.span())
    return list(dict.fromkeys(column for column, _ in found[:most]))


def only_figures(table: Table) -> str | None:
    """The one column that could be added up, if there is just one."""
    columns = [
        c for c in table.header if table.is_numeric(c) and not re.search(r"(?i)(?:^|_)(?:id|no)$|year|号", c)
    ]
    columns = [column for column in columns if not is_serial(column, table)] or columns
    return columns[0] if len(columns) == 1 else None


def is_serial(column: str, table: Table) -> bool:
    """It numbers the rows, so "how many orders" does not ask for its sum."""
    cells = table.cells(column)
    return len(cells) > 2 and all(
        len(a) < 20 and a.isdecimal() and str(int(a) + 1) == b for a, b in pairwise(cells)
    )


def _pattern(column: str, table: Table) -> str:
    name, place = column.strip().casefold(), table.header.index(column)
    taken = {other.strip().casefold() for other in table.header}
    others = [
        word for group in _SYNONYMS if name in group.split() for word in group.split() if word not in taken
    ]
    forms = [word_pattern(word) for word in (name, *others)]
    forms += [rf"\b(?:{n}) column|第(?:{n})列|\bcolumn (?:{n})\b" for n in _ORDINALS[place : place + 1]]
    forms += [r"\blast column|最后一列"] * (place == len(table.header) - 1)
    return "[\"'`“「]?(?:{})[\"'`”」]?".format("|".join(forms))
