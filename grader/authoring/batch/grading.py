"""Grades a batch in parallel, giving the reports in the batch's order."""

from collections.abc import Iterator

from grader.authoring.batch.submissions import Submission
from grader.authoring.judges import Judges
from grader.course import Problem
from grader.judge.report import Report, Runtime, TestInfo, TestResult


def tests_of(judges: Judges, problem: Problem, runtime: Runtime) -> list[TestInfo]:
    return [test for test in judges.native.describe(problem) if runtime == "native" or not test.secret]


def grade_all(
    judges: Judges, problem: Problem, runtime: Runtime, submissions: list[Submission]
) -> Iterator[Report]:
    tests = tests_of(judges, problem, runtime)

    def report_on(submission: Submission) -> Report:
        if submission.error is None:
            return judges.grade(runtime, problem, submission.code)
        return unread_report(problem, runtime, tests, submission.error)

    return judges.threads.map(report_on, submissions)


def unread_report(problem: Problem, runtime: Runtime, tests: list[TestInfo], why: str) -> Report:
    """The report on a file that holds no code to run."""
    return Report(
        problem=problem.slug,
        problem_version=problem.version,
        runtime=runtime,
        verdict="invalid",
        score=0,
        max_score=sum(test.max_points for test in tests),
        message=why,
        tests=[TestResult(t.id, t.title, "skipped", 0, t.max_points, t.secret) for t in tests],
    )
