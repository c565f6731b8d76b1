"""Finds the first statement that made a NaN, and the first that made an infinity.

A statement made one if it stored or returned one, and nothing that it read could have held one; or if one of
its operations makes one of operands that are not. So an argument that was NaN already, or a deliberate
`np.inf`, blames no line.
"""

import ast
import cmath
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain
from types import BuiltinFunctionType, FrameType, FunctionType, ModuleType, NoneType
from typing import Any, TypedDict

import numpy as np

from grader.runtimes.browser.worker import clock
from grader.runtimes.browser.worker.debugger.arithmetic import INFINITY, NAN, operations_making_non_finite
from grader.runtimes.browser.worker.debugger.inspection import (
    MISSING,
    SCALARS,
    attributes,
    class_data,
    contents,
    is_a,
)
from grader.runtimes.browser.worker.debugger.statements import Statement, Statements, peek

UNKNOWN = 4
"""With NAN and INFINITY, a flag for what a value holds: it could not be read in full."""

_SECONDS = 2.0
"""The search ends once it has taken this long."""
_MAX_ELEMENTS = 4_000_000
_MAX_PARTS = 2000
_MAX_SOURCE = 100
_SPELT = {NAN: re.compile(r"\bnan\b", re.I), INFINITY: re.compile(r"\binf(inity)?\b", re.I)}
_UNSEEN_SOURCES = {"empty", "empty_like", "ndarray", "input", "stdin", "eval", "getattr", "globals", "super"}
"""What these give may be anything."""
_GUARDS = {"where", "nan_to_num", "isnan", "isinf", "isfinite"}
"""A statement that uses these expects one, and is blamed only if it keeps one."""
_NUMPY_FUNCTIONS = (np.ufunc, type(np.sum))
_WRAPPERS = (property, staticmethod, classmethod)
_HEAP_TYPE = 1 << 9
"""The flag of a class that is not built in."""


class Finding(TypedDict):
    what: str
    """`NaN` or `infinity`."""
    script: bool
    """Whether the line is the script's, and not the file's."""
    line: int
    step: int
    """The step before the statement ran."""
    call: int
    kept: bool
    """Whether the statement stored or returned it."""
    operation: str
    """Its source, if that is known."""


@dataclass(slots=True)
class Running:
    """A statement that a frame has begun."""

    statement: Statement
    script: bool
    step: int
    call: int
    inputs: int = 0
    operations: dict[int, ast.expr | ast.AugAssign] = field(default_factory=dict)


class NonFiniteWatch:
    """It looks at the calls from number `first_call` on."""

    def __init__(self, statements: Statements, first_call: int) -> None:
        self.is_cut = False
        """Whether its time has run out."""
        self._first_call = first_call
        self._statements = statements
        self._first: dict[int, Finding] = {}
        self._seconds = 0.0

    def findings(self) -> list[Finding]:
        """The infinity is first, as a NaN often comes of one. One on the way to that NaN is left out."""
        nan, infinity = self._first.get(NAN), self._first.get(INFINITY)
        is_part_of_nan = nan and infinity and not infinity["kept"] and infinity["line"] == nan["line"]
        return [found for found in (None if is_part_of_nan else infinity, nan) if found]

    def at_line(
        self, frame: FrameType, running: Running | None, script: bool, step: int, call: int
    ) -> Running | None:
        """Gives what the frame is running now."""
        statement = self._statements[frame.f_code.co_filename].get(frame.f_lineno)
        if running:
            if running.statement is statement:
                return running
            self.end(frame, running)
        if statement is None or not statement.computes or call < self._first_call:
            return None
        if self._seconds > _SECONDS:
            self.is_cut = True
            return None
        start = clock.now()
        running = Running(statement, script, step, call)
        if not _is_expression(frame):
            running.operations = operations_making_non_finite(statement.node, frame)
        if _GUARDS.isdisjoint(statement.names):
            for kind in running.operations:
                self._found(kind, running, kept=False)
        self._seconds += clock.now() - start
        if not _UNSEEN_SOURCES.isdisjoint(statement.names):
            running.inputs = UNKNOWN
        self._read_inputs(frame, running)
        return running

    def returned_to(self, frame: FrameType, running: Running, value: Any) -> None:
        """One of the student's functions has given the statement a value, and may have changed others."""
        self._read_inputs(frame, running, value)

    def end(self, frame: FrameType, running: Running, returned: Any = None) -> None:
        if running.inputs & UNKNOWN and not running.operations:
            return
        is_expression = _is_expression(frame)
        places = [] if is_expression else running.statement.writes
        made = self._read(chain([returned], (peek(place, frame)[0] for place in places)), as_input=False)
        if is_expression and made & (NAN | INFINITY):
            # A generator expression binds its variable after its line has begun.
            self._read_inputs(frame, running)
        for kind in (NAN, INFINITY):
            if made & kind and (kind in running.operations or not running.inputs & (kind | UNKNOWN)):
                self._found(kind, running, kept=True)

    def _found(self, kind: int, running: Running, *, kept: bool) -> None:
        """One that was kept outranks one that its statement dropped."""
        if kind not in self._first or kept > self._first[kind]["kept"]:
            operation = running.operations.get(kind)
            self._first[kind] = Finding(
                what="NaN" if kind == NAN else "infinity",
                script=running.script,
                line=(operation or running.statement.node).lineno,
                step=running.step,
                call=running.call,
                kept=kept,
                operation=ast.unparse(operation)[:_MAX_SOURCE] if operation else "",
            )

    def _read_inputs(self, frame: FrameType, running: Running, given: Any = None) -> None:
        if running.inputs & UNKNOWN or self._seconds > _SECONDS:
            running.inputs |= UNKNOWN
            return
        read = (peek(place, frame)[0] for place in running.statement.reads)
        written = (peek(place, frame) for place in running.statement.writes)
        # Where the part that it writes cannot be told from the rest, what the rest holds is not its doing.
        around = (value for value, is_exact in written if not is_exact)
        running.inputs |= self._read(chain([given], read, around), as_input=True)

    def _read(self, values: Iterable[Any], *, as_input: bool) -> int:
        start = clock.now()
        try:
            return self._held_by(list(values), as_input=as_input)
        except Exception:  # It would otherwise be raised in the student's code, and end the tracing.
            return UNKNOWN
        finally:
            self._seconds += clock.now() - start

    def _held_by(self, values: list[Any], *, as_input: bool) -> int:
        """For an input, text such as "inf" counts too, since `float` makes one of it."""
        flags, seen = 0, set()
        for value in values:  # Grows as it is walked.
            kind = type(value)
            if kind is int or value is None or value is MISSING or id(value) in seen:
                continue
            seen.add(id(value))
            if is_a(value, (float, complex, np.inexact)) and kind in SCALARS:
                flags |= NAN * cmath.isnan(value) | INFINITY * cmath.isinf(value)
            elif kind in (str, np.str_) and as_input:
                flags |= _spelt_in(value)
            elif kind in SCALARS or kind is range or kind is ModuleType:
                continue
            elif kind is np.ndarray and not value.dtype.hasobject:
                flags |= _held_by_array(value)
            elif kind in _WRAPPERS:
                values.append(value.fget if kind is property else value.__func__)
            elif callable(value):
                flags |= 0 if self._is_plain_function(value) else UNKNOWN
            elif len(values) > _MAX_PARTS or (parts := _parts(value)) is None:
                flags |= UNKNOWN
            else:
                flags |= UNKNOWN * (len(parts) >= _MAX_PARTS)
                values += parts
        return flags

    def _is_plain_function(self, function: Any) -> bool:
        """Whether it has no values of its own to give, or else is the student's, and so is watched itself."""
        kind = type(function)
        if kind is FunctionType:
            return function.__code__.co_filename in self._statements or _is_numpys(function)
        if kind is BuiltinFunctionType:
            return type(function.__self__) in (ModuleType, NoneType)
        return not function.__flags__ & _HEAP_TYPE if kind is type else kind in _NUMPY_FUNCTIONS


def _is_expression(frame: FrameType) -> bool:
    """A lambda or a generator expression, which runs only a part of its statement."""
    return frame.f_code.co_name.startswith("<") and frame.f_code.co_name != "<module>"


def _is_numpys(function: FunctionType) -> bool:
    return f"{function.__module__}.".startswith("numpy.")


def _spelt_in(text: str) -> int:
    if len(text) > _MAX_PARTS:
        return UNKNOWN
    return sum(kind for kind, pattern in _SPELT.items() if pattern.search(text))


def _held_by_array(array: np.ndarray) -> int:
    if array.dtype.kind in "biu":
        return 0
    if array.dtype.kind not in "fc" or array.size > _MAX_ELEMENTS:
        return UNKNOWN
    if np.isfinite(array).all():
        return 0
    return NAN * bool(np.isnan(array).any()) | INFINITY * bool(np.isinf(array).any())


def _parts(value: Any) -> list[Any] | None:
    """None for an iterator, or anything else whose values cannot be seen."""
    if held := contents(value, _MAX_PARTS):
        return [*(held.keys or ()), *held.items]
    members = attributes(value)
    return None if members is None else [*members.values(), *class_data(type(value))]
