"""Finding the calculation from its answer. A guess that has a rival is no finding."""

import math
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from functools import cache

from wengu.learning.instructions.arithmetic.terms import agrees, divisor, factor, product, value_of

MAX_NUMBERS = 5
_MANY = 4

_Tree = str | tuple["_Tree", str, "_Tree"]
_Way = tuple[float, float, _Tree]
"""A value, the value with every number nudged, which tells two methods apart, and how it came about."""


def find_expression(
    numbers: Sequence[str], answer: Decimal, rounding: str = "", in_lots_of: Collection[str] = ()
) -> str | None:
    """The one way to the answer that uses each number once. `rounding` ends it, as `ceil(#)` does.

    A division by one of `in_lots_of` may be rounded up or down, or give its remainder.
    """
    if not 1 < len(numbers) <= MAX_NUMBERS:
        return None

    @cache
    def ways(group: int) -> list[_Way]:
        if group.bit_count() == 1:
            return list(_forms(numbers[group.bit_length() - 1], 1 + 0.0137 * group.bit_length() ** 1.5))
        return _distinct(list(combined(group)))

    def combined(group: int) -> Iterator[_Way]:
        for part in (part for part in range(1, group) if part & group == part):
            for left in ways(part):
                for right in ways(group ^ part):
                    yield from _joined(left, right, is_first=part < group ^ part)
                    if right[2] in in_lots_of and left[2] not in in_lots_of:
                        yield from _in_lots(left, right)

    # Among the thousands of ways to join many numbers, some come within a cent of any round figure.
    may_be_rounded = len(numbers) < _MANY or int(answer.as_tuple().exponent) < -1
    margin, goal = 1 if rounding else 0.0051 if may_be_rounded else 1e-7, float(answer)
    near = _distinct([way for way in combined(2 ** len(numbers) - 1) if abs(way[0] - goal) < margin])
    texts = [(rounding or "#").replace("#", _written(tree)) for _, _, tree in near]
    found = [text for text in texts if agrees(value_of(text), answer)]
    return found[0] if len(found) == 1 else None


def _distinct(ways: Sequence[_Way]) -> list[_Way]:
    return list({round(way[1], 7): way for way in reversed(ways)}.values())


def _forms(text: str, nudge: float) -> Iterator[_Way]:
    value = float(text.rstrip("%")) / (100 if text.endswith("%") else 1)
    yield value, value * nudge, text
    if text.endswith("%"):
        yield 1 + value, 1 + value * nudge, f"(1 + {text})"
        yield 1 - value, 1 - value * nudge, f"(1 - {text})"


def _joined(left: _Way, right: _Way, *, is_first: bool) -> Iterator[_Way]:
    (a, nudged_a, first), (b, nudged_b, second) = left, right
    if is_first:
        yield a * b, nudged_a * nudged_b, (first, "*", second)
    if b and nudged_b:
        yield a / b, nudged_a / nudged_b, (first, "/", second)
    if "%" not in first and "%" not in second:  # a bare percentage is no amount to add
        if is_first:
            yield a + b, nudged_a + nudged_b, (first, "+", second)
        if a > b:
            yield a - b, nudged_a - nudged_b, (first, "-", second)


def _in_lots(amount: _Way, lot: _Way) -> Iterator[_Way]:
    if lot[0] and amount[0] % lot[0]:
        lots, nudged = amount[0] / lot[0], amount[1] / lot[1]
        yield math.ceil(lots), nudged + 0.31, (amount[2], "ceil", lot[2])
        yield math.floor(lots), nudged - 0.31, (amount[2], "floor", lot[2])
        yield amount[0] % lot[0], nudged - 0.73, (amount[2], "left", lot[2])


def _written(tree: _Tree) -> str:
    if isinstance(tree, str):
        return tree
    first, sign, second = _written(tree[0]), tree[1], _written(tree[2])
    if sign == "*":
        # What is left after an allowance is never less than nothing, though this example does not show it.
        is_left = [not isinstance(side, str) and side[1] == "-" for side in (tree[0], tree[2])]
        return product(
            [f"max({text}, 0)" if it else text for text, it in zip((first, second), is_left, strict=True)]
        )
    if sign == "left":
        return f"{first} - floor({factor(first)} / {second}) * {second}"
    if sign.isalpha():
        return f"{sign}({factor(first)} / {second})"
    if sign == "/":
        return f"{factor(first)} / {divisor(second)}"
    return f"{first} {sign} {factor(second) if sign == '-' else second}"
