"""Edits that change what a statement does, take it out, or move it."""

import ast
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

from grader.judge.find_line.edits.expressions import other_operators
from grader.judge.find_line.edits.place import MUTABLE, NUMERIC, Function, Place, as_statement, fill, name_of
from grader.judge.find_line.program import Change, Edit, is_docstring
from grader.judge.mutation_operators import changed

Loop = ast.For | ast.While
_FARTHEST_MOVE = 4


def statement_edits(place: Place) -> Iterator[Edit]:
    match node := place.node:
        case ast.FunctionDef():
            yield from _definitions(place, node)
            return
        case ast.ClassDef() | ast.Import() | ast.ImportFrom() | ast.Pass():
            return
        case ast.Expr():
            yield from _discarded_values(place, node.value)
        case ast.Assign():
            yield from _assignments(place, node.targets[0], node.value)
        case ast.AugAssign():
            yield from _augmented_assignments(place, node)
        case ast.Return() | ast.Raise() | ast.Break() | ast.Continue():
            yield from _jumps(place)
        case ast.If():
            yield from _branches(place, node)
        case ast.While():
            yield place.replace(3, ast.If(node.test, node.body, node.orelse))
        case ast.Try():
            yield _splice(place, 4, node.body)
    is_print = isinstance(node, ast.Expr) and name_of(getattr(node.value, "func", node)) == "print"
    yield place.replace(2 if is_print else 3.5, ast.Pass(), ("without", place.text))
    yield from _moves(place)


def _splice(place: Place, cost: float, new: list[Any], count: int = 1, line: int = 0) -> Edit:
    """Put these in the place of `count` statements, from this one on."""
    return place.edit(cost, Change(place.container, slice(place.key, place.key + count), new), line=line)


def _become(place: Place, cost: float, template: str, **parts: ast.AST) -> Edit:
    return place.replace(cost, as_statement(fill(template, **parts)), template)


def _definitions(place: Place, node: ast.FunctionDef) -> Iterator[Edit]:
    for name in place.clues.missing:
        if get_close_matches(name, [node.name], cutoff=0.5):
            yield place.change(1, "name", name)
    if node.name in ("__repr__", "__str__"):
        yield place.change(3.5, "name", "__str__" if node.name == "__repr__" else "__repr__")
    if special := get_close_matches(node.name, ["__init__", "__str__", "__eq__", "__len__"], 1):
        yield place.change(2, "name", special[0])
    args = node.args.args
    if isinstance(place.parent, ast.ClassDef):
        if not args or args[0].arg not in ("self", "cls"):
            yield place.edit(1, Change(args, slice(0, 0), [ast.arg("self")]))
        yield place.change(3.5, "decorator_list", [] if node.decorator_list else [fill("property")])
    if place.all_kinds and not any(statement in place.all_kinds for statement in node.body):
        return
    for index in range(len(args) - 1):
        if args[index].arg != "self":
            yield place.edit(5.5, Change(args, slice(index, index + 2), [args[index + 1], args[index]]))
    for arg, default in zip(args[::-1], node.args.defaults[::-1], strict=False):
        if isinstance(default, ast.List | ast.Dict | ast.Call):  # Every call shares it.
            fresh = fill(f"{arg.arg} = {arg.arg} or A", A=default)
            yield place.edit(1.5, Change(node.body, slice(0, 0), [fresh]))


def _discarded_values(place: Place, value: ast.expr) -> Iterator[Edit]:
    match value:
        case ast.Call(func=ast.Name(id="print"), args=[printed]):
            yield _become(place, 1.5, "return A", A=printed)
            yield from (_become(place, 1.5, f"raise {name}(A)", A=printed) for name in place.clues.exceptions)
            return
        case ast.Compare(left=target, ops=[ast.Eq()], comparators=[new]):
            yield _become(place, 0.5, "A = B", A=target, B=new)
        case ast.Call(func=ast.Name(id=name)) if name.endswith(("Error", "Exception")):
            yield _become(place, 0.5, "raise A", A=value)
        case ast.Yield(value=ast.expr() as item):
            yield place.replace(2.5, ast.Expr(ast.YieldFrom(item)))
    has_value = place.kinds_of(value) != {"none"}
    if place.scope.outer:
        is_recursive = name_of(getattr(value, "func", value)) == getattr(place.scope.node, "name", None)
        yield _become(place, 1.5 if has_value or is_recursive else 4, "return A", A=value)
        if isinstance(value, ast.Call) and is_recursive:
            yield _become(place, 3.5, "if A: return True", A=value)
            yield _become(place, 3.5, "yield from A", A=value)
    if has_value:
        used = [
            node for node in ast.walk(value) if isinstance(node, ast.Name | ast.Attribute | ast.Subscript)
        ]
        for target in (node for node in used if place.kinds_of(node) and node is not value):
            yield _become(place, 1.5, "A = B", A=target, B=value)
        for name in place.scope.variables:
            for template in ("{} = A", "{} += A", "{}.append(A)"):
                yield _become(place, 3.5, template.format(name), A=value)


def _assignments(place: Place, target: ast.expr, value: ast.expr) -> Iterator[Edit]:
    if isinstance(place.parent, ast.ClassDef) and place.may_be(MUTABLE, value):  # Every instance shares it.
        for method in place.parent.body:
            if isinstance(method, Function) and method.name == "__init__" and isinstance(target, ast.Name):
                own = Change(method.body, slice(0, 0), [fill(f"self.{target.id} = A", A=value)])
                yield place.edit(1.5, own)
    if isinstance(target, ast.Tuple):
        return
    if place.kinds_of(value) == {"none"} and isinstance(value, ast.Call):  # `items = items.sort()`
        yield place.replace(1, ast.Expr(value))
    repeats = place.is_in_loop or not isinstance(target, ast.Name)
    yield _become(place, 2 if repeats else 4, "A += B", A=target, B=value)
    if isinstance(value, ast.UnaryOp):  # `count =- 1`
        yield _become(place, 2, "A -= B", A=target, B=value.operand)
    if repeats and place.may_be(NUMERIC, value):
        for template in ("A -= B", "A *= B", "A = max(A, B)", "A = min(A, B)"):
            yield _become(place, 3.5, template, A=target, B=value)
    if repeats:
        yield _become(place, 4, "A.append(B)", A=target, B=value)
    if isinstance(target, ast.Subscript):
        parts = {"A": target.value, "K": target.slice, "B": value}
        for template in ("A[K] = A.get(K, 0) + B", "A[K] = A.get(K, []) + B", "A.setdefault(K, B)"):
            yield _become(place, 3.5, template, **parts)
        yield _become(place, 4, "A[B] = K", **parts)
    yield _become(place, 4.5, "B = A", A=target, B=value)
    if place.may_be(MUTABLE, value) and ast.unparse(target) in place.scope.parameters:
        yield _become(place, 3, "A[:] = B", A=target, B=value)
    match place.container[place.key + 1 : place.key + 2]:
        case [ast.Assign(targets=[second], value=other)]:  # The first spoils what the second reads.
            both = fill("A, C = B, D", A=target, B=value, C=second, D=other)
            yield _splice(place, 2.5, [both], 2)._replace(lines=(place.line, second.lineno))


def _augmented_assignments(place: Place, node: ast.AugAssign) -> Iterator[Edit]:
    target, value = node.target, node.value
    for cost, operator in other_operators(node.op):
        yield place.change(cost, "op", operator, (type(node.op), type(operator)))
    yield _become(place, 3, "A = B", A=target, B=value)
    copied = fill("A = B", A=target, B=ast.BinOp(target, node.op, value))
    yield place.replace(1 if place.clues.changed_argument else 3.5, copied, "not in place")
    if place.may_be({"str", "list"}, value):
        yield _become(place, 3, "A = B + A", A=target, B=value)
        yield _become(place, 3, "A.append(B)", A=target, B=value)
    if isinstance(target, ast.Subscript):
        parts = {"A": target.value, "K": target.slice, "B": value}
        yield _become(place, 2.5, "A[K] = A.get(K, 0) + B", **parts)
        if "array" in place.kinds_of(target.value):
            yield _become(place, 3, "__import__('numpy').add.at(A, K, B)", **parts)


def _jumps(place: Place) -> Iterator[Edit]:
    node = place.node
    for jump in ("break", "continue") if place.is_in_loop else ():
        yield _become(place, 3 if isinstance(node, ast.Return | ast.Raise) else 1.5, jump)
    match node:
        case ast.Return(value=ast.Call(func=ast.Name(id=name)) as error) if name.endswith("Error"):
            yield _become(place, 0.5, "raise A", A=error)
        case ast.Return(value=ast.Call(func=ast.Name(id="print"), args=[printed])):
            yield _become(place, 1, "return A", A=printed)
        case ast.Return(value=ast.expr() as value):
            yield _become(place, 4, "print(A)", A=value)
            yield _become(place, 4.5, "yield A", A=value)
            if isinstance(value, ast.Constant) or place.text == "return -1":
                yield from (_become(place, 3.5, f"raise {name}") for name in place.clues.exceptions)
            if place.is_in_loop:
                yield _become(place, 3.5, "if A: return A", A=value)
                yield _become(place, 3.5, "if not A: return A", A=value)
        case _ if place.scope.outer:
            for text in ("None", "True", "False", "0", "-1", *place.scope.variables):
                yield _become(place, 3 if isinstance(node, ast.Return) else 4.5, f"return {text}")


def _branches(place: Place, node: ast.If) -> Iterator[Edit]:
    yield place.replace(3, ast.While(node.test, node.body, node.orelse))
    yield _splice(place, 4, node.body)
    match node.orelse:
        case [ast.If() as second]:
            yield _splice(place, 2.5, [changed(node, orelse=[]), second], line=second.lineno)
            swapped = changed(second, orelse=[changed(node, orelse=second.orelse)])
            yield place.replace(3, swapped)._replace(lines=(place.line, second.lineno))
            tests = Change(vars(node), "test", second.test), Change(vars(second), "test", node.test)
            yield place.edit(3.5, *tests)._replace(lines=(place.line, second.lineno))
            if len(second.orelse) == 1 and isinstance(third := second.orelse[0], ast.If):
                rest = changed(node, orelse=[changed(second, orelse=third.orelse)])
                yield place.replace(3, changed(third, orelse=[rest]))._replace(
                    lines=(place.line, third.lineno)
                )
        case [first, *_]:
            yield place.edit(3.5, Change(vars(node), "orelse", []), line=first.lineno)
            yield from _conditions_for_else(place, node, max(place.line, first.lineno - 1))
            if isinstance(place.parent, Loop) and place.above and place.container[-1] is node:
                # `else: return` inside the loop, for `return` after it.
                loop, after = place.above, slice(place.above.key + 1, place.above.key + 1)
                moved = Change(vars(node), "orelse", []), Change(loop.container, after, node.orelse)
                yield place.edit(2, *moved, line=first.lineno)
        case _:
            following = place.container[place.key + 1 :]
            for count in {1, len(following)} if following else ():
                joined = changed(node, orelse=following[:count])
                cost = 2 if isinstance(following[0], ast.If) else 3.5
                yield _splice(place, cost, [joined], 1 + count, following[0].lineno)


def _conditions_for_else(place: Place, node: ast.If, line: int) -> Iterator[Edit]:
    """`else` takes in a case that neither branch should have."""
    if isinstance(test := node.test, ast.Compare) and len(test.ops) == 1:
        for other in (ast.Lt, ast.Gt, ast.Eq):
            branch = ast.If(changed(test, ops=[other()]), node.orelse, [])
            yield place.edit(3, Change(vars(node), "orelse", [branch]), line=line)


def _moves(place: Place) -> Iterator[Edit]:
    """Wrong indentation, and wrong order. Each counts as run if the statement that it passes does."""
    node, block, index, above = place.node, place.container, place.key, place.above

    def moved(cost: float, passed: ast.stmt, *changes: Change) -> Edit:
        return Edit(cost, (place.line,), changes, (node, passed))

    def without(count: int) -> Change:
        return Change(block, slice(index, index + count), [ast.Pass()] * (count == len(block)))

    if above and isinstance(above.node, Loop | ast.If | ast.With | ast.Try):
        outer, at = above.container, above.key
        cost = 2 if isinstance(above.node, Loop) else 3
        rest = block[index:]
        yield moved(
            cost + (len(rest) > 1), above.node, without(len(rest)), Change(outer, slice(at + 1, at + 1), rest)
        )
        yield moved(cost + 0.5 + (index > 0), above.node, without(1), Change(outer, slice(at, at), [node]))
    if index and isinstance(before := block[index - 1], Loop | ast.If | ast.With):
        for inner in _last_blocks(before):
            for count in {1, len(block) - index}:
                end = slice(len(inner), len(inner))
                taken = Change(inner, end, block[index : index + count])
                yield moved(2.5 + (count > 1), before, taken, without(count))
    for target in range(max(0, index - _FARTHEST_MOVE), min(len(block), index + _FARTHEST_MOVE + 1)):
        if target == index or is_docstring(other := block[target]):
            continue
        cost = 2.5 + abs(target - index) / 2
        yield moved(cost, other, without(1), Change(block, slice(target, target), [node]))
        if target > index and isinstance(other, Loop):  # It is to be done afresh in each round.
            yield moved(cost - 0.5, other, Change(other.body, slice(0, 0), [node]), without(1))


def _last_blocks(statement: Any) -> Iterator[list[ast.stmt]]:
    """Those that the next statement would join if it were indented further."""
    yield statement.body
    if last := getattr(statement, "orelse", None):
        yield last
    if isinstance(inner := (last or statement.body)[-1], Loop | ast.If):
        yield from _last_blocks(inner)
