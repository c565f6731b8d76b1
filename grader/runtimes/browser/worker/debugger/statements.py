"""What each statement of a file reads and writes, and the values that those places hold in a frame."""

import ast
import operator
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from types import FrameType, GetSetDescriptorType, MethodDescriptorType, ModuleType
from typing import Any

import numpy as np

from grader.judge.submission.source import syntax_tree
from grader.runtimes.browser.worker.debugger.inspection import (
    MISSING,
    SCALARS,
    attributes,
    class_attribute,
    is_a,
)

_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}
_BLOCKS = (ast.stmt, ast.ExceptHandler, ast.match_case)


@dataclass
class Statement:
    """A simple statement or a compound one's heading, with any others that share its lines."""

    node: ast.stmt
    """The first, if there are several."""
    reads: list[ast.expr] = field(default_factory=list)
    """Constants, and places such as `x`, `self.total` and `self.tree[2 * i]`."""
    writes: list[ast.expr] = field(default_factory=list)
    elements: dict[str, ast.expr] = field(default_factory=dict)
    """The places that it reads by an index, by their source."""
    names: set[str] = field(default_factory=set)
    """Of every variable and attribute in it."""
    computes: bool = False


Statements = dict[str, dict[int, Statement]]
"""By file name and line."""


def statements_by_line(source: str) -> dict[int, Statement]:
    """Empty if the source does not parse, as none of it then runs."""
    try:
        tree = syntax_tree(source.removeprefix("\ufeff"))
    except (SyntaxError, ValueError, RecursionError):
        return {}
    found: dict[int, Statement] = {}
    for node in ast.walk(tree):
        if not isinstance(node, ast.stmt):
            continue
        parts = [part for part in ast.iter_child_nodes(node) if not isinstance(part, _BLOCKS)]
        inner = [each for part in parts for each in ast.walk(part)]
        statement = found.get(node.lineno) or Statement(node)
        for line in range(node.lineno, max([node.lineno, *(getattr(n, "end_lineno", 0) for n in inner)]) + 1):
            found.setdefault(line, statement)
        places = [place for part in parts for place in _places(part)]
        stored = [place for place in places if isinstance(getattr(place, "ctx", None), ast.Store)]
        statement.reads += [
            place for place in places if isinstance(node, ast.AugAssign) or place not in stored
        ]
        # A comprehension or a lambda may give a name another meaning than it has in the frame.
        if not any(isinstance(each, ast.comprehension | ast.Lambda) for each in inner):
            indexed = [place for place in statement.reads if isinstance(place, ast.Subscript)]
            indexed.sort(key=lambda place: (place.lineno, place.col_offset))
            statement.elements = {ast.unparse(place): place for place in indexed}
        # A call that stands alone is there to change something that it is given.
        statement.writes += places if isinstance(node, ast.Expr) else stored
        statement.names |= {getattr(each, "id", None) or getattr(each, "attr", "") for each in inner}
        statement.computes |= any(
            isinstance(each, ast.BinOp | ast.Call | ast.AugAssign) for each in [node, *inner]
        )
    return found


def is_place(node: ast.AST) -> bool:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return isinstance(node, ast.Name | ast.Constant)


def _places(start: ast.AST) -> Iterator[ast.expr]:
    waiting = [start]
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.expr) and is_place(node):
            yield node
            while isinstance(node, ast.Attribute | ast.Subscript):
                waiting += [node.slice] if isinstance(node, ast.Subscript) else []
                node = node.value
        else:
            waiting += ast.iter_child_nodes(node)


def peek(place: ast.expr, frame: FrameType) -> tuple[Any, bool]:
    """Its value, and True; or, where getting that could run code, the value that holds it, and False."""
    if isinstance(place, ast.Constant):
        return place.value, True
    if isinstance(place, ast.Name):
        value = frame.f_locals.get(place.id, MISSING)
        return frame.f_globals.get(place.id, MISSING) if value is MISSING else value, True
    assert isinstance(place, ast.Attribute | ast.Subscript)
    owner, is_exact = peek(place.value, frame)
    if owner is MISSING or not is_exact:
        return owner, False
    value = (
        _attribute(owner, place.attr)
        if isinstance(place, ast.Attribute)
        else _item(owner, place.slice, frame)
    )
    return (owner, False) if value is MISSING else (value, True)


def elements_read(statement: Statement, frame: FrameType) -> dict[str, Any]:
    """What each `a[i]` in the statement holds now, where that can be told."""
    found = {}
    for source, place in statement.elements.items():
        with suppress(Exception):
            value, is_exact = peek(place, frame)
            if is_exact:
                found[source] = value
    return found


def _attribute(owner: Any, name: str) -> Any:
    own = vars(owner) if type(owner) is ModuleType else attributes(owner) or {}
    if name in own:
        return own[name]
    value = class_attribute(owner if is_a(owner, type) else type(owner), name)
    is_built_in = type(value) in (MethodDescriptorType, GetSetDescriptorType)
    return MISSING if is_built_in else value


def _item(owner: Any, index: ast.expr, frame: FrameType) -> Any:
    if type(owner) not in (np.ndarray, list, tuple, dict):
        return MISSING
    try:
        return owner[_index(index, frame)]
    except (LookupError, TypeError, ValueError, ArithmeticError, MemoryError):
        return MISSING


def _index(node: ast.expr | None, frame: FrameType) -> Any:
    """Raises LookupError unless it is made of plain values, and arithmetic on integers."""
    match node:
        case None:
            return None
        case ast.Tuple():
            return tuple(_index(part, frame) for part in node.elts)
        case ast.Slice():
            return slice(*(_index(part, frame) for part in (node.lower, node.upper, node.step)))
        case ast.UnaryOp(op=ast.USub()):
            return -operator.index(_index(node.operand, frame))
        case ast.BinOp():
            left, right = (operator.index(_index(side, frame)) for side in (node.left, node.right))
            return _OPERATORS[type(node.op)](left, right)
        case ast.expr() if is_place(node):
            value, is_exact = peek(node, frame)
            if is_exact and (
                type(value) in SCALARS or (type(value) is np.ndarray and value.dtype.kind in "biu")
            ):
                return value
    raise LookupError
