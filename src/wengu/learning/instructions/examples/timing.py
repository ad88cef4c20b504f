"""Work whose whole answer is a time of day, or comes from the time between two times or days."""

import re

from wengu.learning.instructions.arithmetic.clocks import TIME, form_of, minutes_shown, timed_expression
from wengu.learning.instructions.arithmetic.deadlines import days_between
from wengu.learning.instructions.brief import Brief
from wengu.learning.instructions.examples.origins import RESULT, Origins
from wengu.learning.instructions.examples.reader import as_plan, file_facts
from wengu.learning.instructions.examples.reckoning import expression_for, times_at_hand
from wengu.learning.instructions.placing.files import files_named
from wengu.learning.instructions.plan import Plan
from wengu.learning.instructions.sources import sources_of
from wengu.learning.phrases import asks_for_writing
from wengu.skills.template import Slot
from wengu.skills.values import QUOTED

_ASKS_FOR_A_TIME = re.compile(r"(?i)\bwhen\b|\btime\b|几点|什么时[候间]|何时|时间")


def read_times(brief: Brief) -> Plan | None:
    said = " ".join(brief.corrections)
    is_laid_out = re.search(QUOTED, said) or files_named(said) or asks_for_writing(brief.request)
    if not (is_laid_out or sources_of(brief)) and (between := days_between(brief, brief.corrections, None)):
        return as_plan(Origins(brief, [], expressions=[between]).recipe([], str(Slot(RESULT))))
    if is_laid_out or not (sources_of(brief) or TIME.search(brief.request)):
        return None
    facts = [fact for fact in file_facts(brief) if TIME.fullmatch(fact.text)]
    times, request = times_at_hand(brief, facts), brief.request
    for path in sources_of(brief):
        request = request.replace(path, " ")
    shown = [found for found in TIME.finditer(said) if found[0] not in times][-1:]
    if times and shown:
        expression = expression_for(str(minutes_shown(shown[0])), brief, facts)
    elif len(times) == 2 or (len(times) == 1 and _ASKS_FOR_A_TIME.search(request)):
        expression = timed_expression(times, request, brief.corrections, None)
    else:
        return None
    if not (expression and re.search(r"\.000\b", expression)):
        return None
    model = [*shown, *TIME.finditer("00:00" if re.search("24[- ]?[h小]", said) else times[0])][0]
    is_a_time = shown or len(times) == 1
    origins = Origins(brief, facts)
    origins.expressions.append(expression)
    reply = Slot(RESULT, format=form_of(model, " ".join(brief.messages)) if is_a_time else None)
    return as_plan(origins.recipe([], str(reply)))
