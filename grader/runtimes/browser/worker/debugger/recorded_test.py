"""Runs one hidden test for the debugger, for a failure that has no script, and finds the call that failed."""

from typing import TypedDict

from grader.judge.client.channel import LocalChannel
from grader.judge.client.connection import Connection
from grader.judge.client.errors import Ended
from grader.judge.client.state import PROGRAM, RunState
from grader.judge.client.time_budget import TimeBudget
from grader.judge.client.trust import Trust
from grader.judge.feedback import render
from grader.judge.feedback.failure import Failure
from grader.judge.shared.executor import executor_for
from grader.judge.shared.runner import SharedRunner
from grader.judge.shared.suite import SharedSuite
from grader.judge.suite.run_test import IsolatedRunner
from grader.judge.wire.output import Capture
from grader.runtimes.browser.worker.debugger.recorder import Recorder
from grader.runtimes.browser.worker.grading import loaded

_INCIDENTAL = ("__repr__", "__del__")
"""Wording a failure and clearing up call these."""


class Outcome(TypedDict):
    failure: str | None
    """What went wrong in this run, if anything did. A property's example is not shrunk, so it may differ."""
    exact: bool
    """Whether the call that failed is known. Otherwise the last one stands for it."""


class _Output(Capture):
    def __init__(self, recorder: Recorder) -> None:
        super().__init__()
        self._recorder = recorder

    def add(self, stream: str, text: str) -> None:
        super().add(stream, text)
        self._recorder.printed(text)


class RecordedTest:
    """The test runs by itself, with no time limit but the debugger's."""

    def __init__(self, slug: str, test_id: str, recorder: Recorder) -> None:
        self.outcome: Outcome | None = None
        """None while the test has not ended."""
        self._problem = loaded(slug)
        self._id = test_id
        self._recorder = recorder
        self._example_start = 0
        """The number of the first call of the latest example."""
        self._failing_call: int | None = None

    def run(self, code: str) -> None:
        failure = self._first_failure(code.removeprefix("\ufeff"))
        self._failing_call = self._blamed_call(failure) if failure else None
        message = render.message_of(render.detail_of(failure, code)) if failure else None
        self.outcome = Outcome(failure=message, exact=self._failing_call is not None)

    def failing_call(self) -> int | None:
        if self._failing_call is not None:
            return self._failing_call
        calls = self._recorder.calls
        return next((n for n in reversed(range(len(calls))) if calls[n].name not in _INCIDENTAL), None)

    def _first_failure(self, code: str) -> Failure | None:
        suite, test = self._problem.suite, self

        class State(RunState):
            def start_example(self) -> None:
                test._example_start = len(test._recorder.calls)
                super().start_example()

        state = State.for_spec(suite.spec, TimeBudget(), Trust(self._problem.profile))
        connection = Connection(
            code, lambda: LocalChannel(executor_for(_Output(self._recorder), state.rules)), state
        )
        runner = (
            SharedRunner(suite, connection, secret=False)
            if isinstance(suite, SharedSuite)
            else IsolatedRunner(suite, connection, secret=False)
        )
        (info,) = (info for info in runner.tests if info.id == self._id)
        with suite.provided.in_use():
            try:
                runner.open()
            except Ended as error:
                return Failure.of(error, state)
            return runner.run(info, shrink=False).first

    def _blamed_call(self, failure: Failure) -> int | None:
        """The judge may blame a call before the last: `play` makes many, and a test may check late."""
        if failure.call is None:
            return None
        name = failure.call.name
        calls, function = self._recorder.calls, "<module>" if name == PROGRAM else name
        made = [n for n in range(self._example_start, len(calls)) if calls[n].name == function]
        place = sum(call.name == name for call in failure.calls) - 1
        return made[place] if place < len(made) else None
