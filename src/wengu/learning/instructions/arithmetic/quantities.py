"""The numbers that a calculation starts from."""

import re
from dataclasses import replace

from wengu.learning.instructions.arithmetic.terms import Term
from wengu.memory.figures.clauses import figures_in
from wengu.memory.figures.units import MONEY, Keys, keys_of
from wengu.skills.labelled import labelled_values

_IDENTIFIER = keys_of("order invoice receipt room ticket job number id week flight account 订单号房")
_AMOUNT = keys_of("price cost total subtotal amount bill sales spend fee tolls parking spent worth 价额费款")
_EACH = r"{outer} [a-z ]+ (?:of|with) {inner}\b|{inner} [a-z]+ (?:each|apiece|per)\b|每\w ?{inner}"


def quantities_in(request: str) -> list[Term]:
    plain = [figure for figure in figures_in(request) if figure.form == "plain" and not figure.is_article]
    counted = [f for f in plain if f.unit or not f.label & _IDENTIFIER or f.label & _AMOUNT] or plain
    terms = [_term(figure.text, figure.unit, figure.label) for figure in counted]
    for n, term in enumerate(terms):
        if spent := re.search(rf"(?<![\d.]){re.escape(term.text)} (?:in|worth of) ([a-z]+)", request):
            terms[n] = Term(term.text, frozenset([MONEY]), keys_of(spent[1]))
    if len(terms) == 2 and not any(term.is_money for term in terms):
        outer, inner = terms
        if re.search(_EACH.format(outer=outer.text, inner=inner.text), request, re.IGNORECASE):
            return [outer, replace(inner, within=outer.text)]
    return terms


def quantities_on_form(text: str) -> list[Term]:
    """The figure of each line such as "on shelf: 13"."""
    lines = [(keys_of(label), figures_in(value), value) for label, value in labelled_values(text).items()]
    return [
        _term(figures[0].text, figures[0].unit, label)
        for label, figures, value in lines
        if len(figures) == 1 and figures[0].form == "plain" and re.match(r"\W?\d", value)
    ]


def _term(text: str, unit: Keys, label: Keys) -> Term:
    return Term(text, frozenset([MONEY]) if label & _AMOUNT and not unit else unit, label)
