"""Holds the loaded submission, and carries out each kind of request on it. Nothing here is trusted."""

import itertools
import sys
from collections.abc import Callable, Iterator, Sequence
from types import ModuleType
from typing import Any

from grader.judge.spec import Rules
from grader.judge.submission import arguments, console, explain
from grader.judge.submission.environment import (
    MODULE_NAME,
    new_module,
    own_builtins,
    reseed,
)
from grader.judge.submission.loader import load_on_first_use
from grader.judge.submission.program import run_as_main
from grader.judge.submission.references import SubmissionObjects
from grader.judge.submission.repeat import repeat
from grader.judge.submission.student_code import StudentCode
from grader.judge.wire import codec
from grader.judge.wire.data_types import SCALARS
from grader.judge.wire.endpoint import SubmissionEndpoint
from grader.judge.wire.error_info import with_error_info
from grader.judge.wire.messages import MODULE, Request, with_repeats
from grader.judge.wire.output import Capture
from grader.judge.wire.skipped import Skipped
from grader.judge.wire.snapshots import detached
from grader.judge.wire.special_methods import FORWARDED, special_method

Emit = Callable[[Any], None]
"""Adds a result to the reply."""

_NO_KEYWORDS: dict[str, Any] = {}


class Operations:
    """Each `Op` has a method, `_do_` and its name."""

    def __init__(
        self, capture: Capture | None, filename: str, rules: Rules, make_callback: Callable[[Request], Any]
    ) -> None:
        self.filename = filename
        self._capture = capture
        self._rules = rules
        self._make_callback = make_callback
        self._text = ""
        self._code: StudentCode
        self._steps: Iterator[None]
        self._skipped: list[Skipped] = []
        self._members: dict[str, Any]
        """The functions and classes that the judge was told of, and so does not ask for."""
        self._reset(two_way=False)

    def release(self) -> None:
        """Let go of all that the submission holds."""
        vars(self._module).clear()
        self._script_scope.clear()
        self._members = {}
        self._keep([])

    def _own_modules(self) -> list[str]:
        """Those of which the submission has its own copies, even where it shares the judge's interpreter."""
        return self._rules.get("provided_modules", [])

    def _reset(self, *, two_way: bool) -> None:
        self._two_way = two_way
        self._objects = SubmissionObjects(self._make_callback, self._rules)
        self._endpoint = SubmissionEndpoint(self._objects)
        self._module = ModuleType(MODULE_NAME)
        self._members = {}
        self._rebound = False
        self._script_scope: dict[str, Any] = {}

    def _keep(self, numbers: list[int]) -> None:
        self._objects.keep_exports(numbers)
        self._endpoint.copies.clear()

    def _do_load(self, request: Request, emit: Emit) -> None:
        self._module = new_module(self._rules)
        self._objects.export(self._module)
        self._code = self._compile(*request.args)
        if self._rules.get("is_program"):
            load_on_first_use(self._module, self._code.run)
        else:
            self._code.run(vars(self._module))
        self._members = console.own_definitions(self._module)
        emit(self._module)
        emit(tuple(self._members.items()))

    def _compile(self, text: str, left_out: tuple[tuple[int, str], ...] = ()) -> StudentCode:
        """With the real terminal an author is at work, who should see every error."""
        self._text = text
        on_skip = (lambda skipped, _error: self._skipped.append(skipped)) if self._capture else None
        return StudentCode(text, self.filename, self._rules, on_skip, dict(left_out))

    def _do_prepare(self, request: Request, emit: Emit) -> None:
        self._module, self._code = new_module(self._rules), self._compile(*request.args)
        self._steps = self._code.steps(vars(self._module))
        emit(len(self._code.source.parts))

    def _do_step(self, _request: Request, emit: Emit) -> None:
        emit(next(self._steps))

    def _do_run(self, request: Request, emit: Emit) -> None:
        reseed()
        built_in, run = own_builtins(self._rules), self._code.run_as_program
        emit(run_as_main(self.filename, run, built_in, request.args[0], self._own_modules()))

    def _do_get(self, request: Request, emit: Emit) -> None:
        emit(self._objects.member(self._objects.target(request.target), request.name))

    def _do_call(self, request: Request, emit: Emit) -> None:
        emit(
            self._call_member(
                request.target, request.name, request.function, request.kwargs or {}, request.args
            )
        )

    def _do_play(self, request: Request, emit: Emit) -> None:
        target = self._objects.target(request.target)
        for step in with_repeats(*request.args):
            emit(self._call(self._step_method(target, step[0]), step[0], step[1:], _NO_KEYWORDS))
        self._note_shadowing(target)

    def _do_take(self, request: Request, emit: Emit) -> None:
        iterator, items = self._objects.target(request.target), []
        try:
            for _ in range(request.args[0]):
                item = next(iterator)
                items.append(item if type(item) in SCALARS else detached(item))
        finally:
            emit(items)

    def _do_stage(self, request: Request, emit: Emit) -> None:
        target = self._objects.target(request.target)
        calls = [(self._step_method(target, step[0]), step[1:]) for step in request.args[0]]
        emit(lambda rounds: repeat(calls, rounds))

    def _do_outline(self, _request: Request, emit: Emit) -> None:
        emit(tuple(console.outline_of(self._module)))

    def _do_restart(self, _request: Request, emit: Emit) -> None:
        """Load the code afresh for a script, as the scratch pane does."""
        self.release()
        self._script_scope = console.console_scope(self._code.run, self._rules)
        self._skipped.clear()  # The judge has heard of them.
        self._module = self._objects.exports[MODULE] = sys.modules[MODULE_NAME]
        emit(None)

    def _do_execute(self, request: Request, emit: Emit) -> None:
        exec(request.args[0], self._script_scope)
        emit(None)

    def _do_evaluate(self, request: Request, emit: Emit) -> None:
        emit(eval(request.args[0], self._script_scope))

    def _step_method(self, target: Any, name: str) -> Any:
        """As a step of `play`, "__iter__" gives the list of the items."""
        if name not in FORWARDED:
            return self._objects.member(target, name)
        if name == "__iter__":
            return lambda: list(itertools.islice(target, codec.MAX_ITEMS + 1))
        return special_method(target, name)

    def _call_member(
        self, address: Any, name: str, function: int | None, kwargs: dict[str, Any], args: Sequence[Any]
    ) -> Any:
        if function is not None:
            return self._call(self._objects.exports[function], name, args, kwargs)
        target = self._objects.target(address)
        method = special_method(target, name) if name in FORWARDED else self._objects.member(target, name)
        result = self._call(method, name, args, kwargs)
        self._note_shadowing(target)
        return result

    def _call(self, function: Any, name: str, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        is_safe = self._two_way or (not kwargs and SCALARS.issuperset(map(type, args)))
        snapshots = None if is_safe else arguments.take_snapshots(args, kwargs, self._objects.copied_objects)
        try:
            result = function(*args, **kwargs)
        except TypeError as error:
            if mismatch := explain.wrong_signature(function, name, args, kwargs):
                with_error_info(error, mismatch)
            raise
        if (
            snapshots
            and (where := arguments.changed_argument(snapshots, self._endpoint.copies.adopted)) is not None
        ):
            raise explain.changed_argument(function, where)
        return result

    def _note_shadowing(self, value: Any) -> None:
        """The judge takes a name of a method for that method, unless it hears that an attribute hides one."""
        kind = type(value)
        if kind.__dictoffset__ and (methods := self._objects.methods.get(kind)):
            attributes = object.__getattribute__(value, "__dict__")
            self._rebound |= type(attributes) is dict and not methods.isdisjoint(attributes)
