"""Runs the cases of one test, as far as the first that fails."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from grader.judge.client.connection import Connection
from grader.judge.client.state import RunState
from grader.judge.feedback.failure import Failure
from grader.judge.report import TestInfo
from grader.judge.spec import Fault
from grader.judge.submission.environment import MODULE_NAME
from grader.judge.suite.faults import unsupported
from grader.judge.suite.pytest_adapter import Suite, Test
from grader.judge.suite.run_case import NOT_THE_STUDENTS, CaseRun


@dataclass
class TestRun:
    __test__ = False

    first: Failure | None = None
    """The failure as it was met, in this case and example."""
    case: int = 0
    example: int = 0
    smallest: Failure | None = None
    used: set[str] = field(default_factory=set)
    """The names that were called."""
    fault: Fault | None = None
    """If the failure is something that cannot cross the boundary."""


class IsolatedRunner:
    """Runs one file's tests in the judge, on a submission behind the boundary."""

    def __init__(self, suite: Suite, connection: Connection, *, secret: bool) -> None:
        self.connection = connection
        self._suite = suite
        self._tests = {test.info: test for test in suite.tests if test.info.secret == secret}
        self.tests = list(self._tests)

    def open(self) -> None:
        self.connection.open()

    def run(self, info: TestInfo, *, shrink: bool, only: tuple[int, int] | None = None) -> TestRun:
        test, connection = self._tests[info], self.connection
        run = run_test(self._suite, test, connection.start_case, connection.state, shrink=shrink, only=only)
        run.fault = unsupported(test, run.smallest)
        return run


def run_test(
    suite: Suite,
    test: Test,
    start_case: Callable[[], Any],
    state: RunState,
    *,
    shrink: bool,
    only: tuple[int, int] | None = None,
) -> TestRun:
    """`start_case` gives the `solution` fixture. `only` numbers one case and one example, to run alone."""
    run = TestRun()
    state.budget.start_test()
    for run.case, case in enumerate(test.cases):
        if only and run.case != only[0]:
            continue
        try:
            # For `mock.patch("solution.name")`.
            solution = sys.modules[MODULE_NAME] = start_case()
            with suite.prepared(case, solution) as function:
                case_run = CaseRun(function, case.property, state)
                case_run.run(only[1] if only else 0)
                run.used |= {call.name for call in state.calls}
                if case_run.first and shrink:
                    case_run.shrink()
                run.first, run.smallest, run.example = case_run.first, case_run.smallest, case_run.example
            state.raise_pending()
        except NOT_THE_STUDENTS:
            raise
        except BaseException as error:  # An author's fixture may call the submission too.
            if run.first is None:
                run.first, run.example = Failure.of(error, state), 0
                run.smallest = run.first
        finally:
            sys.modules.pop(MODULE_NAME, None)
        if run.first:
            break
    return run
