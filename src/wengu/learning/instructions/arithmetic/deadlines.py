"""A day that is so many days or weeks from the one in the request, or else from today."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal

from wengu.learning.induction.days import date_phrases, day_sources
from wengu.learning.induction.shifts import shifts_in
from wengu.learning.instructions.arithmetic.deriving import derive_expression
from wengu.learning.instructions.arithmetic.terms import Term, value_of
from wengu.learning.instructions.brief import Brief
from wengu.learning.instructions.plan import Plan
from wengu.learning.instructions.writing.vocabulary import DATE_PATTERN, in_form
from wengu.skills.dates import resolve_date, span_of
from wengu.skills.recipe import TODAY, Parameter, Recipe, Step
from wengu.skills.template import Slot, build, fill
from wengu.skills.values import QUOTED, Value, find_values

_INCLUSIVE = re.compile(r"(?i)inclusive|\bboth\b|counting the first|当天也?算|首尾|头尾|含当[天日]")
_LENGTH = re.compile(r"(?i)(?<![\d./-])(\d{1,3})[ -]?(?:days?\b|nights?\b|[天晚]|(weeks?\b|周))")
_ASKS_FOR_A_DAY = re.compile(
    r"(?i)\bwhen\b|\b(?:what|which) (?:day|date)\b|\b(?:due|expiry|return|renewal) date|\bdeadline"
    r"|\b(?:use|sell|best)[- ](?:by|before)\b|哪一?天|几号|什么时候|何时|到期日|截止日"
)


def day_stand_in(phrase: str, today: date) -> str:
    """In a formula, a day is its number, with three zeros that tell it from other numbers."""
    return f"{span_of(resolve_date(phrase, today))[0].toordinal()}.000"


def days_between(brief: Brief, said: Sequence[str], answer: Decimal | None) -> str | None:
    """A calculation with the days from the request's first date to its second."""
    days, request = date_phrases(brief.request, brief.today), brief.request
    if len(days) != 2:
        return None
    for day in days:
        request = request.replace(day.text, " ")
    start, end = sorted(day_stand_in(day.text, brief.today) for day in days)
    spans = [f"({end} - {start})", f"({end} - {start} + 1)"][
        :: -1 if _INCLUSIVE.search(" ".join(said)) else 1
    ]
    for span in spans if answer else spans[:1]:
        term = Term(f"{value_of(span):.9f}", frozenset(["day", "night"]))
        text = derive_expression(request, said, read=[term], answer=answer) or ""
        if term.text in text or (answer and value_of(span) == answer):
            return text.replace(term.text, span) if term.text in text else span
    return None


def read_deadline(brief: Brief) -> Plan | None:
    """Only where the day is the whole answer. In a layout, it is one more value."""
    said = " ".join(brief.corrections)
    days, shifts = date_phrases(brief.request, brief.today), shifts_in(said)
    texts = (DATE_PATTERN.sub(" ", text) for text in brief.messages)
    has_files = any(value.kind == "path" for text in texts for value in find_values(text))
    if not _ASKS_FOR_A_DAY.search(brief.request) or len(days) > 1 or has_files:
        return None
    if days and (counted := _from_the_requests_length(brief, days[0], shifts)):
        return counted
    if not shifts:
        return None
    asked = {"date": days[0]} if days else {}
    name = next(iter(asked), TODAY)
    forms = [each for each in day_sources(asked, brief.today, "", shifts) if each.slot.name == name]
    forms.sort(key=lambda each: -len(each.text))
    shown = [each.slot for each in forms if each.slot.moves_a_date and each.text in said]
    if re.search(rf"{QUOTED}|[A-Z]{{3}}" if shown else r"\d{4}-\d", said):
        return None  # a layout, or an answer that is another day
    own = [each.slot.format for each in forms if not each.slot.moves_a_date and each.text in brief.request]
    slot = shown[0] if shown else in_form(Slot(name, shifts[-1], next(iter(own), None)), "date", said)
    parameters = {key: Parameter(type="date", example=day.text) for key, day in asked.items()}
    wording = build(brief.request, {(day.start, day.end): Slot(name) for day in days})
    recipe = Recipe(wordings=[wording], parameters=parameters, steps=[], reply=str(slot))
    return Plan(result=recipe.reply, recipe=recipe)


def _from_the_requests_length(brief: Brief, day: Value, shifts: Sequence[str]) -> Plan | None:
    """For "from 3 March for 9 days". A day that is shown tells whether the first one counts."""
    said = " ".join(brief.corrections)
    length = next((m for m in _LENGTH.finditer(brief.request) if not day.start <= m.start() < day.end), None)
    more = re.fullmatch(r"(plus|minus)(\d+)", shifts[-1]) if shifts else None
    if length is None or (shifts and not more) or re.search(QUOTED, said):
        return None
    shown = [resolve_date(each.text, brief.today) for each in date_phrases(said, brief.today)]
    formula = "{{date.serial}} + {{length}}" + " * 7" * bool(length[2])
    formula += f" {'+' if more[1] == 'plus' else '-'} {more[2]}" if more else ""
    values = {"date": resolve_date(day.text, brief.today), "length": length[1]}
    for expression in [formula, f"{formula} - 1"][:: -1 if _INCLUSIVE.search(said) else 1]:
        reply = Slot("day", "date")
        reached = reply.value({"day": str(value_of(fill(expression, values)))})
        if reached in shown or (more and not shown):
            ways = day_sources({"day": replace(day, text=reached)}, brief.today, "", ())
            form = max((each for each in ways if each.text in said), key=lambda w: len(w.text), default=None)
            recipe = Recipe(
                wordings=[
                    build(brief.request, {(day.start, day.end): Slot("date"), length.span(1): Slot("length")})
                ],
                parameters={
                    "date": Parameter(type="date", example=day.text),
                    "length": Parameter(type="number", example=length[1]),
                },
                steps=[Step(id="day", tool="calculate", arguments={"expression": expression})],
                reply=str(replace(reply, format=form.slot.format) if form else in_form(reply, "date", said)),
            )
            return Plan(list(recipe.steps), recipe.reply, recipe=recipe)
    return None
