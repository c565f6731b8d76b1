"""Grades one submission: runs a suite's tests on it in order, and makes the Report."""

from collections.abc import Callable
from dataclasses import dataclass

from grader.judge.client.channel import Channel
from grader.judge.client.connection import Connection
from grader.judge.client.errors import Ended
from grader.judge.client.proxy import LeftOut
from grader.judge.client.slow_statements import REASONS, find_slow_statements
from grader.judge.client.state import RunState
from grader.judge.client.time_budget import TimeBudget
from grader.judge.client.trust import Trust
from grader.judge.feedback import notices, render
from grader.judge.feedback.advice import advise
from grader.judge.feedback.behaviour import Behaviour
from grader.judge.feedback.diagnosis import KnownMistake
from grader.judge.feedback.failure import Failure
from grader.judge.feedback.fingerprint import fingerprint
from grader.judge.feedback.server_paths import without_paths
from grader.judge.report import Cell, Report, Runtime, Status, TestInfo, TestResult, Verdict
from grader.judge.repro.search import find_scripts
from grader.judge.shared.runner import SharedRunner
from grader.judge.shared.suite import SharedSuite
from grader.judge.spec import Fault, Profile, Spec
from grader.judge.submission import notebook
from grader.judge.suite import faults
from grader.judge.suite.pytest_adapter import Suite
from grader.judge.suite.run_test import IsolatedRunner
from grader.judge.wire.error_info import Kind
from grader.judge.wire.output import Transcript
from grader.judge.wire.skipped import Skipped

AnySuite = Suite | SharedSuite
Runner = IsolatedRunner | SharedRunner


def suite_for(spec: Spec) -> AnySuite:
    """It has its examples, or its list of tests, only after `record` or `restore`. Raises SuiteError."""
    return SharedSuite(spec) if spec.get("rules", {}).get("shared") else Suite(spec)


@dataclass(frozen=True)
class Options:
    secret: bool = True
    diagnose: bool = True
    shrink: bool = True
    """Whether to do the work that only a reader needs: shrink each failure, and find its script."""
    fail_fast: bool = False


class _AuthorsFault(Exception):
    def __init__(self, fault: Fault) -> None:
        self.fault = fault


class _Invalid(Exception):
    """The file cannot be graded, and uses no attempt."""

    def __init__(self, message: str, line: int | None = None, column: int | None = None) -> None:
        self.message, self.line, self.column = message, line, column


class Grading:
    """`profile` is from `reference_run.py`. With none, the submission is believed as the reference is."""

    def __init__(
        self,
        suite: AnySuite,
        profile: Profile | None,
        code: str,
        open_channel: Callable[[], Channel],
        runtime: Runtime,
        options: Options,
    ) -> None:
        self.behaviour = Behaviour(failures={}, working=[])
        self.seconds: dict[str, float] = {}
        """The time charged to each test that ran."""
        self.running: TestInfo | None = None
        self._suite = suite
        self._profile = profile
        self._code = code.removeprefix("\ufeff")
        self._cells: list[Cell] = []
        self._left_out: LeftOut = ()
        self._skipped: dict[Skipped, None] = {}
        self._called: set[str] = set()
        self._open_channel = open_channel
        self._runtime = runtime
        self._options = options
        self._tests = [test.info for test in suite.tests if options.secret or not test.info.secret]
        self._budget = TimeBudget(suite.spec["cpu_seconds"])
        self._results: list[TestResult] = []
        self._failures: dict[str, Failure] = {}
        self._output = Transcript()

    def run(
        self, mistakes: list[KnownMistake], on_result: Callable[[TestResult], None] = lambda result: None
    ) -> Report:
        known = self._profile["faults"] if self._profile else {}
        try:
            for info in self._tests:
                if info.id in known:
                    raise _AuthorsFault(known[info.id])
            with self._suite.provided.in_use():
                return self._grade(mistakes, on_result)
        except _Invalid as invalid:
            self._results = [_result(info, "skipped") for info in self._tests]
            report = self._report("invalid")
            report.message, report.line, report.column = invalid.message, invalid.line, invalid.column
            return report
        except _AuthorsFault as error:
            spec = self._suite.spec
            return Report.grader_error(
                spec["slug"], spec["version"], self._runtime, faults.message_of(error.fault)
            )

    def _grade(self, mistakes: list[KnownMistake], on_result: Callable[[TestResult], None]) -> Report:
        self._read_notebook()
        # Secret tests get a process of their own, whose output and notices nobody reads.
        trust = Trust(self._profile)
        hidden = self._open(trust)
        secret = self._runner(trust, secret=True)
        try:
            self._run_tests(hidden, on_result)
            if self._failures and self._options.shrink:
                self._add_scripts(hidden.connection)
            hidden.connection.close()
            if self._options.secret:
                self._run_tests(secret, on_result)
        finally:
            hidden.connection.close()
            secret.connection.close()
        places = {info.id: place for place, info in enumerate(self._tests)}
        self._results.sort(key=lambda result: places[result.id])
        passed = bool(self._results) and all(result.status == "passed" for result in self._results)
        report = self._report("passed" if passed else "failed")
        if self._failures and self._options.diagnose:
            advise(report, self._failures, self.behaviour, mistakes)
        return report

    def _read_notebook(self) -> None:
        if notebook.is_json(self._code):
            try:
                self._code = notebook.as_text(self._code)
            except ValueError as error:
                raise _Invalid(str(error)) from None
        self._cells = notebook.cells_of(self._code)

    def _open(self, trust: Trust) -> Runner:
        """The hidden tests' runner, with the code loaded."""
        runner = self._runner(trust, secret=False)
        state = runner.connection.state
        self._output, self._skipped = state.output, state.skipped
        try:
            runner.open()
            return runner
        except BaseException as error:
            runner.connection.close()
            if not isinstance(error, Ended):
                raise
            failure = Failure.of(error, state)
        if self._cells and failure.kind in REASONS and not self._left_out:
            self._left_out = find_slow_statements(self._code, self._open_channel, state)
            if self._left_out:
                self._budget = TimeBudget(self._budget.limit)
                return self._open(trust)
        raise self._not_loaded(failure)

    def _not_loaded(self, failure: Failure) -> _Invalid:
        frames = render.frames_of(failure, self._code)
        message = render.load_message(failure, frames, self._cells)
        return _Invalid(message, frames[-1].line if frames else None, failure.column)

    def _check_loaded(self, failure: Failure, *, secret: bool) -> None:
        """Raises _Invalid if the test failed for what loading left out."""
        if failure.kind is Kind.FORBIDDEN and not secret:  # In a file that a notebook wrote.
            raise self._not_loaded(failure)
        if not (needed := notices.needed_name(failure, self._skipped)):
            return
        if not secret:
            raise _Invalid(*notices.why_invalid(*needed, self._skipped, self._cells))
        # An invalid file is free, so it must not be able to choose when to be one by a secret test's inputs.
        if (failure.call.name if failure.call else failure.unit) not in self._called:
            raise _Invalid(notices.NEEDED_IN_SECRET)

    def _runner(self, trust: Trust, *, secret: bool) -> Runner:
        suite = self._suite
        state = RunState.for_spec(suite.spec, self._budget, trust)
        connection = Connection(self._code, self._open_channel, state, self._left_out)
        if isinstance(suite, SharedSuite):
            return SharedRunner(suite, connection, secret=secret)
        return IsolatedRunner(suite, connection, secret=secret)

    def _run_tests(self, runner: Runner, on_result: Callable[[TestResult], None]) -> None:
        for info in runner.tests:
            self._results.append(self._run_test(info, runner))
            on_result(self._results[-1])

    def _add_scripts(self, connection: Connection) -> None:
        """This comes after the last hidden test, since trying a script loads the submission afresh."""
        scripts = find_scripts(self._failures, connection)
        for result in self._results:
            if result.detail:
                result.detail.script = scripts.get(result.id)

    def _run_test(self, info: TestInfo, runner: Runner) -> TestResult:
        self.running = info
        if self._options.fail_fast and self._results and self._results[-1].status != "passed":
            return _result(info, "skipped")
        shrink = self._options.shrink and not info.secret
        run = runner.run(info, shrink=shrink)
        failure = run.smallest
        # What the reference got past is not beyond the boundary, so the submission has brought it about.
        if run.fault and self._profile and info.id in self._profile["failed"]:
            raise _AuthorsFault(run.fault)
        if run.first:
            self._check_loaded(run.first, secret=info.secret)
            self._called.add(run.first.unit)
        self._called |= run.used
        if run.first and not info.secret:
            self.behaviour["failures"][info.id] = fingerprint(run.first, run.case, run.example)
        self.seconds[info.id] = self._budget.test_used
        if failure is None:
            if not info.secret:
                self.behaviour["working"] = sorted(run.used.union(self.behaviour["working"]))
            return _result(info, "passed")
        result = _result(info, failure.status)
        if not info.secret:
            self._failures[info.id] = failure
            result.detail = render.detail_of(failure, self._code)
            result.message = render.message_of(result.detail, self._cells)
        return result

    def _report(self, verdict: Verdict) -> Report:
        return Report(
            problem=self._suite.spec["slug"],
            problem_version=self._suite.spec["version"],
            runtime=self._runtime,
            verdict=verdict,
            score=round(sum(result.points for result in self._results), 9),
            max_score=round(sum(result.max_points for result in self._results), 9),
            notices=notices.notices_of(self._skipped, self._cells),
            cells=self._cells,
            output=without_paths(self._output.text()),
            tests=self._results,
        )


def _result(info: TestInfo, status: Status) -> TestResult:
    points = info.max_points if status == "passed" else 0
    return TestResult(info.id, info.title, status, points, info.max_points, info.secret)
