"""What the corrections state and a calculation leaves out. One example need not reach a cap to have one."""

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from itertools import product

from wengu.core.errors import ToolError
from wengu.core.frozen import frozen
from wengu.core.messages import ToolCall
from wengu.learning.instructions.arithmetic.rules import Rule, read_rules
from wengu.learning.instructions.arithmetic.terms import agrees, value_of
from wengu.memory.figures import cues
from wengu.memory.figures.clauses import clauses_of, figures_in
from wengu.memory.figures.units import MONEY, SIZES
from wengu.skills.recipe import strings_in
from wengu.skills.values import QUOTED
from wengu.tools.arithmetic.notation import parse

_NUMBER = re.compile(r"\d{1,15}(?:\.\d{1,15})?")
_SENTENCE = re.compile(r"[.!?](?: |$)|[。！？\n]")
_OF_THE_REPLY = (
    r"(?i:\b(?:answer|reply|respond|keep it)\b[a-z ]{0,30}\d+ (?:words?|sentences?|lines?|characters)\b"
    r"(?: or (?:less|fewer)| at most| max\b)?|\b(?:at most|no more than) \d decimal)"
    r"|(?:回答|回复)[^\d，。；]{0,8}\d+ ?个?[字句行](?:话?以内)?|最多(?:保留)?\d位小数"
)
_OF_THE_TELLING = (
    r"(?i:\bstep \d\b:?|\b(?:two|three|four|\d) (?:things|mistakes|changes|steps|rules)\b:?"
    r"|\b(?:told you|said(?: it| this)?|asked(?: you)?) (?:twice|\w+ times))"
    r"|(?<![^\s:：])(?<![*/+×,-] )\d[)）](?= ?[^\s*/+×-])"  # a list's "2)", but no formula's
    r"|[说讲][了过].[遍次]|第[\d一二三四五]步|[两三]个(?:问题|地方)"
)
_NO_RULE = re.compile(
    rf"{QUOTED}|{_OF_THE_REPLY}|{_OF_THE_TELLING}"
    r"|(?:\blike\b|\be\.g\.|比如|例如|像).*|[^.,;，。；]*=[^,;，。；]*"
)
_IS_FORMER_OR_A_RESULT = (
    r"(?:\b(?:was|were|used to \w+|(?:up|down|changed?) from|not (?:the|that|your)|^so (?:about|roughly))"
    r"|(?:去年|原来|原先|以前|之前)[是收按]?|^所以大[约概]是?) ?#"
)
_TIMES = frozenset(["minute", "hour", "day", "week", "month", "year"])
_IS_WAIVED = r"\b(?:is|are) free\b|免费|包邮"
_LIMITERS = ("min", "max", "ceil", "floor")


@frozen
class _Work:
    used: frozenset[Decimal]
    """Every number in the calls."""
    limits: frozenset[Decimal]
    """Those that something is compared with, or held to."""
    seen: frozenset[Decimal]
    """Those that a correction may repeat: the request's, the outcome's and each subtotal."""
    formulas: str
    is_timed: bool
    """Whether the request or the outcome gives a length of time."""


def unheeded(messages: Sequence[str], calls: Sequence[ToolCall], outcome: str) -> list[str]:
    """The clauses of the corrections that the calls do not carry out. `outcome` is all that those gave."""
    work = _work(calls, messages[0], outcome)
    if not work.formulas or any(call.name in ("terminal", "execute_code") for call in calls):
        return []
    said = [_sentences(text) for text in messages[1:]]
    missed = [
        rule
        for n, sentences in enumerate(said)
        for rules in sentences
        for rule in _missed(rules, work, is_first=not n)
        if not _is_overruled(rule, [r for later in said[n + 1 :] for each in later for r in each], work)
    ]
    return list(dict.fromkeys(rule.clause.text for rule in missed))


@lru_cache(maxsize=16)
def _sentences(text: str) -> list[list[Rule]]:
    sentences = _SENTENCE.split(_NO_RULE.sub(",", text))
    return [[rule for clause in clauses_of(each) for rule in read_rules(clause)] for each in sentences]


def _missed(rules: Sequence[Rule], work: _Work, *, is_first: bool) -> Iterator[Rule]:
    """A figure with no verb counts only beside one that is used, since it may be a result."""
    is_a_list = is_first and any(rule.figure and _is_among(rule, work.used) for rule in rules)
    for rule in rules:
        if rule.clause.says(cues.DENIED) and rule.kind not in ("least", "most"):
            continue
        is_a_rule = rule.kind != "bare" or (is_a_list and not rule.clause.says(_IS_FORMER_OR_A_RESULT))
        is_met = _is_heeded(rule, work) or _is_folded(rule, rules, work)
        if is_a_rule and not is_met and not _is_an_aside(rule, rules, work):
            yield rule


def _is_an_aside(rule: Rule, beside: Sequence[Rule], work: _Work) -> bool:
    """A length of time beside a price that no time enters: "38 a session, due within 14 days"."""
    is_timed = work.is_timed or any(
        (each.unit | each.per) & _TIMES for each in beside if each.figure and _is_among(each, work.used)
    )
    return rule.kind in ("bare", "rate") and bool(rule.unit & _TIMES) and not is_timed


def _is_folded(rule: Rule, beside: Sequence[Rule], work: _Work) -> bool:
    """Two fees that the calculation has as their sum."""
    own = _fee(rule)
    return bool(own) and any(own + _fee(each) in work.used for each in beside if each != rule and _fee(each))


def _fee(rule: Rule) -> Decimal:
    return rule.figure.value if rule.figure and rule.kind in ("add", "bare") else Decimal(0)


def _is_heeded(rule: Rule, work: _Work) -> bool:
    if rule.kind == "round":
        return rule.how == "round" or bool(re.search(r"ceil|floor|//|max\(", work.formulas))
    if rule.kind == "waive":
        return not rule.clause.says(_IS_WAIVED) or bool(work.limits) or " - " in work.formulas
    if rule.how == "percentage" or value_of(rule.operand) in (None, 0, 1):
        return True
    if rule.kind in ("least", "most"):
        return _is_among(rule, work.limits)
    if rule.kind == "condition":  # "the hours over 37" may simply be taken off
        is_taken_off = re.search(rf"- ?{re.escape(rule.operand)}(?![\d.])", work.formulas)
        return _is_among(rule, work.limits) or bool(is_taken_off)
    stated = rule.figure.value if rule.figure else Decimal(0)
    return _is_among(rule, work.used) or any(agrees(number, stated) for number in work.seen)


def _is_among(rule: Rule, numbers: frozenset[Decimal]) -> bool:
    """As it was said, in another unit, or as the factor that a percentage comes to."""
    value = value_of(rule.operand) or Decimal(0)
    sizes = [size for units, size in SIZES.items() if rule.unit & {*units}]
    forms = {value, *(value * size for size in sizes), *(value / size for size in sizes)}
    if value and (rule.figure is None or rule.figure.form != "plain"):
        forms |= {1 / value, *(n * share for n in (1, 10, 100) for share in (value, 1 + value, 1 - value))}
    elif rule.kind == "condition":  # "up to 199" and "from 200" are one edge
        forms |= {value - 1, value + 1}
    elif value < 1 or MONEY in (rule.figure.unit if rule.figure else ()):
        forms.add(value * 100)
    return any(abs(form - number) < Decimal("1e-6") for form, number in product(forms, numbers))


def _is_overruled(rule: Rule, later: Sequence[Rule], work: _Work) -> bool:
    """A later correction denies its figure, or gives another in its place that the work uses."""
    for other in later:
        if other.figure and rule.figure and other.clause.says(cues.DENIED) and other.operand == rule.operand:
            return True
        is_new = other.figure and other.figure.value not in work.seen and other.operand != rule.operand
        is_alike = other.kind == rule.kind or (other.kind == "bare" and len(later) < 3)
        if is_new and is_alike and _is_among(other, work.used):
            return True
    return False


def _work(calls: Sequence[ToolCall], request: str, outcome: str) -> _Work:
    shown = f"{request} {outcome}"
    figures = figures_in(shown[:2000])
    operations = [each for call in calls for each in call.arguments.get("operations") or ()]
    operations = [each for each in operations if isinstance(each, dict)]
    formulas = [str(call.arguments.get("expression", "")) for call in calls if call.name == "calculate"]
    formulas += [re.sub(r"<[^<>=]+>", "1", str(each["compute"])) for each in operations if "compute" in each]
    parts = [part for formula in formulas for part in _parts(formula)]
    limiting = [*(text for text, limits in parts if limits), *strings_in([*map(_tests, operations)])]
    subtotals = {value for text, _ in parts if " " in text and (value := value_of(text)) is not None}
    return _Work(
        _numbers(" ".join(strings_in([call.arguments for call in calls]))),
        _numbers(" ".join(limiting)),
        _numbers(shown) | subtotals | {figure.value for figure in figures},
        " ".join(formulas),
        any(figure.unit & _TIMES for figure in figures),
    )


def _tests(operation: dict[str, object]) -> object:
    return None if "compute" in operation else operation


def _parts(formula: str) -> Iterator[tuple[str, bool]]:
    """Each subexpression, and whether it is a limit: one side of a comparison, a bound or a lot's size."""
    with suppress(ToolError):
        nodes = list(ast.walk(parse(formula)))
        limits = {id(side) for node in nodes for side in _limiting(node)}
        for node in nodes:
            if isinstance(node, ast.BinOp | ast.Call | ast.Constant):
                yield ast.unparse(node).replace("'", ""), id(node) in limits


def _limiting(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.Compare(left, _, others):
            return [left, *others]
        case ast.Call(ast.Name(name), arguments) if name in _LIMITERS:
            return arguments
    return []


def _numbers(text: str) -> frozenset[Decimal]:
    return frozenset(map(Decimal, _NUMBER.findall(re.sub(r"(?<=\d),(?=\d{3}\b)", "", text))))
