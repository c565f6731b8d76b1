"""Takes the variables of a frame at a step, for the few steps that the page has asked to see."""

from types import FrameType, ModuleType
from typing import Any, NamedTuple, TypedDict

import numpy as np

from grader.runtimes.browser.worker import clock
from grader.runtimes.browser.worker.debugger.inspection import MISSING, attributes, exception_text, is_a
from grader.runtimes.browser.worker.debugger.statements import Statements, elements_read
from grader.runtimes.browser.worker.debugger.values import NEW, Describer, Seen, Value

_MAX_STEPS = 1000
_MAX_SECONDS = 1.0
_MAX_PARTS = 250_000
_MAX_VARIABLES = 60
_MAX_ELEMENTS = 6
_ELEMENT_PARTS = 16
COPY_BYTES = 48 << 20
"""For all the frames on the stack together."""


class Snapshot(TypedDict, total=False):
    step: int
    line: int
    locals: list[tuple[str, Value]]
    globals: list[tuple[str, Value]]
    omitted: int
    """How many variables are left out."""
    elements: list[tuple[str, Value]]
    """Those that the line reads, such as `tree[2 * node]`."""
    returned: Value
    exception: str


class Baseline(NamedTuple):
    """A frame's variables at its last step, against which the next is compared."""

    step: int
    variables: dict[str, Seen]
    size: int
    """The bytes of its copies."""


class Window:
    """The steps from `first` on, until a limit is reached. `baselines` are earlier ones to compare with."""

    def __init__(self, statements: Statements, first: int, baselines: list[int]) -> None:
        self._statements = statements
        self.first = first
        self.is_full = False
        self._baselines = set(baselines)
        self._seconds = 0.0
        self._parts = 0

    def wants(self, step: int) -> bool:
        return not self.is_full and (step >= self.first or step in self._baselines)

    def take(
        self, step: int, frame: FrameType, before: Baseline | None, room: int, outcome: dict[str, Any]
    ) -> tuple[Snapshot, Baseline]:
        """`outcome` may hold what the frame `returned`, or its `exception`."""
        start, describer = clock.now(), Describer(room)
        own, shared = _variables(frame)
        seen: dict[str, Seen] = {}

        def described(variables: dict[str, Any]) -> list[tuple[str, Value]]:
            names = list(variables)[:_MAX_VARIABLES]
            for name in names:
                seen[name] = describer.look(variables[name], before and before.variables.get(name, NEW))
            return [(name, seen[name].value) for name in names]

        snapshot = Snapshot(
            step=step, line=frame.f_lineno or 0, locals=described(own), globals=described(shared)
        )
        snapshot["omitted"] = len(own) + len(shared) - len(seen)
        baseline = Baseline(step, seen, room - describer.room)
        if "returned" in outcome:
            snapshot["returned"] = describer.look(outcome["returned"], None).value
        elif statement := self._statements[frame.f_code.co_filename].get(frame.f_lineno):
            elements = list(elements_read(statement, frame).items())[:_MAX_ELEMENTS]
            snapshot["elements"] = [
                (source, describer.look(value, None, _ELEMENT_PARTS).value) for source, value in elements
            ]
        if "exception" in outcome:
            snapshot["exception"] = exception_text(outcome["exception"])
        if step >= self.first:
            self._seconds += clock.now() - start
            self._parts += describer.parts
            is_spent = self._seconds > _MAX_SECONDS or self._parts > _MAX_PARTS
            self.is_full = is_spent or step - self.first + 1 >= _MAX_STEPS
        return snapshot, baseline


def _variables(frame: FrameType) -> tuple[dict[str, Any], dict[str, Any]]:
    """The local ones, and the global ones that hold data: in a function, only those that it names."""
    is_top_level, names = frame.f_code.co_name == "<module>", frame.f_globals
    own = {} if frame.f_locals is names else dict(frame.f_locals)
    own = {name: value for name, value in own.items() if name.isidentifier() and name != "__class__"}
    shared = {
        name: names[name]
        for name in (list(names) if is_top_level else frame.f_code.co_names)
        if type(name) is str and name in names and name not in own and _is_data(name, names[name])
    }
    return (shared | own, {}) if is_top_level else (own, shared)


def _is_data(name: str, value: Any) -> bool:
    """Not a module, a class or a function, nor what `from numpy import *` or `typing` brings."""
    if name.startswith("__") or is_a(value, ModuleType) or vars(np).get(name, MISSING) is value:
        return False
    if callable(value):
        members = attributes(value)
        return bool(members) and not any(member.startswith("__") for member in members or ())
    return name != "annotations"
