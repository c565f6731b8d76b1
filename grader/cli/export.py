"""`grader export`."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli.common import CourseOption, console, refuse
from grader.cli.outputs import check_output
from grader.course import load_course

export = typer.Typer(help="Package a problem for another platform.", no_args_is_help=True)


@export.command()
def gradescope(
    slug: Annotated[str, typer.Argument(metavar="SLUG", help="The problem.")],
    out: Annotated[Path, typer.Argument(metavar="OUT.zip", help="The file to upload to Gradescope.")],
    course: CourseOption = None,
    memory: Annotated[
        int, typer.Option(metavar="MIB", min=384, help="The memory of the assignment's container.")
    ] = 768,
) -> None:
    """Build a Gradescope autograder."""
    from grader.authoring.gradescope.export import (
        RESERVED_MIB,
        memory_limit,
        unpublished_packages,
        write_autograder,
    )
    from grader.authoring.verify.findings import sound, why_not_passed
    from grader.runtimes.native.pool import JudgePool

    loaded = load_course(course, strict=False)
    problem = loaded.problem(slug)
    check_output(out, ".zip")
    with JudgePool(1, sandbox=False) as pool:
        report = sound(pool.grade(problem, problem.reference, diagnose=False))
    if report.verdict != "passed":
        refuse(f"The reference solution does not pass, so nothing was written.\n{why_not_passed(report)}")
    write_autograder(out, loaded, problem, memory)
    console.print(f"Wrote {out}. It holds the solution and the secret tests, so keep it from students.")
    console.print(f"In Gradescope, set the autograder's points to {report.max_score:g}.")
    for name in unpublished_packages(problem):
        console.print(
            f"Your {name} is not a release from the package index, where Gradescope will look for it. "
            "If it is your own, put it in provided/ instead."
        )
    wanted, limit = problem.limits.memory_mib, memory_limit(problem, memory)
    if limit < wanted:
        console.print(
            f"In a container of {memory} MiB, submissions get {limit} MiB and not the problem's {wanted}. "
            f"For all of it, choose a larger container and add --memory {wanted + RESERVED_MIB}."
        )


def register(app: typer.Typer) -> None:
    app.add_typer(export, name="export")
