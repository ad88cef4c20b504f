"""A fixed line above or below the rows, and the layout of each row's own line."""

import re
from dataclasses import replace

from wengu.core.errors import ToolError
from wengu.learning.instructions.plan import UnclearError
from wengu.learning.instructions.tables.query import Query
from wengu.learning.instructions.wording import Wording, unquoted
from wengu.skills.values import QUOTED
from wengu.tools.tables.operations import apply

_MAX_ROWS = 2000
LISTING = re.compile(
    r"(?i)\b(?:(?:one|a) (?:\w+ )?(?:per|to a|on each|a) line|(?:one|a) line (?:each|per|for each)|each as"
    r"|each (?:line|row|one)|every line)\b|[一每]行一[个条位人项]|[一每][个条位人项]一行|每一?行"
)
_EDGES = {
    "heading": (
        r"\b(?:(?:first|top|opening) line|line (?:1|one)|(?:at|on|to) (?:the )?(?:very )?(?:top|head)"
        r"|prepend\w*|head(?:ing|ed)|title)\b|第一行|首行|最[前上]面|顶部|标题|开头(?=[加写插])"
    ),
    "footing": (
        r"\b(?:(?:last|final|closing) line|(?:at|on|to) the (?:very )?(?:bottom|end)"
        r"(?! of the (?:file ?)?name)|footer)\b|最后一行|末尾|最[后下]面?|底部"
    ),
}
_TEXT = rf"{QUOTED}|【[^】]+】|(?<![\w./-])(?-i:[A-Z]{{2,}}(?:[ -][A-Z\d]+)*)(?![\w./=:-])"
_HAN_TEXT = r"(?:写上?|加上|加一行|是)[:：]?\s*(?!一行)([^\s的]{2,12})$"
_NOT_FIXED = (
    r"(?i)\bnamed?\b(?! *(?:$|,))|file ?name|文件名|\bfollowed by|\b(?:total|count|sum|number|figure)\b|合计"
)
_EXAMPLE = rf"({QUOTED})|(?:\blike|e\.g\.|\bsuch as|\bso|比如|例如|像)(?: this)?[:：]?\s*(.+?)(?:\s*这样.*)?$"


def read_added_line(wording: Wording, query: Query) -> None:
    """Only for rows: a figure's line is laid out later."""
    if not wording.clause.message or query.is_a_figure or re.search(_NOT_FIXED, wording.text):
        return
    for name, pattern in _EDGES.items():
        edge = wording.has(pattern)
        is_copied = name == "heading" or query.filters or re.search(r"(?i)\bline\b|一行", wording.text)
        found = edge and is_copied and (wording.has(f"({_TEXT})") or wording.has(_HAN_TEXT))
        if edge and found and not any(unquoted(found[1]) in row for row in query.table.cells(None)):
            wording.mark(*edge.span())
            wording.mark(*found.span(1))
            query.parts[name] = {name: unquoted(found[1])}
            return


def read_row_example(wording: Wording, query: Query) -> None:
    """ "One line each, like Ann owes 12" is traced to the cells of one row."""
    found = wording.has(_EXAMPLE) if query.is_listing and wording.clause.message else None
    if found is None or not query.table.header:
        return
    try:
        table = apply(query.table, replace(query, parts={}).operations()) if query.group else query.table
    except ToolError as error:
        raise UnclearError from error
    example = unquoted(found[1] or found[2])
    layouts = (traced(example, dict(zip(row, table.header, strict=False))) for row in table.rows[:_MAX_ROWS])
    count, layout = max(layouts, default=(0, ""))
    if count > 1 or (count and not found[1] and not re.fullmatch("<[^<>]+>", layout) and query.filters):
        wording.mark(*found.span())
        query.parts["each"] = {"each": layout}


def traced(example: str, columns: dict[str, str]) -> tuple[int, str]:
    cells = sorted(filter(None, columns), key=len, reverse=True)
    pattern = rf"(?<![A-Za-z\d])(?:{'|'.join(map(re.escape, cells))})(?!\d|(?<!\d)[A-Za-z])"
    layout, count = re.subn(pattern, lambda cell: f"<{columns[cell[0]]}>", example)
    return count, layout
