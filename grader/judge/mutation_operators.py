"""The faults that can be made in one node of a syntax tree.

mutmut and cosmic-ray swap no calls or arguments and drop no factors, which is how numerical code goes
wrong, and most of their changes (`&` for `+`, `None` for an array) fail any test at all.
"""

import ast
import copy
import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, TypeVar

Node = TypeVar("Node", bound=ast.AST)

OPERATORS: dict[type[ast.AST], list[type[ast.AST]]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div, ast.Mod],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.LShift: [ast.RShift],
    ast.RShift: [ast.LShift],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.BitXor: [ast.BitOr],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
ORDER_MATTERS = (ast.Sub, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow, ast.MatMult)

CONFUSED_CALLS = [
    ("min", "max"),
    ("minimum", "maximum"),
    ("argmin", "argmax"),
    ("sum", "mean"),
    ("cumsum", "cumprod"),
    ("std", "var"),
    ("any", "all"),
    ("floor", "ceil"),
    ("exp", "log"),
    ("sin", "cos"),
    ("zeros", "ones"),
    ("zeros_like", "ones_like"),
    ("sort", "argsort"),
    ("bisect_left", "bisect_right"),
    ("lower", "upper"),
    ("lstrip", "rstrip"),
    ("startswith", "endswith"),
]
OTHER_CALL = dict(CONFUSED_CALLS) | {second: first for first, second in CONFUSED_CALLS}
# Calls whose arguments can change places harmlessly.
SYMMETRIC = {"min", "max", "minimum", "maximum", "hypot", "gcd", "logaddexp", "isclose", "allclose"}
# Calls that only change a value's type or owner, so that leaving them out is seldom a fault.
CONVERSIONS = {"array", "asarray", "bool", "float", "list", "tuple"}
# Keywords that guard against misuse, or choose how a value is stored.
PRECAUTIONS = {"dtype", "strict"}


def faults(node: ast.AST) -> Iterator[ast.AST]:
    """Nodes to put in the place of `node`."""
    match node:
        case ast.Constant():
            yield from map(ast.Constant, _other_values(node.value))
        case ast.BinOp():
            yield from _other_operators(node)
            yield from (node.left, node.right)
            if isinstance(node.op, ORDER_MATTERS):
                yield changed(node, left=node.right, right=node.left)
        case ast.BoolOp():
            yield from _other_operators(node)
            yield from node.values
        case ast.UnaryOp() if not isinstance(node.op, ast.UAdd):
            yield node.operand
        case ast.Compare():
            for index, operator in enumerate(node.ops):
                for other in OPERATORS[type(operator)]:
                    yield changed(node, ops=[*node.ops[:index], other(), *node.ops[index + 1 :]])
        case ast.IfExp():
            yield from (node.body, node.orelse)
        case ast.Call():
            yield from _faulty_calls(node)
        case ast.AugAssign():
            yield from _other_operators(node)
            yield ast.copy_location(ast.Assign([node.target], node.value), node)
            yield ast.Pass()
        case ast.Break():
            yield ast.Continue()
        case ast.Continue():
            yield from (ast.Break(), ast.Pass())
        case ast.Assign() | ast.AnnAssign() | ast.Expr() | ast.Delete() | ast.Raise() | ast.Return():
            yield ast.Pass()


def _other_values(value: object) -> list[Any]:
    match value:
        case bool():
            return [not value]
        case int():
            return [value + 1, value - 1]
        case float() if math.isfinite(value):
            return [value * 2, value / 2] if value else [1.0]
        case str():
            return [{"left": "right", "right": "left", "stable": "quicksort"}.get(value, value + "?")]
    return []


def _other_operators(node: ast.BinOp | ast.BoolOp | ast.AugAssign) -> list[ast.AST]:
    return [changed(node, op=other()) for other in OPERATORS[type(node.op)]]


def _faulty_calls(call: ast.Call) -> Iterator[ast.AST]:
    function = call.func
    name = function.attr if isinstance(function, ast.Attribute) else getattr(function, "id", "")
    if name in OTHER_CALL:
        field = "attr" if isinstance(function, ast.Attribute) else "id"
        yield changed(call, func=changed(function, **{field: OTHER_CALL[name]}))
    if name not in SYMMETRIC:
        for index, (first, second) in enumerate(pairwise(call.args)):
            yield changed(call, args=[*call.args[:index], second, first, *call.args[index + 2 :]])
    for keyword in call.keywords:
        if keyword.arg not in PRECAUTIONS:
            yield changed(call, keywords=[other for other in call.keywords if other is not keyword])
    if name not in CONVERSIONS:
        # The call left out: `x` for `abs(x)`, `x.copy()` or `max(x, 0)`.
        yield from call.args[: 2 if name in SYMMETRIC else 1]
        if isinstance(function, ast.Attribute) and not call.args:
            yield function.value


def changed(node: Node, **fields: object) -> Node:
    other = copy.copy(node)
    vars(other).update(fields)
    return other
