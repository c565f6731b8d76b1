"""Grades one submission: runs a suite's tests on it in order, and makes the Report."""

from collections.abc import Callable
from dataclasses import dataclass

from grader.judge.client.channel import Channel, GraderFault
from grader.judge.client.connection import Connection
from grader.judge.client.errors import Ended, StudentError
from grader.judge.client.time_budget import TimeBudget
from grader.judge.feedback import render
from grader.judge.feedback.diagnosis import Behaviour, KnownMistake, diagnose
from grader.judge.feedback.failure import Failure
from grader.judge.feedback.fingerprint import fingerprint
from grader.judge.feedback.relations import relation, shared_relation
from grader.judge.report import Report, Runtime, Status, TestInfo, TestResult, Verdict
from grader.judge.repro.search import find_scripts
from grader.judge.suite.pytest_adapter import Suite, Test
from grader.judge.suite.run_case import CaseRun


@dataclass(frozen=True)
class Options:
    secret: bool = True
    diagnose: bool = True
    shrink: bool = True
    """Whether to do the work that only a reader needs: shrink each failure, and find its script."""
    fail_fast: bool = False


class Grading:
    def __init__(
        self, suite: Suite, code: str, open_channel: Callable[[], Channel], runtime: Runtime, options: Options
    ) -> None:
        self.behaviour = Behaviour(failures={}, working=[])
        self.seconds: dict[str, float] = {}
        """The time charged to each test that ran."""
        self.running: TestInfo | None = None
        self._suite = suite
        self._code = code.removeprefix("\ufeff")
        self._open_channel = open_channel
        self._runtime = runtime
        self._options = options
        self._tests = [test for test in suite.tests if options.secret or not test.info.secret]
        self._budget = TimeBudget(suite.spec["cpu_seconds"])
        self._results: list[TestResult] = []
        self._failures: dict[str, Failure] = {}

    def run(
        self, mistakes: list[KnownMistake], on_result: Callable[[TestResult], None] = lambda result: None
    ) -> Report:
        # Secret tests get a process of their own, whose output nobody reads.
        hidden, secret = (
            Connection(self._code, self._open_channel, self._budget, self._suite.spec["memory_mib"])
            for _ in range(2)
        )
        try:
            try:
                hidden.open()
            except (Ended, StudentError) as error:
                return self._invalid(Failure.of(error, hidden), hidden.output.text())
            self._run_tests([test for test in self._tests if not test.info.secret], hidden, on_result)
            if self._failures and self._options.shrink:
                self._add_scripts(hidden)
            hidden.close()
            self._run_tests([test for test in self._tests if test.info.secret], secret, on_result)
        finally:
            hidden.close()
            secret.close()
        passed = bool(self._results) and all(result.status == "passed" for result in self._results)
        report = self._report("passed" if passed else "failed", hidden.output.text())
        if self._failures and self._options.diagnose:
            self._advise(report, mistakes)
        return report

    def _run_tests(
        self, tests: list[Test], connection: Connection, on_result: Callable[[TestResult], None]
    ) -> None:
        for test in tests:
            self._results.append(self._run_test(test, connection))
            on_result(self._results[-1])

    def _add_scripts(self, connection: Connection) -> None:
        """This comes after the last hidden test, since trying a script loads the submission afresh."""
        scripts = find_scripts(self._failures, connection)
        for result in self._results:
            if result.detail:
                result.detail.script = scripts.get(result.id)

    def _run_test(self, test: Test, connection: Connection) -> TestResult:
        info = self.running = test.info
        if self._options.fail_fast and self._results and self._results[-1].status != "passed":
            return _result(info, "skipped")
        self._budget.start_test()
        failure, used = None, set()
        for number, case in enumerate(test.cases):
            connection.forget()
            try:
                with self._suite.prepared(case, connection.solution) as function:
                    case_run = CaseRun(function, case.property, connection)
                    case_run.run()
                    used |= {call.name for call in connection.calls}
                    if case_run.first and self._options.shrink and not info.secret:
                        case_run.shrink()
                first, failure, example = case_run.first, case_run.smallest, case_run.example
            except (GraderFault, KeyboardInterrupt):
                raise
            except BaseException as error:  # An author's fixture may call the submission too.
                first = failure = Failure.of(error, connection)
                example = 0
            if first:
                if not info.secret:
                    self.behaviour["failures"][info.id] = fingerprint(first, number, example)
                break
        self.seconds[info.id] = self._budget.test_used
        if failure is None:
            if not info.secret:
                self.behaviour["working"] = sorted(used.union(self.behaviour["working"]))
            return _result(info, "passed")
        result = _result(info, failure.status)
        if not info.secret:
            self._failures[info.id] = failure
            result.detail = render.detail_of(failure, self._code)
            result.message = render.message_of(result.detail)
        return result

    def _advise(self, report: Report, mistakes: list[KnownMistake]) -> None:
        if mistake := diagnose(self.behaviour, mistakes):
            report.hint, report.mistake = mistake["advice"], mistake["name"]
            return
        compared = {
            test: failure.comparison
            for test, failure in self._failures.items()
            if failure.comparison and failure.kind == "value"
        }
        shared = {
            unit: shared_relation([compared[test] for test in compared if self._failures[test].unit == unit])
            for unit in dict.fromkeys(self._failures[test].unit for test in compared)
        }
        notes = {}
        for result in report.tests:
            if result.id in compared and result.detail:
                notes[result.id] = note = shared[self._failures[result.id].unit] or relation(
                    compared[result.id]
                )
                result.detail.note = " ".join(filter(None, [result.detail.note, note])) or None
                result.message = render.message_of(result.detail)
        if len(set(notes.values())) == 1 and len(notes) > 1:
            report.hint = notes.popitem()[1]

    def _invalid(self, failure: Failure, output: str) -> Report:
        self._results = [_result(test.info, "skipped") for test in self._tests]
        report = self._report("invalid", output)
        frames = render.frames_of(failure, self._code)
        report.message = render.load_message(failure, frames)
        report.line, report.column = frames[-1].line if frames else None, failure.column
        return report

    def _report(self, verdict: Verdict, output: str) -> Report:
        return Report(
            problem=self._suite.spec["slug"],
            problem_version=self._suite.spec["version"],
            runtime=self._runtime,
            verdict=verdict,
            score=round(sum(result.points for result in self._results), 9),
            max_score=round(sum(result.max_points for result in self._results), 9),
            output=output,
            tests=self._results,
        )


def _result(info: TestInfo, status: Status) -> TestResult:
    points = info.max_points if status == "passed" else 0
    return TestResult(info.id, info.title, status, points, info.max_points, info.secret)
