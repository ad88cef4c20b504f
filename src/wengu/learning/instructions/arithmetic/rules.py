"""What one clause of an explanation tells us to do."""

import re
from dataclasses import replace
from typing import Literal

from wengu.core.frozen import frozen
from wengu.learning.instructions.arithmetic.terms import spelled
from wengu.memory.figures import cues
from wengu.memory.figures.clauses import Clause, Figure
from wengu.memory.figures.rates import Rate, read_rate
from wengu.memory.figures.units import DIMENSIONS, MONEY, Keys, keys_of, leading_keys

Kind = Literal[
    "rate", "add", "subtract", "multiply", "divide", "raise", "lower", "round", "least", "most", "free",
    "base", "condition", "waive", "shortfall", "bare",
]  # fmt: skip


@frozen
class Rule:
    kind: Kind
    clause: Clause
    figure: Figure | None = None
    operand: str = ""
    """The number to work with. With none, `object` names it."""
    subject: Keys = frozenset()
    """The words that may name what it works on."""
    object: Keys = frozenset()
    rate: Rate | None = None
    how: str = ""
    """The rounding function, the comparison of a condition, or "sum", "difference" or "percentage"."""
    condition: "Rule | None" = None
    band: tuple[str, str] = ("", "")
    """From where and up to where a rate holds."""

    @property
    def unit(self) -> Keys:
        unit = self.figure.unit - {MONEY} if self.figure else frozenset()
        return unit - DIMENSIONS or unit

    @property
    def per(self) -> Keys:
        return frozenset().union(*self.rate.per) if self.rate else frozenset()

    @property
    def figures(self) -> list[Figure]:
        """Its own, the size of its batch, and its threshold."""
        figures = (self.figure, self.rate and self.rate.size, self.condition and self.condition.figure)
        return [figure for figure in figures if figure]

    @property
    def is_price(self) -> bool:
        return self.kind in ("rate", "bare") and self.figure is not None and self.figure.form == "plain"


_BY_NAME: tuple[tuple[Kind, str], ...] = (
    ("divide", cues.DIVIDE),
    ("multiply", cues.MULTIPLY),
    ("subtract", cues.SUBTRACT),
    ("add", cues.ADD),
)
_NO_ROUNDING = r"(?:\b(?:no|not|never|without)|n't) round|[不别][用要]?(?:取整|四舍|抹|进位)"
_IN_WORDS = (
    (r"\b(?:doubl(?:e|ed|ing)|twice)\b|翻倍|双倍|加倍", "2"),
    (r"\btripled?\b", "3"),
    (r"time and a half", "1.5"),
    (r"\ba third\b", "(1 / 3)"),
    (r"\ba quarter\b", "0.25"),
    (r"\bhal(?:f|ved?)\b|一半|减半|半价|对折", "0.5"),
)


def read_rules(clause: Clause) -> list[Rule]:
    """A clause with a number that no rule explains gives a "bare" one."""
    if rounding := _rounding(clause):
        return rounding
    if found := clause.says(cues.AS_A_PERCENTAGE):
        rest = replace(clause, shape=clause.shape.replace(found[0], " " * len(found[0])))
        return [*read_rules(rest), Rule("multiply", clause, operand="100", how="percentage")]
    if not clause.figures:
        return _without_number(clause)
    if (found := clause.says(cues.SHORTFALL)) and (level := clause.figure_after(found.start())):
        return [Rule("shortfall", clause, level, level.text, clause.keys)]
    if bounded := _with_threshold(clause):
        return bounded
    if (rate := read_rate(clause)) and (rate.size or len(clause.figures) == 1):
        return [_rule(clause, rate.amount)]
    if len(clause.figures) == 2 and clause.says(
        r"^[^#]*#[^#]*(?:\b(?:is|are|makes?|needs?|for|costs?)\b|=|是|等于|需要)"
    ):
        size, amount = clause.figures[:: -1 if clause.says(r"#[^#]*\bfor\b") else 1]
        if size.unit and size.form == amount.form == "plain":
            return [
                Rule(
                    "rate",
                    clause,
                    amount,
                    spelled(amount),
                    clause.keys,
                    rate=Rate(amount, (size.unit,), size),
                )
            ]
    return [_rule(_around(clause, figure), figure) for figure in clause.figures]


def _around(clause: Clause, figure: Figure) -> Clause:
    """The clause from the figure before this one to the figure after it."""
    start = clause.shape.rfind("#", 0, figure.at) + 1
    end = clause.shape.find("#", figure.at + 1)
    shape = " " * start + clause.shape[start : end if end > 0 else None]
    if end > 0:
        shape = shape[: figure.at + 1 + leading_keys(shape[figure.at + 1 :])[1]]
    return Clause(clause.text, shape, (figure,))


def _rule(clause: Clause, figure: Figure) -> Rule:
    rate = read_rate(clause)
    return Rule(_kind(clause, figure, rate), clause, figure, spelled(figure), clause.keys, rate=rate)


def _kind(clause: Clause, figure: Figure, rate: Rate | None) -> Kind:
    if figure.form == "discount":
        return "multiply"
    if figure.form == "percent":
        return percent_kind(clause)
    if clause.says(cues.LEAST):
        return "least"
    if clause.says(cues.MOST):
        return "most"
    if clause.says(cues.FREE) and not clause.says(r"included in"):
        return "free"
    if clause.says(cues.DIVIDE):
        return "divide"
    if rate and rate.is_sure:
        return "rate"
    is_fee = clause.says(cues.FEE) and not clause.says(r"\brate\b|汇率")
    return next((kind for kind, cue in _BY_NAME if clause.says(cue)), "add" if is_fee else "bare")


def percent_kind(clause: Clause) -> Kind:
    if clause.says(cues.DIVIDE):
        return "divide"
    if clause.says(r"(?:乘以?|times|multipl\w+ (?:\w+ )?by) ?#"):
        return "multiply"
    if clause.says(cues.SUBTRACT):
        return "lower"
    if clause.says(cues.ADD) or clause.says("服务费"):
        return "raise"
    if clause.says(cues.MULTIPLY) or clause.says(cues.SHARE):
        return "multiply"
    return "raise" if clause.says(cues.MARKUP) else "bare"


def _without_number(clause: Clause) -> list[Rule]:
    for pattern, operand in _IN_WORDS:
        if clause.says(pattern):
            return [Rule("multiply", clause, None, operand, clause.keys)]
    if clause.says(cues.WAIVED):
        return [Rule("waive", clause, subject=clause.keys)]
    if clause.says(cues.DIFFERENCE):
        return [Rule("subtract", clause, how="difference")]
    if clause.says(r"\b(?:sum|together)\b|之和|相加|加起来"):
        return [Rule("add", clause, how="sum")]
    for kind, cue in _BY_NAME:
        if found := clause.says(cue):
            before, after = clause.shape[: found.start()], clause.shape[found.end() :]
            first, link, second = (*re.split(r"\b(by|from|to)\b", after, maxsplit=1), "", "")[:3]
            if link and keys_of(first):
                before, after = (first, second) if link == "by" else (second, first)
            if found[0] == "on top" and not after.startswith(" of"):
                before, after = "", before  # "parts go on top"
            how = "sum" if kind == "add" and clause.says(r"\badd(?: up)? \w.* and \w") else ""
            return [Rule(kind, clause, subject=keys_of(before), object=keys_of(after), how=how)]
    return []


def _rounding(clause: Clause) -> list[Rule]:
    how = next((name for name, cue in cues.ROUNDING if clause.says(cue)), None)
    if how is None or clause.says(_NO_ROUNDING):
        return []
    rule = Rule("round", clause, subject=clause.keys, how=how)
    if places := clause.says(r"[#每][ -]?(?:dec|d\.?p\b|place|digit|位)"):
        figure = next((figure for figure in clause.figures if figure.at == places.start()), None)
        shape = f"{clause.shape[: places.start()]}{' ' * len(clause.shape[places.start() :])}"
        before = tuple(each for each in clause.figures if each.at < places.start())
        earlier = read_rules(Clause(clause.text, shape, before)) if before and "round" not in shape else []
        return [
            *earlier,
            replace(rule, operand=f"{figure.text if figure else 1} places", subject=frozenset()),
        ]
    if clause.says(r"\b(?:cents?|penny)\b|到分(?!钟)"):
        return [replace(rule, operand="2 places")]
    if (
        (rate := read_rate(clause))
        and rate.is_sure
        and not clause.says(r"nearest|(?:up|down) to #|不[足满到够]|倍")
    ):
        return [_rule(clause, rate.amount), replace(rule, operand=rate.size.text if rate.size else "")]
    steps = [figure.text for figure in clause.figures if figure.value != 1]
    steps += [step for word, step in cues.STEPS if clause.says(word) and not clause.says(r"n't|\bno\b")]
    return [replace(rule, operand=steps[0] if steps else "", figure=next(iter(clause.figures), None))]


def _with_threshold(clause: Clause) -> list[Rule]:
    """ "The first 3 km are 10", "2 a km beyond 3" and "30 off over 200"."""
    if len(clause.figures) == 3 and (span := clause.says(r"#( ?(?:[到至~-]|to) ?)#")):  # a band in the middle
        shape = f"{clause.shape[: span.start()]}{' ' * (len(span[0]) - 1)}{clause.shape[span.end() - 1 :]}"
        _, top, price = clause.figures
        rest = Clause(clause.text, shape.replace("#", " ", 1), (price,))
        return [Rule("condition", clause, top, top.text, clause.keys, how="<="), *read_rules(rest)]
    for how, cue in cues.THRESHOLDS:
        found = clause.says(cue)
        if not found or not (limit := clause.figure_after(found.start())) or limit.form != "plain":
            continue
        others = tuple(figure for figure in clause.figures if figure is not limit)
        unit = clause.shape[limit.at + 1 :]
        end = max(found.end(), limit.at + 1 + leading_keys(re.split(cues.WAIVED, unit)[0])[1])
        shape = clause.shape[: found.start()] + " " * (end - found.start()) + clause.shape[end:]
        rest = Clause(clause.text, shape, others)
        if not others and how in ("first", "<=") and clause.says(cues.FREE) and not clause.says(cues.FEE):
            return [Rule("free", clause, limit, limit.text, clause.keys)]
        if not others and _is_a_bound(clause, how):
            return []
        how = opposite(how) if clause.says(r"\b(?:unless|except)\b|除非") else how
        return [Rule("condition", clause, limit, limit.text, clause.keys, how=how), *read_rules(rest)]
    return []


def _is_a_bound(clause: Clause, how: str) -> bool:
    """ "Never more than 19" holds the result to that, and asks for no test."""
    if clause.says(r"\b(?:if|when|unless)\b|如果"):
        return False
    if how == "<=":
        return not clause.says(r"\bfor\b|内|以下")
    return bool(clause.says(cues.MOST) or clause.says(cues.LEAST))


def opposite(comparison: str) -> str:
    return {">": "<=", ">=": "<", "<": ">="}.get(comparison, ">")
