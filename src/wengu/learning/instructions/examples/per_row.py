"""A total of what each row comes to, where rows have prices, caps or roundings of their own."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import islice, product

from wengu.core.messages import JsonObject
from wengu.learning.instructions.arithmetic.deriving import derive_expression
from wengu.learning.instructions.arithmetic.terms import Term, agrees, value_of
from wengu.learning.instructions.brief import Brief
from wengu.learning.instructions.examples.facts import Fact, queried
from wengu.learning.instructions.examples.reckoning import rules_without
from wengu.learning.instructions.examples.selections import selections, table_of
from wengu.learning.instructions.sources import sources_of
from wengu.learning.instructions.tables.columns import is_serial, may_name, word_pattern
from wengu.memory.figures.clauses import figures_in, passages_of
from wengu.memory.figures.units import keys_of
from wengu.tools.tables.table import Table

_MAX_ROWS = 200
_MAX_PASSAGES = 10
_MAX_FORMULAS = 16
_MAX_SELECTIONS = 4
_DIFFERS_BY_ROW = re.compile(r"(?:pick|min|max|ceil|floor|round)\(| [<>]=? ")


def total_by_row(figure: str, brief: Brief, name: str) -> tuple[Fact, str | None] | None:
    """The total, and any calculation that follows. The first part of the rule is for each row."""
    path = next(iter(sources_of(brief)), "")
    table = table_of(brief, path) if path else None
    said = [part for text in rules_without(figure, brief) for part in passages_of(text)]
    if not (table and table.header and len(table.rows) <= _MAX_ROWS and len(said) <= _MAX_PASSAGES):
        return None
    formulas = list(islice(_formulas(table, said), _MAX_FORMULAS))
    if not any(_DIFFERS_BY_ROW.search(formula) for formula, _ in formulas):
        return None
    request = brief.request.replace(path, " ")
    for (formula, rest), rows in product(formulas, selections(brief, path)[:_MAX_SELECTIONS]):
        total: list[JsonObject] = [{"compute": formula, "as": "each"}, {"sum": True, "column": ["each"]}]
        for fact in queried(name, "total", path, table, [*rows, *total]):
            is_all = not figures_in(rest)
            more = None if is_all else derive_expression(request, [rest], read=[Term(fact.text)])
            if (is_all or more) and agrees(value_of(more or fact.text), Decimal(figure)):
                return (fact, more) if _DIFFERS_BY_ROW.search(formula) else None
    return None


def _formulas(table: Table, said: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each with the rest of the rule. The shortest is first, so a cap is on the total if it can be."""
    columns = [each for each in table.header if table.is_numeric(each) and not is_serial(each, table)]
    terms = {
        Term(f"7919.3{n}", keys_of(each.lower()), keys_of(each.lower())): each
        for n, each in enumerate(columns)
    }
    choices = list(dict.fromkeys([*((term,) for term in reversed(terms)), tuple(terms)]))
    yield from ((f"<{column}>", ", ".join(said)) for column in columns[-1:])
    for cut in (
        n for n, part in enumerate(said, 1) if figures_in(part) or re.search("(?i)round|取整|不[足满]", part)
    ):
        rule = ", ".join(said[:cut])
        kind, cell = _kind_named(table, rule)
        for given in choices:
            if text := derive_expression(cell, [rule], read=given):
                text = re.sub(r'(?<=pick\(")[^"]*', f"<{kind}>".replace("\\", r"\\"), text)
                for term in given:
                    text = text.replace(term.text, f"<{terms[term]}>")
                yield text, ", ".join(said[cut:])


def _kind_named(table: Table, rule: str) -> tuple[str, str]:
    """The column whose cells the rule gives figures for, and one of those cells."""
    named = [
        (column, cell)
        for column in table.header
        for cell in dict.fromkeys(table.cells(column))
        if cell
        and not re.search(r"\d", cell)
        and may_name(rule, cell)
        and re.search(word_pattern(cell), rule, re.I | re.A)
    ]
    return max(named, key=lambda pair: sum(pair[0] == other for other, _ in named), default=("", ""))
