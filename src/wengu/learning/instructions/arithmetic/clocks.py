"""Sums with times of day: so long before or after one, and the time between two.

A time stands in a formula as its minutes since midnight, with three zeros that tell it from other numbers.
"""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import product

from wengu.learning.instructions.arithmetic.deriving import derive_expression
from wengu.learning.instructions.arithmetic.operations import applied
from wengu.learning.instructions.arithmetic.quantities import quantities_in
from wengu.learning.instructions.arithmetic.rules import read_rules
from wengu.learning.instructions.arithmetic.terms import Term, agrees, named, value_of
from wengu.memory.figures.clauses import Clause, clauses_of
from wengu.memory.figures.rates import read_rate
from wengu.skills.times import minutes_of

TIME = re.compile(
    r"(?i)(?<![\d:.])(?:[012]?\d:[0-5]\d(?![\d:])(?: ?[ap]m\b)?|1?\d(?:\.[0-5]\d)? ?[ap]m\b"
    r"|(?:[上中下]午|[早晚]上)?[012]?\d点(?:半|[0-5]\d分?)?)",
    re.ASCII,
)
LENGTH = re.compile(
    r"(?i)(?<![\d.])(\d{1,3})( ?(?:h|hrs?|hours?|个?小时) ?)([0-5]?\d)(?![\d.]\d)(?= ?(?:m|分)|(?<=h\d\d))"
)

_DAY = 1440
_MAX_LENGTHS = 5
_BACKWARDS = re.compile(
    r"(?i)\b(?:before\w*|earl(?:y|ier)|prior|subtract|minus|back(?:wards)?|behind|ahead of)\b"
    r"|提[前早]|往前|之前|倒推|减"
)
_NOTATION = re.compile(r"(?i)(?:12|24)[- ]?(?:h(?:ou)?r?(?: time| clock| format)|h\b|小时制)|(?:12|24)-hour")
_AN_HOUR = re.compile(r"(?i)(?<!\d )(?<!half )\ban hour\b(?! and a)")


def stand_in(time: str) -> str:
    return f"{minutes_of(time)}.000"


def minutes_shown(found: re.Match[str]) -> int:
    """Of a match of `TIME` or `LENGTH`."""
    return int(found[1]) * 60 + int(found[3]) if found.re is LENGTH else minutes_of(found[0])


def form_of(found: re.Match[str], said: str) -> str:
    """The format that writes a match so. Other times that were said show whether it is padded."""
    if found.re is LENGTH:
        is_padded = found[2] == "h" or re.search(r"(?i)[a-z时] ?0\d ?[m分]", said)
        return f"%-H{found[2]}{'%M' if is_padded else '%-M'}"
    if half := re.search(r"(?i)( ?)([ap])m$", found[0]):
        return f"%-I{'.' if '.' in found[0] else ':'}%M{half[1]}{'%p' if half[2].isupper() else '%P'}"
    if "点" in found[0]:
        return "%-H点%M分"
    is_padded = found[0].startswith("0") or not re.search(r"(?i)(?<![\d:])\d:\d\d(?! ?[ap]m)", said)
    return "%H:%M" if is_padded else "%-H:%M"


def timed_expression(
    times: Sequence[str], request: str, corrections: Sequence[str], answer: Decimal | None
) -> str | None:
    """`times` are those at hand. A time that is the answer is given in minutes."""
    request = TIME.sub(" ", request)
    said = [_AN_HOUR.sub("1 hour", TIME.sub(" ", _NOTATION.sub(" ", text))) for text in corrections]
    starts = [*map(stand_in, times)]
    found = _between(starts[0], starts[1], request, said, answer) if len(starts) == 2 else ()
    moves = (text for start in starts for text in _moved(start, request, said, is_checked=answer is not None))
    texts = (text for way in (found, moves if len(starts) == 1 or answer else ()) for text in way)
    values = ((text, value) for text in texts if (value := value_of(text)) is not None)
    return next((text for text, value in values if answer is None or agrees(value, answer)), None)


def _between(
    start: str, end: str, request: str, said: Sequence[str], answer: Decimal | None
) -> Iterator[str]:
    """In hours, unless only minutes come to the answer. The end may be on the next day."""
    minutes = f"({end} - {start}) % {_DAY}"
    has_figures = any(clause.figures for text in said for clause in clauses_of(text))
    for unit, span in (("hour", f"({minutes} / 60)"), ("minute", f"({minutes})")):
        term = Term(f"{value_of(span):.9f}", frozenset([unit]))
        if text := derive_expression(request, said, read=[term], answer=answer):
            yield from [text.replace(term.text, span)] * (term.text in text)
        if answer is not None or (not has_figures and re.search(r"(?i)hours|小时|工时", " ".join(said))):
            yield span


def _moved(start: str, request: str, said: Sequence[str], *, is_checked: bool) -> Iterator[str]:
    """By every length of time that was said. Only an answer can show that they go different ways."""
    counts = [term for term in quantities_in(request) if not term.unit & {"minute", "hour"}]
    clauses = [clause for text in said for clause in clauses_of(text)]
    roundings = {clause: rule for clause in clauses for rule in read_rules(clause) if rule.kind == "round"}
    asked = [each for clause in clauses_of(request) for each in _lengths(clause, (), needs_a_unit=True)]
    stated = [each for clause in clauses if clause not in roundings for each in _lengths(clause, counts)]
    lengths = [*asked, *(each for each in stated if each not in asked)]
    if not stated or len(lengths) > _MAX_LENGTHS:
        return
    ways = sorted(
        product("-+" if _BACKWARDS.search(" ".join(said)) else "+-", repeat=len(lengths)),
        key=lambda signs: len(set(signs)),
    )
    for signs in ways if is_checked else ways[:1]:
        text = " ".join([start, *map(" ".join, zip(signs, lengths, strict=True))])
        for rule in roundings.values():
            step = rule.operand or "1"
            text = applied(rule, text, step if "hour" not in rule.subject else f"({step} * 60)")
        yield f"({text}) % {_DAY}"


def _lengths(clause: Clause, counts: Sequence[Term], *, needs_a_unit: bool = False) -> Iterator[str]:
    """In minutes. "40 minutes a kilo" is for each of the request's kilos."""
    rate = read_rate(clause)
    count = named(frozenset().union(*rate.per), counts) if rate else None
    count = count or (counts[0] if rate and rate.is_sure and len(counts) == 1 else None)
    for figure in (figure for figure in clause.figures if figure.form == "plain"):
        if figure.unit & {"minute", "hour", "分"} or not (needs_a_unit or figure.unit):
            text = f"{figure.text} * 60" if "hour" in figure.unit else figure.text
            size = f" / {rate.size.text}" if rate and rate.size else ""
            yield f"{count.text}{size} * {text}" if count else text
