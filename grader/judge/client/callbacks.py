"""Carries out a submission's requests on the test's functions and objects."""

from time import monotonic
from typing import Any

from grader.judge.client import access
from grader.judge.client.channel import GraderFault
from grader.judge.client.errors import CheckFailed, Unsupported
from grader.judge.client.references import JudgeObjects, Private
from grader.judge.client.state import RunState
from grader.judge.client.trust import Habit
from grader.judge.wire.endpoint import room_for_callback
from grader.judge.wire.error_info import JudgeError, Kind, error_info_of
from grader.judge.wire.messages import Op, Request
from grader.judge.wire.special_methods import FORWARDED, special_method

__tracebackhide__ = True

MAX_CALLBACKS = 100_000
"""In one test."""
MAX_DEPTH = 100
MAX_SECONDS = 20
"""Of real time in one test's callbacks."""
_deadlines: list[float] = []
"""Of the callbacks that are running, outermost first."""
_FEWER = "Make the test smaller, or pass the data itself instead of an object that hands it out."


def interrupt_if_overdue() -> bool:
    """A submission can give a test's function work that never ends. True if a callback is running."""
    if _deadlines and monotonic() > _deadlines[0]:
        raise _runaway(f"for {MAX_SECONDS} s")
    return bool(_deadlines)


def _runaway(how: str) -> Unsupported:
    summary = f"Your code used the test's functions and objects {how}. Is there a loop that never ends?"
    return Unsupported(summary, _FEWER, Kind.TIMEOUT)


def is_failed_check(error: BaseException) -> bool:
    """Whether this is the test's own verdict: an assertion, a check, or `pytest.fail`."""
    if isinstance(error, CheckFailed):
        return True
    is_outcome = type(error).__module__.startswith(("_pytest", "builtins")) and hasattr(error, "pytrace")
    return (is_outcome or isinstance(error, AssertionError)) and error_info_of(error) is None


class Callbacks:
    def __init__(self, objects: JudgeObjects, state: RunState) -> None:
        self._objects = objects
        self._state = state
        self._depth = 0

    def run(self, request: Request) -> tuple[Any, bool]:
        """The result or the exception, and whether it was raised."""
        self._check_limits()
        state, start = self._state, monotonic()
        self._depth += 1
        _deadlines.append(start + MAX_SECONDS - state.budget.callback_seconds)
        try:
            with room_for_callback():
                return self._perform(request), False
        except (GraderFault, KeyboardInterrupt):
            raise
        except BaseException as error:
            if is_failed_check(error):
                if not state.trust.allows(Habit.SUPPRESSES_ASSERTION):
                    state.hold(error)
            elif isinstance(error, JudgeError):
                raise
            elif isinstance(error, Private):
                state.remedy = f"{error}. Give the submission's code only public members to use."
                return AttributeError(*error.args), True
            return self._objects.sendable(error), True
        finally:
            _deadlines.pop()
            self._depth -= 1
            if not self._depth:
                state.budget.callback_seconds += monotonic() - start

    def _check_limits(self) -> None:
        budget = self._state.budget
        budget.callbacks += 1
        if self._depth >= MAX_DEPTH:
            raise Unsupported(
                f"Your code and the test's functions called each other over {MAX_DEPTH} deep.",
                "Make the test recurse less deeply.",
            )
        if budget.callbacks > MAX_CALLBACKS:
            raise _runaway(f"over {MAX_CALLBACKS:,} times")
        if budget.callback_seconds > MAX_SECONDS:
            raise _runaway(f"for {MAX_SECONDS} s")

    def _perform(self, request: Request) -> Any:
        objects, name = self._objects, request.name
        try:
            target = objects.target(request.target)
        except (LookupError, TypeError):
            raise Private("There is no such object") from None
        if request.op is Op.GET:
            return objects.member(target, name)
        if name not in FORWARDED:
            function = objects.member(target, name)
            if objects.global_name(function) or not objects.may_export(function):
                raise Private(f"`{name}` is not a method of the test's {type(target).__name__}")
        elif not objects.may_use(target) or (
            name in ("__setattr__", "__delattr__") and not objects.may_write(target, *request.args[:1])
        ):
            raise Private(f"Your code may not change or use this part of the test's {type(target).__name__}")
        elif name in ("__repr__", "__str__", "__format__") and not access.may_print(target):
            return f"<{type(target).__name__} object>"
        elif name == "__dir__":
            return [known for known in dir(target) if not known.startswith("_")]
        else:
            function = special_method(target, name)
        return function(*request.args, **(request.kwargs or {}))
