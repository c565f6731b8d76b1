"""Edits of operators, comparisons, conditions, indices and displays."""

import ast
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from grader.judge.find_line.edits.place import (
    COLLECTION,
    NUMBER,
    SEQUENCE,
    Place,
    fill,
    is_own_attribute,
    one_of,
)
from grader.judge.find_line.program import Change, Edit
from grader.judge.mutation_operators import OPERATORS, ORDER_MATTERS, changed

_ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow)
_ORDERS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq)
_OFTEN_CONFUSED: list[set[type[ast.AST]]] = [
    {ast.Lt, ast.LtE},
    {ast.Gt, ast.GtE},
    {ast.Is, ast.Eq},
    {ast.IsNot, ast.NotEq},
    {ast.Div, ast.FloorDiv},
    {ast.BitXor, ast.Pow},
]
_LONGEST_DISPLAY = 12


def other_operators(operator: ast.AST) -> Iterator[tuple[float, Any]]:
    kind = type(operator)
    for pair in _OFTEN_CONFUSED:
        if kind in pair:
            yield 1, (pair - {kind}).pop()()
    yield from ((2, other()) for other in OPERATORS[kind])
    for cost, family in ((3, _ORDERS), (3.5, _ARITHMETIC), (3, (ast.BitAnd, ast.BitOr, ast.BitXor))):
        if kind in family:
            # A power of large numbers takes long, and cannot be interrupted.
            yield from ((cost + 2 * (other is ast.Pow), other()) for other in family if other is not kind)


def expression_edits(place: Place) -> Iterator[Edit]:
    match node := place.node:
        case ast.BinOp():
            yield from _arithmetic(place, node)
        case ast.Compare():
            yield from _comparisons(place, node)
        case ast.BoolOp():
            yield from _logic(place, node)
        case ast.UnaryOp():
            yield place.replace(2.5, node.operand, ("without", type(node.op)))
        case ast.IfExp():
            yield from (place.replace(4, branch) for branch in (node.body, node.orelse))
        case ast.Attribute() if place.is_read and place.key != "func" and not is_own_attribute(node):
            yield place.replace(3, node.value, ("without", node.attr))
        case ast.Subscript():
            yield from _subscripts(place, node)
        case ast.Slice():
            yield from _slices(place, node)
        case ast.Tuple() | ast.List() | ast.Set() if len(node.elts) <= _LONGEST_DISPLAY:
            yield from _displays(place, node)
        case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
            yield from _comprehensions(place, node)
        case ast.FormattedValue() if node.format_spec is None:
            for spec in (".2f", ".1f", "02d"):
                yield place.change(3.5, "format_spec", ast.JoinedStr([ast.Constant(spec)]), spec)
    if place.is_condition:
        yield from _conditions(place)


def _arithmetic(place: Place, node: ast.BinOp) -> Iterator[Edit]:
    left, right, kind = node.left, node.right, type(node.op)
    for cost, operator in other_operators(node.op):
        if isinstance(operator, ast.Add) or place.may_be({*NUMBER, "array", "set", "object", "bool"}, left):
            yield place.change(cost, "op", operator, (kind, type(operator)))
    for kept, dropped in ((left, right), (right, left)):
        cost = 2 if isinstance(dropped, ast.Constant) else 3
        yield place.replace(cost, kept, ("without", kind, ast.unparse(dropped)))
    if isinstance(node.op, ORDER_MATTERS) or place.may_be({"str", "list", "tuple", "dict"}):
        yield place.replace(2.5, changed(node, left=right, right=left), ("swap", kind))
    if kind is ast.Add and place.may_be(NUMBER):
        yield from (place.rewrite(4, f"{pick}(A, B)", A=left, B=right) for pick in ("max", "min"))
        if isinstance(left, ast.BinOp):
            yield place.rewrite(4.5, "A + max(B, C)", A=left.left, B=left.right, C=right)
    # Brackets that are missing, or misplaced.
    if isinstance(left, ast.BinOp):
        yield place.replace(2.5, changed(left, right=changed(node, left=left.right)))
    if isinstance(right, ast.BinOp):
        yield place.replace(2.5, changed(right, left=changed(node, right=right.left)))
    if isinstance(left, ast.Call) and left.args:
        yield place.replace(3.5, changed(left, args=[changed(node, left=left.args[0]), *left.args[1:]]))
    if kind is ast.Mult and isinstance(left, ast.List) and len(left.elts) == 1:
        if not isinstance(left.elts[0], ast.Constant):
            yield place.rewrite(1, "[A for _ in range(B)]", A=left.elts[0], B=right)
    elif kind is ast.Mult and "array" in place.kinds_of(left):
        yield place.change(3, "op", ast.MatMult())


def _comparisons(place: Place, node: ast.Compare) -> Iterator[Edit]:
    for index, operator in enumerate(node.ops):
        for cost, other in other_operators(operator):
            yield place.edit(cost, Change(node.ops, index, other), pattern=(type(operator), type(other)))
    if len(node.ops) == 2:
        strict = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
        yield place.change(2, "ops", [strict.get(type(one), type(one))() for one in node.ops])
    elif isinstance(node.ops[0], ast.In | ast.NotIn):
        yield place.replace(4, changed(node, left=node.comparators[0], comparators=[node.left]))
    elif isinstance(node.ops[0], ast.Eq) and "float" in place.kinds_of(node.left):
        yield place.rewrite(3, "abs(A - B) < 1e-9", A=node.left, B=node.comparators[0])
    # Both sides lack the same conversion.
    sides = [node.left, *node.comparators]
    conversions = [
        f"{table}[A]" for table, kinds in place.scope.variables.items() if kinds & {"dict", "list"}
    ]
    conversions += ["len(A)", "A.lower()", "int(A)"] if place.may_be(COLLECTION, node.left) else ["abs(A)"]
    for template in conversions:
        first, *rest = (fill(template, A=side) for side in sides)
        yield place.replace(4, changed(node, left=first, comparators=rest))


def _logic(place: Place, node: ast.BoolOp) -> Iterator[Edit]:
    values, other = node.values, OPERATORS[type(node.op)][0]()
    yield place.change(1.5, "op", other, type(other))
    for index, value in enumerate(values):
        yield place.change(3, "values", values[:index] + values[index + 1 :])
        if isinstance(value, ast.BoolOp) and index in (0, len(values) - 1):
            inner = [*values[:-1], value.values[0]] if index else [value.values[-1], *values[1:]]
            group = changed(node, values=inner)
            regrouped = [group, *value.values[1:]] if index else [*value.values[:-1], group]
            yield place.replace(2, changed(value, values=regrouped))
    yield place.change(2.5, "values", values[::-1])
    if isinstance(first := values[0], ast.Compare):  # `x == 1 or 2`
        rest = [
            one if isinstance(one, ast.Compare) else changed(first, comparators=[one]) for one in values[1:]
        ]
        yield place.change(1, "values", [first, *rest])


def _conditions(place: Place) -> Iterator[Edit]:
    if not isinstance(place.node, ast.Compare | ast.BoolOp | ast.UnaryOp) and place.kinds != {"bool"}:
        yield place.rewrite(2, "E is not None")
    if isinstance(place.node, ast.Compare) and isinstance(place.node.ops[0], ast.Is | ast.IsNot):
        yield place.rewrite(3, "not A" if isinstance(place.node.ops[0], ast.Is) else "A", A=place.node.left)
    yield place.rewrite(3, "not E")
    if isinstance(node := place.node, ast.Compare) and isinstance(node.ops[0], ast.Lt | ast.LtE):
        yield place.rewrite(3.5, "0 <= A and E", A=node.left)._replace(pattern="lower bound")
    if isinstance(place.parent, ast.BoolOp | ast.UnaryOp):
        return
    for node in ast.walk(place.node):
        if isinstance(node, ast.Subscript) and not isinstance(node.slice, ast.Slice | ast.Tuple):
            for guard in ("A and E", "not A or E", "B < len(A) and E", "B >= 0 and E", "B in A and E"):
                yield place.rewrite(3.5, guard, A=node.value, B=node.slice)
    scope = place.scope
    tests = [f"{no}{name}" for name in scope.of_kind({*COLLECTION, "bool", "none"}) for no in ("", "not ")]
    tests += [f"{name} {test}" for name in scope.of_kind(NUMBER) for test in ("> 0", "<= 0", "== 0", "!= 0")]
    for test in tests:
        yield place.rewrite(4 + one_of(len(tests)), f"{test} and E")
        yield place.rewrite(4 + one_of(len(tests)), f"{test} or E")
    for first, second in combinations(scope.of_kind(NUMBER)[:6], 2):
        for order in ("<", ">", "!="):
            yield place.rewrite(7, f"E and {first} {order} {second}")


def _subscripts(place: Place, node: ast.Subscript) -> Iterator[Edit]:
    value, index = node.value, node.slice
    if isinstance(value, ast.Subscript):
        yield place.replace(3, changed(node, value=changed(value, slice=index), slice=value.slice), "[j][i]")
    if not place.is_read:
        if isinstance(index, ast.Slice):
            yield place.replace(3, value)
        return
    yield place.replace(3.5, value, ("without index", ast.unparse(index)))
    if isinstance(index, ast.Slice | ast.Tuple):
        return
    if place.may_be({"dict"}, value):
        for default in ("None", "0", "[]"):
            yield place.rewrite(2.5, f"A.get(B, {default})", A=value, B=index)
        yield place.rewrite(3.5, "A.setdefault(B, [])", A=value, B=index)
    if place.may_be(SEQUENCE, value):
        for template in ("A[B:]", "A[:B]", "A[B % len(A)]", "A.pop(B)"):
            yield place.rewrite(4.5, template, A=value, B=index)
        if ast.unparse(index) in ("0", "-1"):  # As if it were sorted.
            yield from (place.rewrite(3.5, template, A=value) for template in ("max(A)", "min(A)"))
    if "array" in place.kinds_of(value):
        yield place.rewrite(3.5, "A[:, B]", A=value, B=index)
    if not isinstance(index, ast.Constant | ast.Name):
        yield place.replace(4, index)


def _slices(place: Place, node: ast.Slice) -> Iterator[Edit]:
    yield place.replace(3, ast.Slice(node.upper, node.lower, node.step))
    for field, usual in (("lower", ["1"]), ("upper", ["-1"]), ("step", ["-1", "2"])):
        if bound := getattr(node, field):
            yield place.change(3, field, None)
            yield place.replace(4, bound)
            continue
        yield from (place.change(3, field, fill(text)) for text in usual)
        for name in place.scope.of_kind({"int"}) if field != "step" else ():
            yield place.change(4.5, field, fill(name))


def _displays(place: Place, node: ast.Tuple | ast.List | ast.Set) -> Iterator[Edit]:
    items = node.elts
    for first, second in combinations(range(len(items)), 2):
        if second == first + 1 or len(items) <= 4:
            swap = Change(items, first, items[second]), Change(items, second, items[first])
            yield place.edit(2 + one_of(len(items)), *swap)
    if not place.is_read:
        return
    for index in range(len(items)):
        yield place.change(4, "elts", items[:index] + items[index + 1 :])
    for other in {ast.Tuple, ast.List} - {type(node)}:
        yield place.replace(3.5, other(items, ast.Load()), (type(node), other))
    if not items:
        extras = ["[]", "0", "1", "''", *place.scope.variables]
        yield from (place.rewrite(3 + one_of(len(extras)), f"[{extra}]") for extra in extras)
    elif all(isinstance(item, ast.Constant) and type(item.value) is str for item in items):
        for text in [*place.clues.characters, *place.clues.texts[:20]]:
            yield place.change(5.5, "elts", [*items, ast.Constant(text)])
    elif all(isinstance(item, ast.Tuple) and len(item.elts) == 2 for item in items):  # Steps on a grid.
        for step in ((row, column) for row in (-1, 0, 1) for column in (-1, 0, 1)):
            yield place.change(4.5, "elts", [*items, fill(str(step))])


def _comprehensions(place: Place, node: Any) -> Iterator[Edit]:
    for loop in node.generators:
        if loop.ifs:
            yield place.edit(3.5, Change(vars(loop), "ifs", []))
        yield place.edit(4.5, Change(vars(loop), "ifs", [*loop.ifs, loop.target]))
    if len(node.generators) == 2:
        yield place.change(3, "generators", node.generators[::-1])
    if isinstance(node, ast.DictComp):
        yield place.replace(3, changed(node, key=node.value, value=node.key))
