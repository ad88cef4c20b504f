"""A figure that depends on a name: "seniors are 120 an hour, juniors 80"."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from wengu.core.language import HAN
from wengu.learning.instructions.arithmetic.rules import Rule
from wengu.learning.instructions.arithmetic.terms import Term
from wengu.memory.figures import cues
from wengu.memory.figures.rates import CHARGE
from wengu.memory.figures.units import MEASURES, keys_of

_NO_NAME = CHARGE | MEASURES | keys_of("member customer client order wrong actually work bill ¤ 人")
_PLACE = re.compile(rf"\b(?:to|in) ([A-Z][a-z]+)|(?:去|[寄发送][到往]|[寄发到])([{HAN}]{{2}})")


def by_name(rules: Sequence[Rule], given: Sequence[Term], request: str) -> list[Rule]:
    """Rules that differ only in a name, of which the request has one, become one choice by that name."""
    return [rule for _, group in groupby(rules, _sort) for rule in _choice(list(group), given, request)]


def _sort(rule: Rule) -> object:
    if rule.figure is None or rule.condition or any(rule.band):
        return id(rule)
    return "price" if rule.is_price else (rule.kind, rule.figure.form)


def _choice(rules: list[Rule], given: Sequence[Term], request: str) -> list[Rule]:
    if len(rules) < 2:
        return rules
    names = [_name(rule, rules, request) for rule in rules]
    asked = [
        found[0] for name in names if name and (found := re.search(_whole(name), request, re.IGNORECASE))
    ]
    if not asked and any(rule.clause.says(cues.OTHERWISE) for rule in rules):
        asked = [english or chinese for english, chinese in _PLACE.findall(request)]
    units = {rule.rate.per for rule in rules if rule.rate and rule.rate.per and rule.kind == "rate"}
    if len(asked) != 1 or not all(names) or len(units) > 1:
        return rules if len(rules) == 2 else [*_choice(rules[:-1], given, request), rules[-1]]
    nouns = [*(unit for per in units for unit in per), *(rule.unit for rule in rules)]
    name = keys_of(asked[0].lower())
    is_counted = any(name & unit for unit in nouns) or any(term.unit and term.unit <= name for term in given)
    is_parallel = len({bool(rule.clause.says(r"#.*\bfor the\b")) for rule in rules}) == 1
    if (
        is_counted
        or not is_parallel
        or any(rule.clause.says(r"^(?:plus|and then)|^[再另还加]") for rule in rules[1:])
    ):
        return rules
    options = ", ".join(
        f'"{each}": {rule.operand}'
        for name, rule in zip(names, rules, strict=True)
        for each in (["*"] if rule.clause.says(cues.OTHERWISE) else _with_its_fellows(name, rule))
    )
    model = next((rule for rule in rules if rule.kind == "rate"), rules[0])
    return [replace(model, operand=f'pick("{asked[0]}", {options})')]


def _with_its_fellows(name: str, rule: Rule) -> list[str]:
    """Several names may share a figure: "London and Paris are 180", or 北京上海每天180."""
    head = rule.clause.shape.partition("#")[0]
    if name.isascii():
        listed = (each.split() for each in re.findall(r"[a-z]+(?: (?:and|or) [a-z]+)+", head))
        return next((words[::2] for words in listed if any(word.startswith(name) for word in words)), [name])
    run = next((each for each in _han_names(head) if name in each), name)
    parts = re.split("[和或及]", run)
    pairs = re.findall("..", run) if len(parts) == 1 and len(run) in (4, 6, 8) else parts
    return list(filter(None, pairs)) if name in (run, *pairs) else [name]


def _han_names(head: str) -> list[str]:
    runs = re.findall(f"[{HAN}]+", head)
    names = (re.sub(r"不对|如果是?|的话|我们的?|会员|客户|地区|^[去到寄发]往?", "", run) for run in runs)
    return [re.split(r"(?<=..)[每是为按打收的加减]|^每", name)[0] for name in names]


def _name(rule: Rule, rules: Sequence[Rule], request: str) -> str:
    """The word that only this rule has, and that the request has too if there is one."""
    others = " ".join(other.clause.shape for other in rules if other is not rule)
    shape = (
        rule.clause.shape.rpartition(":")[2]
        if ":" in rule.clause.shape.partition("#")[0].rstrip(": ")
        else rule.clause.shape
    )
    if letter := re.search(
        r"\b(?:zone|tier|grade|class|band|type|plan|size) ([a-z])\b|\b([a-z]) ?[类级区档]", shape, re.ASCII
    ):
        return (letter[1] or letter[2]).upper()
    words = [word for word in re.findall(r"[a-z]{2,}", shape) if keys_of(word) - _NO_NAME - keys_of(others)]
    words = [re.sub(r"(?<=\w{3}[^s])s$", "", word) for word in words]
    for name in _han_names(shape.partition("#")[0]):
        parts = (
            name[i:j]
            for size in range(len(name), 1, -1)
            for i in range(len(name) - size + 1)
            for j in [i + size]
        )
        words += (
            [next((part for part in parts if part in request and part not in others), name)] if name else []
        )
    return next(
        (word for word in words if re.search(_whole(word), request, re.IGNORECASE)), words[0] if words else ""
    )


def _whole(name: str) -> str:
    return rf"(?<![a-z])(?-i:{name})(?![a-z])" if len(name) == 1 else rf"(?<![a-z]){name}(?:s?(?![a-z]))"
