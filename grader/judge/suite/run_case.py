"""Runs one case of a test on a submission."""

from collections.abc import Callable
from typing import Any

from hypothesis.errors import StopTest, UnsatisfiedAssumption

from grader.judge.client import watchdog
from grader.judge.client.channel import GraderFault
from grader.judge.client.state import RunState
from grader.judge.client.time_budget import TimeBudget
from grader.judge.feedback.asserts import noting_comparisons
from grader.judge.feedback.failure import Failure
from grader.judge.suite.hypothesis_adapter import Example, Property
from grader.judge.wire.error_info import Kind
from grader.judge.wire.output import Transcript

__tracebackhide__ = True

_SHRINK_SECONDS = 0.25
_UNSHRINKABLE = (
    *(Kind.TIMEOUT, Kind.MEMORY, Kind.CRASHED, Kind.NOT_RUN),
    *(Kind.MISSING, Kind.SIGNATURE, Kind.SLOW, Kind.UNSUPPORTED),
)
NOT_THE_STUDENTS = (GraderFault, KeyboardInterrupt)


class CaseRun:
    """`first` is the failure as it was met, in example number `example`; `smallest` is the one to show."""

    def __init__(self, test: Callable[..., Any], found: Property | None, state: RunState) -> None:
        self.first: Failure | None = None
        self.smallest: Failure | None = None
        self.example = 0
        self._test = test
        self._property = found
        self._state = state

    def run(self, only: int = 0) -> None:
        """`only` is the number of one example to run, in place of them all."""
        try:
            if self._property and only:
                self.example = only - 1
                self._property.run_one(only, self._check)
            elif self._property:
                self._property.run(self._check)
            else:
                self._call({})
        except NOT_THE_STUDENTS:
            raise
        except BaseException as error:
            self.first = self.smallest = Failure.of(error, self._state)

    def shrink(self) -> None:
        """Shrinking has its own time, and what is printed meanwhile is dropped."""
        state, first = self._state, self.first
        if not self._property or not first or first.kind in _UNSHRINKABLE:
            return
        latest = first

        def fails(example: Example) -> bool | None:
            nonlocal latest
            try:
                self._check(example)
            except (*NOT_THE_STUDENTS, StopTest, UnsatisfiedAssumption):
                raise
            except BaseException as error:
                latest = Failure.of(error, state)
                if latest.kind in _UNSHRINKABLE:
                    return None
                return (latest.kind, latest.key) == (first.kind, first.key)
            return False

        def keep() -> None:
            self.smallest = latest

        kept = state.budget, state.output, self.example
        state.budget, state.output = TimeBudget(_SHRINK_SECONDS), Transcript()
        try:
            self._property.shrink(fails, keep)
        finally:
            state.budget, state.output, self.example = kept

    def _check(self, example: Example) -> None:
        self._state.start_example()
        self.example += 1
        self._call(example)

    def _call(self, example: Example) -> None:
        try:
            with noting_comparisons(), watchdog.watching(self._state):
                self._test(**example)
            self._state.raise_pending()
        finally:
            self._state.drop_pending()
