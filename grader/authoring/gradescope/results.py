"""A Report in the form of Gradescope's results.json."""

from typing import Any

from grader.authoring.printable import printable
from grader.judge.report import Report, TestResult

# Students' text must never be read as HTML or Markdown.
PLAIN_TEXT = {"output_format": "text", "test_output_format": "text", "test_name_format": "text"}


def results_of(report: Report) -> dict[str, Any]:
    if report.verdict == "grader_error":
        return no_mark(report.message or "The grader failed.")
    parts = [
        report.message,
        *(f"Notice. {notice}" for notice in report.notices),
        report.hint and f"Hint: {report.hint}",
        report.output and f"Your code printed:\n{report.output}",
    ]
    summary = f"{report.score:g} of {report.max_score:g} points."
    return {
        "score": report.score,
        "output": printable("\n\n".join(filter(None, [summary, *parts]))),
        "tests": [_test(test) for test in report.tests],
        **PLAIN_TEXT,
    }


def no_mark(reason: str) -> dict[str, Any]:
    """Gradescope rejects results that have no score, and would show nobody the reason."""
    output = (
        "Your code was not graded, through no fault of yours. This 0 is not a mark: "
        f"please tell your instructor. Staff must rerun the autograder on this submission.\n\n{reason}"
    )
    return {"score": 0, "output": printable(output), **PLAIN_TEXT}


def _test(test: TestResult) -> dict[str, Any]:
    return {
        "name": printable(test.title),
        "score": test.points,
        "max_score": test.max_points,
        "status": "passed" if test.status == "passed" else "failed",
        "output": printable(f"Secret test: {test.status}." if test.secret else test.message or ""),
        # A hidden test would hide the total too, and a secret test's result says nothing of its inputs.
        "visibility": "visible",
    }
