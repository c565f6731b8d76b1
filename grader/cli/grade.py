"""`grader grade`."""

from collections import Counter
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli.common import EXIT_FAILED, EXIT_FAULT, CourseOption, console, errors, refuse
from grader.cli.outputs import check_output

if TYPE_CHECKING:
    from grader.authoring.batch.submissions import Batch
    from grader.course import Problem
    from grader.judge.report import Report, Runtime

IGNORED_SHOWN = 10


class RuntimeChoice(StrEnum):
    native = "native"
    pyodide = "pyodide"


def grade(
    context: typer.Context,
    slug: Annotated[str, typer.Argument(metavar="SLUG", help="The problem.")],
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="Python files, notebooks, folders, or an LMS's zip."),
    ],
    course: CourseOption = None,
    runtime: Annotated[
        RuntimeChoice, typer.Option(help="pyodide runs the browser's bundle and hidden tests under Node.")
    ] = RuntimeChoice.native,
    no_sandbox: Annotated[
        bool, typer.Option("--no-sandbox", help="Run the code unconfined. Only for code that you trust.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one Report a line.")] = False,
    csv: Annotated[Path | None, typer.Option(metavar="OUT.csv", help="Write the marks here.")] = None,
    details: Annotated[
        bool, typer.Option("--details", help="Give every file's full feedback, as for a single file.")
    ] = False,
    find_line: Annotated[
        bool,
        typer.Option(
            "--find-line", help="Where no known mistake fits, look for the wrong line: up to 10 s a file."
        ),
    ] = False,
) -> None:
    """Grade files. Exits 0 if all passed, and 1 if any did not."""
    from grader.authoring.batch.grading import grade_all, tests_of
    from grader.authoring.batch.marks import write_marks
    from grader.authoring.judges import cores, open_judges
    from grader.cli.find_lines import find_lines, print_json
    from grader.cli.terminal import brief, feedback, progress_bar
    from grader.course import load_course
    from grader.runtimes.browser.node_pool import RuntimeUnavailable
    from grader.runtimes.native.pool import SandboxUnavailable

    problem = load_course(course, strict=False, only=slug).problem(slug)
    where: Runtime = "pyodide" if runtime is RuntimeChoice.pyodide else "native"
    if where == "pyodide" and not no_sandbox:
        refuse("Pyodide under Node is no sandbox. If you trust the code, add --no-sandbox.")
    if csv:
        check_output(csv, ".csv")
    submissions = gather_files(files, problem).submissions
    view = feedback if details or len(submissions) == 1 else brief
    size = min(cores(), len(submissions))
    early = context.obj  # from early_judge.py
    started = early if early and early.sandbox == (not no_sandbox) else None

    if find_line and not problem.find_line:
        errors.print(f"--find-line is ignored: the course has switched it off for {slug}.")
        find_line = False

    graded = []
    try:
        with open_judges(
            size,
            sandbox=not no_sandbox,
            pyodide=where == "pyodide",
            warms_up=len(submissions) > 1,
            started=started,
        ) as judges:
            tests = tests_of(judges, problem, where)
            with progress_bar() as progress:
                task = progress.add_task("Grading", total=len(submissions))
                reports = grade_all(judges, problem, where, submissions)
                for submission, report in zip(submissions, reports, strict=True):
                    graded.append((submission, report))
                    if not as_json:
                        console.print(view(submission.file, report))
                    elif not find_line:
                        print_json(submission.file, report)
                    progress.advance(task)
            if csv:
                write_marks(csv, tests, graded)
            if find_line:
                find_lines(judges, problem, where, graded, as_json=as_json)
    except SandboxUnavailable as reason:
        refuse(f"The code cannot be confined here: {reason}\nIf you trust the code, add --no-sandbox.")
    except RuntimeUnavailable as reason:
        refuse(str(reason))
    _finish([report for _, report in graded], summarise=len(graded) > 1 and not as_json)


def gather_files(files: list[str], problem: "Problem") -> "Batch":
    from grader.authoring.batch.archive import Unreadable
    from grader.authoring.batch.choice import Chooser
    from grader.authoring.batch.submissions import gather
    from grader.authoring.printable import one_line

    try:
        batch = gather(files, Chooser(problem).choose)
    except Unreadable as error:
        refuse(one_line(str(error)))
    for what, names in (("a .py or .ipynb file", batch.ignored), ("the answer", batch.not_answers)):
        for name in names[:IGNORED_SHOWN]:
            errors.print(f"Ignored, as it is not {what}: {one_line(name)}")
        if len(names) > IGNORED_SHOWN:
            errors.print(f"Ignored {len(names) - IGNORED_SHOWN} more such files.")
    return batch


def _finish(reports: "list[Report]", *, summarise: bool) -> None:
    verdicts = Counter(report.verdict for report in reports)
    if summarise:
        counts = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
        console.print(f"\n{len(reports)} files: {counts}")
    if verdicts["grader_error"]:
        raise typer.Exit(EXIT_FAULT)
    if verdicts["passed"] < len(reports):
        raise typer.Exit(EXIT_FAILED)


def register(app: typer.Typer) -> None:
    app.command("grade")(grade)
