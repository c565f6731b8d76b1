"""Runs one file of shared tests on a submission. A test that does not report a pass has not passed."""

from grader.judge.client.connection import Connection
from grader.judge.client.errors import Ended
from grader.judge.feedback.failure import Failure
from grader.judge.report import TestInfo
from grader.judge.shared.records import Raised
from grader.judge.shared.remote import RemoteTestFile
from grader.judge.shared.suite import SharedSuite, SharedTest
from grader.judge.spec import HIDDEN, SECRET
from grader.judge.submission.notebook import cells_of
from grader.judge.suite.run_test import TestRun
from grader.judge.wire.error_info import ErrorInfo, Kind
from grader.judge.wire.messages import Op

_NOT_FOUND = "With your code, the test file does not have this test, or not all of its cases."
_SUBTEST_SKIPPED = "The test did not run: with your code, one of its subtests was skipped."


class SharedRunner:
    def __init__(self, suite: SharedSuite, connection: Connection, *, secret: bool) -> None:
        self.connection = connection
        self._file = SECRET if secret else HIDDEN
        self._remote = RemoteTestFile(suite.spec, self._file, connection)
        tests = sorted((test for test in suite.tests if test.info.secret == secret), key=lambda t: t.turn)
        self._tests = {test.info: test for test in tests}
        self.tests = list(self._tests)

    def open(self) -> None:
        self._remote.collect() if self.tests else self.connection.open()
        rules = self.connection.state.rules
        # Only this process's notices are shown, and only now can a notebook's slow statements be left out.
        if (not self.tests or cells_of(self.connection.code)) and not (
            rules.get("is_script") or rules.get("is_program")
        ):
            self.connection.ask(Op.IMPORT)

    def run(self, info: TestInfo, *, shrink: bool) -> TestRun:
        self.connection.state.budget.start_test()
        try:
            case, raised = self._first_failure(self._tests[info])
        except Ended as error:
            case, failure = 0, Failure.of(error, self.connection.state)
        else:
            if raised is None:
                return TestRun(used={self._file})
            failure = _failure(raised)
        failure.file, failure.source = self._file, failure.source or ""
        return TestRun(first=failure, smallest=failure, case=case)

    def _first_failure(self, test: SharedTest) -> tuple[int, Raised | None]:
        collected = self._remote.collect()
        if isinstance(collected, Raised):
            return 0, collected
        found = collected.get(test.info.id)
        if found is None or found.cases <= test.cases[-1][0]:
            raise Ended(ErrorInfo(Kind.TEST_ERROR, _NOT_FOUND))
        outcomes = self._remote.run(test.info.id, [number for number, _ in test.cases])
        for (number, may_skip), outcome in zip(test.cases, outcomes, strict=False):
            if outcome.raised:
                return number, outcome.raised
            if outcome.skipped_subtests > may_skip:
                raise Ended(ErrorInfo(Kind.SKIPPED, _SUBTEST_SKIPPED))
        return 0, None


def _failure(raised: Raised) -> Failure:
    info = ErrorInfo(Kind(raised.kind), raised.summary, raised.key, raised.frames)
    failure = Failure(Ended(info), info.status, info.kind, info.summary, info.key, frames=info.frames)
    failure.line, failure.source, failure.note = raised.line, raised.source, raised.note or None
    return failure
