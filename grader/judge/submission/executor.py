"""The submission's side of the boundary: loads the code and answers the judge's requests.

A request is `(operation, forget handles first?, *arguments)`. A reply is
`(*results, trouble, generators' states, output)`. Nothing here is trusted: the submission shares this
interpreter, and the most that it can gain by changing this code is to choose its own results.
"""

import itertools
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from types import FrameType, ModuleType
from typing import Any

import numpy as np

from grader.judge.submission import console, explain
from grader.judge.submission.environment import MODULE_NAME, Environment, new_module
from grader.judge.submission.explain import ErrorInfo
from grader.judge.wire import codec
from grader.judge.wire import rng as generators
from grader.judge.wire.codec import Handle, Unsendable, Writer
from grader.judge.wire.output import Capture

MODULE = Handle(0, "module")
Step = tuple[Any, ...]
"""A name, then the arguments."""

_MUTABLE = frozenset({np.ndarray, list, tuple, dict, set})
_SPECIAL: dict[str, Callable[..., Any]] = {
    "__len__": len,
    "__iter__": lambda target: list(itertools.islice(target, codec.MAX_ITEMS + 1)),
}


class Executor:
    """With no `capture`, the code keeps the real terminal, as a debugger needs."""

    def __init__(self, capture: Capture | None, filename: str = "solution.py") -> None:
        self._capture = capture
        self._environment: AbstractContextManager[None] = Environment(capture) if capture else nullcontext()
        self._filename = filename
        self._objects: list[Any] = [ModuleType(MODULE_NAME)]
        self._generators: list[np.random.Generator] = []
        self._staged: list[tuple[Callable[..., Any], Step]] = []
        self._results: list[Any] = []
        self._code = compile("", filename, "exec")
        self._script_scope: dict[str, Any] = {}

    def answer(self, request: bytes, call_back: Callable[[bytes], bytes]) -> bytes:
        self._generators = []
        operation, forget, *arguments = codec.decode(request, self._resolve)
        writer, problem = Writer(self._substitute), None
        self._results = []
        with self._environment:
            try:
                if forget:
                    del self._objects[1:], self._staged[:]
                for result in getattr(self, f"_do_{operation}")(*arguments):
                    self._results.append(writer.pack(result))
                return self._reply(writer, self._results, None, self._states())
            except Unsendable as error:
                problem = ErrorInfo("unsendable", f"Your code returned {error}.")
            except BaseException as error:
                if self._capture is None and isinstance(error, KeyboardInterrupt):
                    raise
                if isinstance(error, MemoryError):
                    self._free_memory(error)
                problem = explain.explain(error, self._filename)
        return self._report(problem, self._states() if problem.kind == "exception" else None)

    def last_words(self, frame: FrameType | None) -> bytes:
        """The reply for when time is up: where the code is, and what it has printed."""
        stack = reversed(list(traceback.walk_stack(frame)))
        return self._report(ErrorInfo("timeout", "", frames=explain.own_frames(stack, self._filename)))

    def release(self) -> None:
        """Let go of all that the submission holds."""
        vars(self._objects[0]).clear()
        self._script_scope.clear()
        del self._objects[1:], self._staged[:]

    def _states(self) -> list[generators.State] | None:
        return [*map(generators.state_of, self._generators)] if self._generators else None

    def _report(self, problem: ErrorInfo, states: list[generators.State] | None = None) -> bytes:
        """Only the number of the steps that finished comes with trouble, not their results."""
        return self._reply(Writer(codec.simplify), [None] * len(self._results), tuple(problem), states)

    def _reply(self, writer: Writer, results: list[Any], *notes: Any) -> bytes:
        output = self._capture.take() if self._capture else None
        return writer.finish([*results, *writer.pack_all((*notes, output))])

    def _free_memory(self, error: BaseException) -> None:
        """Make room to write the reply. The judge loads the code afresh after this."""
        traceback.clear_frames(error.__traceback__)
        self.release()

    def _do_load(self, code: str) -> Iterator[Any]:
        self._objects = [new_module()]
        names = vars(self._objects[0])
        self._code = compile(code, self._filename, "exec", dont_inherit=True)
        exec(self._code, names)
        yield [name for name, value in names.items() if callable(value)]

    def _do_get(self, target: int, name: str) -> Iterator[Any]:
        value = self._member(target, name)
        yield (True, None) if callable(value) else (False, value)

    def _do_call(self, target: int, name: str, keywords: dict[str, Any] | None, *args: Any) -> Iterator[Any]:
        yield self._call(target, name, args, keywords or {})

    def _do_play(self, target: int, steps: list[Step]) -> Iterator[Any]:
        for step in steps:
            yield self._call(target, step[0], step[1:], {})

    def _call(self, target: int, name: str, args: Step, kwargs: dict[str, Any]) -> Any:
        function = self._member(target, name)
        before: list[Any] = []
        if kwargs or not _MUTABLE.isdisjoint(map(type, args)):
            named = itertools.chain(enumerate(args), kwargs.items())
            before = [(where, value, _snapshot(value)) for where, value in named if type(value) in _MUTABLE]
        try:
            result = function(*args, **kwargs)
        except TypeError:
            if mismatch := explain.wrong_signature(function, name, args, kwargs):
                raise mismatch from None
            raise
        for where, value, snapshot in before:
            if _snapshot(value) != snapshot:
                raise explain.changed_argument(function, where)
        return result

    def _do_stage(self, target: int, steps: list[Step]) -> Iterator[Any]:
        self._staged = [(self._member(target, step[0]), step[1:]) for step in steps]
        yield None

    def _do_repeat(self, rounds: int) -> Iterator[Any]:
        for _ in range(rounds):
            for function, args in self._staged:
                function(*args)
        yield None

    def _do_outline(self) -> Iterator[Any]:
        yield tuple(console.outline_of(self._objects[0]))

    def _do_restart(self) -> Iterator[Any]:
        """Load the code afresh for a script, as the scratch pane does."""
        self.release()
        self._script_scope = console.console_scope(self._code)
        self._objects = [sys.modules[MODULE_NAME]]
        yield None

    def _do_execute(self, source: str) -> Iterator[Any]:
        exec(source, self._script_scope)
        yield None

    def _do_evaluate(self, source: str) -> Iterator[Any]:
        yield eval(source, self._script_scope)

    def _member(self, number: int, name: str) -> Any:
        target = self._objects[number]
        if name in _SPECIAL:
            return lambda: _SPECIAL[name](target)
        try:
            return getattr(target, name)
        except AttributeError:
            if hasattr(type(target), name):
                raise
        if isinstance(target, ModuleType):
            raise explain.missing("Your code", "function or class", name, dir(target))
        raise explain.missing(f"Your {type(target).__name__}", "method or attribute", name, dir(target))

    def _resolve(self, handle: Handle) -> Any:
        """A generator's handle has a negative number, and describes it where it first occurs."""
        if handle.number >= 0:
            return self._objects[handle.number]
        if handle.description:
            self._generators.append(generators.rebuild(*handle.description))
        return self._generators[~handle.number]

    def _substitute(self, value: Any) -> Any:
        # An instance of the submission's own class keeps its methods, even if it is a list underneath.
        own = type(value).__module__ == self._objects[0].__name__ and isinstance(value, list | dict)
        if not own and (simple := codec.simplify(value)) is not value:
            return simple
        self._objects.append(value)
        return Handle(len(self._objects) - 1, type(value).__name__)


def warm_up() -> None:
    """Fill the caches that every forked child would fill for itself."""
    executor = Executor(Capture())
    code = "import numpy as np\ndef f(x, y): return x**y / np.sum(x)"
    executor.answer(codec.encode("load", False, code), bytes)
    for _ in range(20):
        executor.answer(codec.encode("call", True, MODULE.number, "f", None, np.ones(2), 1.0), bytes)


def _snapshot(value: Any) -> Any:
    if type(value) is np.ndarray:
        return value.shape, value.dtype, value.tobytes()
    writer = Writer(id)
    try:
        return writer.finish([writer.pack(value)])
    except Unsendable:
        return None
