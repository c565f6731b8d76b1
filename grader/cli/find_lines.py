"""`grader grade --find-line`. It starts when every file has its verdict."""

import json

from grader.authoring.batch.submissions import Submission
from grader.authoring.judges import Judges, failed_hidden_tests
from grader.authoring.printable import one_line
from grader.cli.common import console, errors
from grader.cli.terminal import INDENT, brief, progress_bar
from grader.course import Problem
from grader.judge.report import Report, Runtime
from grader.runtimes.native.pool import JudgeFault


def find_lines(
    judges: Judges,
    problem: Problem,
    runtime: Runtime,
    graded: list[tuple[Submission, Report]],
    *,
    as_json: bool,
) -> None:
    """Sets each report's `suspect_lines`, and prints them."""

    def search(entry: tuple[Submission, Report]) -> str | None:
        """Gives the reason if there is no line, and None if the file needs no search."""
        submission, report = entry
        if report.verdict != "failed" or report.mistake:
            return None
        if not failed_hidden_tests(report):
            return "Only secret tests fail, and the search never runs those."
        try:
            report.suspect_lines = judges.find_line(runtime, problem, submission.code, report)
        except JudgeFault as fault:
            errors.print(f"The search in {one_line(submission.file)} was cut short: {fault}.")
        return "" if report.suspect_lines else "No line stands out."

    with progress_bar() as progress:
        task = progress.add_task("Finding lines", total=len(graded))
        for (submission, report), note in zip(graded, judges.threads.map(search, graded), strict=True):
            if as_json:
                print_json(submission.file, report)
            elif note is not None:
                console.print()
                console.print(brief(submission.file, report).append(f"\n{INDENT}{note}" * bool(note), "dim"))
            progress.advance(task)


def print_json(file: str, report: Report) -> None:
    print(json.dumps({**report.to_dict(), "file": file}), flush=True)
