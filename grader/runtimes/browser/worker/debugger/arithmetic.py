"""Works out a statement's arithmetic just before it runs, to see which operation makes a NaN or an infinity.

Nothing else shows one that is never stored, as in `choose(p / p.sum())`: WebAssembly has no floating-point
flags, so NumPy gives no warning there. Only operations on plain numbers and small arrays are repeated, which
can change nothing.
"""

import ast
import builtins
import math
import operator
from collections.abc import Callable
from types import FrameType
from typing import Any

import numpy as np

from grader.runtimes.browser.worker.debugger.inspection import MISSING
from grader.runtimes.browser.worker.debugger.statements import is_place, peek

NAN, INFINITY = 1, 2

_MAX_ELEMENTS = 100_000
_NUMBERS = {bool, int, float, *(kind for kind in np.sctypeDict.values() if np.dtype(kind).kind in "biuf")}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
}
_METHODS = ("sum", "mean", "max", "min", "std", "var", "prod", "cumsum")
_SUMMARIES = (*(getattr(np, name) for name in _METHODS), np.array, np.asarray, abs, float, len, sum)
_KEYWORDS = {"axis", "keepdims"}
_READERS = (*_SUMMARIES, int, bool, min, max, range, round)
"""These leave their arguments as they are, and so do NumPy's functions but for the next."""
_NUMPY_WRITERS = {"at", "copyto", "fill_diagonal", "place", "put", "put_along_axis", "putmask", "shuffle"}
_CONTAINERS = (ast.Tuple, ast.List, ast.Set, ast.Dict, ast.Starred, ast.JoinedStr, ast.FormattedValue)
_ALWAYS_RUNS = (*_CONTAINERS, ast.Subscript, ast.Attribute, ast.Slice)
"""Expressions whose every part is evaluated."""


class _Unknown(Exception):
    """From here on the statement could change a value, so nothing more can be worked out."""


def operations_making_non_finite(
    statement: ast.stmt, frame: FrameType
) -> dict[int, ast.expr | ast.AugAssign]:
    """The first operation to make a NaN, and the first to make an infinity, of operands that are not."""
    evaluator = _Evaluator(frame)
    try:
        with np.errstate(all="ignore"):
            match statement:
                case ast.AugAssign(target=target, op=op, value=value):
                    evaluator.operate(statement, _OPERATORS.get(type(op)), [target, value])
                case ast.Assign(value=value) | ast.Expr(value=value):
                    evaluator.evaluate(value)
                case ast.AnnAssign(value=ast.expr() as value) | ast.Return(value=ast.expr() as value):
                    evaluator.evaluate(value)
                case ast.If(test=value) | ast.While(test=value) | ast.Assert(test=value):
                    evaluator.evaluate(value)
    except Exception:  # Either that, or the statement is about to raise this itself.
        pass
    return evaluator.found


class _Evaluator:
    """Follows Python's own order. A value that is not known is MISSING."""

    def __init__(self, frame: FrameType) -> None:
        self.found: dict[int, ast.expr | ast.AugAssign] = {}
        self._frame = frame

    def evaluate(self, node: ast.AST) -> Any:
        match node:
            case ast.expr() if is_place(node) and (known := peek(node, self._frame))[1]:
                return known[0]
            case ast.BinOp():
                return self.operate(node, _OPERATORS.get(type(node.op)), [node.left, node.right])
            case ast.UnaryOp():
                return self.operate(node, _OPERATORS.get(type(node.op)), [node.operand])
            case ast.Call():
                return self._call(node)
            case ast.Compare():
                parts: list[ast.AST] = [node.left, node.comparators[0]]
            case ast.IfExp(test=first) | ast.BoolOp(values=[first, *_]):
                self.evaluate(first)
                raise _Unknown
            case _ if isinstance(node, _ALWAYS_RUNS):
                parts = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
            case _:
                raise _Unknown
        for part in parts:
            self.evaluate(part)
        return MISSING

    def operate(
        self, node: ast.expr | ast.AugAssign, function: Callable[..., Any] | None, operands: list[ast.expr]
    ) -> Any:
        """For an operation that goes element by element."""
        values = [self.evaluate(operand) for operand in operands]
        if function is None or not all(map(_is_plain, values)):
            return MISSING
        if function is operator.pow and type(values[0]) is type(values[1]) is int:
            return MISSING  # It could take any time.
        shapes = {value.shape for value in values if type(value) is np.ndarray}
        if len(shapes) > 1 and math.prod(np.broadcast_shapes(*shapes)) > _MAX_ELEMENTS:
            return MISSING
        result = function(*values)
        self._check(node, result, values)
        return result

    def _call(self, node: ast.Call) -> Any:
        callee, owner = node.func, []
        function = self.evaluate(callee) if is_place(callee) else MISSING
        if isinstance(callee, ast.Name) and function is MISSING:
            function = vars(builtins).get(callee.id, MISSING)
        elif isinstance(callee, ast.Attribute) and function is MISSING:
            owner = [self.evaluate(callee.value)]
            function = getattr(np, callee.attr) if callee.attr in _METHODS else MISSING
        if type(function) is np.ufunc and _is_elementwise(function, node):
            return self.operate(node, function, node.args)
        values = owner + [self.evaluate(argument) for argument in node.args]
        keywords = {str(keyword.arg): self.evaluate(keyword.value) for keyword in node.keywords}
        if function is len and len(values) == 1 and type(values[0]) in (list, tuple, dict):
            return len(values[0])
        is_summary = any(function is summary for summary in _SUMMARIES) and keywords.keys() <= _KEYWORDS
        if is_summary and len(values) == 1 and all(map(_is_plain, [*values, *keywords.values()])):
            # NumPy would print a warning for the mean of nothing.
            return function(values[0], **keywords) if np.size(values[0]) else MISSING
        if "out" in keywords or any(map(callable, values)) or not self._only_reads(function, callee):
            raise _Unknown
        return MISSING

    def _only_reads(self, function: Any, callee: ast.expr) -> bool:
        if any(function is reader for reader in _READERS):
            return True
        names = []
        while isinstance(callee, ast.Attribute):
            names.append(callee.attr)
            callee = callee.value
        is_numpys = isinstance(callee, ast.Name) and peek(callee, self._frame)[0] is np
        return is_numpys and type(function) is not np.ufunc and _NUMPY_WRITERS.isdisjoint(names)

    def _check(self, node: ast.expr | ast.AugAssign, result: Any, operands: list[Any]) -> None:
        if type(result) is int or not _is_plain(result):
            return
        if np.isfinite(result).all() if type(result) is np.ndarray else math.isfinite(result):
            return
        is_nan, is_infinite = np.isnan(result), np.isinf(result)
        for operand in operands:
            is_nan, is_infinite = is_nan & ~np.isnan(operand), is_infinite & np.isfinite(operand)
        for kind, is_new in ((NAN, is_nan), (INFINITY, is_infinite)):
            if is_new.any():
                self.found.setdefault(kind, node)


def _is_plain(value: Any) -> bool:
    if type(value) is np.ndarray:
        return value.dtype.kind in "biuf" and value.size <= _MAX_ELEMENTS
    return type(value) in _NUMBERS


def _is_elementwise(function: np.ufunc, call: ast.Call) -> bool:
    """Not with an `out`, and not one that `np.frompyfunc` has made of the student's function."""
    is_numpys = vars(np).get(function.__name__) is function and function.signature is None
    return is_numpys and len(call.args) == function.nin and not call.keywords
