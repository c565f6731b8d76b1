"""The marks of a batch, as CSV."""

import csv
from pathlib import Path

from grader.authoring.batch.submissions import Submission
from grader.authoring.printable import printable
from grader.csv_cells import escape_formula
from grader.judge.report import Report, TestInfo

COLUMNS = ["file", "student", "lms_id", "late", "verdict", "score", "max_score", "mistake", "message"]


def write_marks(path: Path, tests: list[TestInfo], graded: list[tuple[Submission, Report]]) -> None:
    # Without the byte-order mark, Excel misreads accented names.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        # The notices come last, so that a script which counts columns finds the others where they were.
        writer.writerow([*COLUMNS, *(_cell(test.id) for test in tests), "notices"])
        for submission, report in graded:
            writer.writerow(map(_cell, _row(submission, report, tests)))


def _row(submission: Submission, report: Report, tests: list[TestInfo]) -> list[str | float | None]:
    student = submission.student
    marked = report.verdict != "grader_error"
    points = {result.id: result.points for result in report.tests}
    return [
        submission.file,
        student.name if student else None,
        student.id if student else None,
        "late" if student and student.late else None,
        report.verdict,
        report.score,
        sum(test.max_points for test in tests),
        report.mistake,
        report.message,
        *(points.get(test.id, 0) if marked else None for test in tests),
        " | ".join(map(str, report.notices)),
    ]


def _cell(value: str | float | None) -> str:
    if value is None:
        return ""
    if not isinstance(value, str):
        return f"{value:.10g}"
    return escape_formula(" ".join(printable(value).split()))
