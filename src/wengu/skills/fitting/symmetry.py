"""Sums whose numbers may change places, so that a request need not say which is which."""

import ast
from dataclasses import replace

from wengu.skills.recipe import Recipe
from wengu.skills.template import parse, slots


def takes_either_order(recipe: Recipe) -> bool:
    """Whether its two numbers give the same reply either way round, as a width and a height give an area."""
    names = [name for name, each in recipe.parameters.items() if each.type == "number" and not each.default]
    if len(names) != 2 or len(recipe.parameters) != 2 or [s.tool for s in recipe.steps] != ["calculate"]:
        return False
    if any(slot.name in names for slot in slots(recipe.reply or "")):
        return False
    expression = str(recipe.steps[0].arguments.get("expression", ""))
    try:
        return _form(expression, names) == _form(expression, names[::-1])
    except (SyntaxError, ValueError, RecursionError):
        return False


def _form(expression: str, names: list[str]) -> str:
    renamed = dict(zip(names, ("first number", "second number"), strict=True))
    text = "".join(
        piece
        if isinstance(piece, str)
        else repr(repr(replace(piece, name=renamed.get(piece.name, piece.name))))
        for piece in parse(expression)
    )
    return _sorted(ast.parse(text.replace("^", "**"), mode="eval").body)


def _sorted(node: ast.expr) -> str:
    """The same for any order of a sum's terms and of a product's factors."""
    if isinstance(node, ast.BinOp):
        is_free = isinstance(node.op, ast.Add | ast.Mult)
        parts = sorted(_operands(node, type(node.op))) if is_free else map(_sorted, (node.left, node.right))
        return f"{type(node.op).__name__}({', '.join(parts)})"
    if isinstance(node, ast.Call) and not node.keywords:
        return f"{ast.unparse(node.func)}({', '.join(map(_sorted, node.args))})"
    return ast.unparse(node)


def _operands(node: ast.expr, operator: type[ast.operator]) -> list[str]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, operator):
        return [*_operands(node.left, operator), *_operands(node.right, operator)]
    return [_sorted(node)]
