"""`grader verify`."""

from contextlib import ExitStack
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli.common import EXIT_FAILED, EXIT_FAULT, EXIT_USAGE, CourseOption, console, errors, refuse
from grader.cli.outputs import check_output
from grader.course import load_course

if TYPE_CHECKING:
    from grader.authoring.judges import Judges
    from grader.judge.report import Runtime

EXIT_STATUS = {"warning": EXIT_FAILED, "error": EXIT_FAILED, "broken": EXIT_USAGE, "fault": EXIT_FAULT}


class RuntimeChoice(StrEnum):
    native = "native"
    pyodide = "pyodide"
    both = "both"


RUNTIMES: dict[RuntimeChoice, list["Runtime"]] = {
    RuntimeChoice.native: ["native"],
    RuntimeChoice.pyodide: ["pyodide"],
    RuntimeChoice.both: ["native", "pyodide"],
}


def verify(
    slugs: Annotated[
        list[str] | None, typer.Argument(metavar="[SLUG]...", help="The problems.", show_default="all")
    ] = None,
    course: CourseOption = None,
    runtime: Annotated[
        RuntimeChoice, typer.Option(help="Where the solutions run. With both, the two must agree.")
    ] = RuntimeChoice.native,
    mutate: Annotated[
        bool, typer.Option("--mutate", help="Also grade small faulty changes to the reference.")
    ] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    junit: Annotated[
        Path | None, typer.Option("--junit", "--junit-xml", metavar="OUT.xml", help="Write JUnit XML here.")
    ] = None,
) -> None:
    """Prove problems sound. Reports every finding, and exits 1 if there is any."""
    from grader.authoring.verify.junit import write_junit
    from grader.authoring.verify.plan import plan_course, plan_problem
    from grader.authoring.verify.run import run_plans
    from grader.cli.findings import result_text, summary
    from grader.cli.terminal import progress_bar
    from grader.runtimes.browser.node_pool import RuntimeUnavailable

    loaded = load_course(course, strict=False)
    if course is None and Path("course.toml").is_file() and Path.cwd().resolve() != loaded.root:
        errors.print("This is the built-in course. To verify the one in this folder, add --course .")
    for slug in slugs or ():
        if slug not in loaded.broken:
            loaded.problem(slug)
    if junit:
        check_output(junit, ".xml")
    chosen = list(dict.fromkeys(slugs or [*loaded.broken, *loaded.problems]))

    results = []
    with ExitStack() as stack:
        try:
            judges = _open_judges(stack, pyodide=runtime is not RuntimeChoice.native)
        except RuntimeUnavailable as reason:
            refuse(str(reason))
        plans = [plan_problem(judges, loaded, slug, RUNTIMES[runtime], mutate) for slug in chosen]
        if not slugs:
            plans.append(plan_course(loaded))
        with progress_bar() as progress:
            task = progress.add_task("Verifying", total=sum(map(len, plans)))
            for result in run_plans(judges.threads, plans, lambda: progress.advance(task)):
                results.append(result)
                if result.name in chosen or result.findings:
                    console.print(result_text(result, loaded.root, strict))
    if junit:
        write_junit(junit, loaded.root, results, strict)
    findings = [finding for result in results for finding in result.findings]
    console.print(summary(len(chosen), findings, strict))
    raise typer.Exit(max((EXIT_STATUS[f.severity] for f in findings if f.fails(strict)), default=0))


def _open_judges(stack: ExitStack, *, pyodide: bool) -> "Judges":
    from grader.authoring.judges import cores, open_judges
    from grader.runtimes.native.pool import SandboxUnavailable

    try:
        return stack.enter_context(open_judges(cores(), sandbox=True, pyodide=pyodide))
    except SandboxUnavailable as reason:
        errors.print(f"The course's own code runs unconfined, as there is no sandbox here: {reason}")
        return stack.enter_context(open_judges(cores(), sandbox=False, pyodide=pyodide))


def register(app: typer.Typer) -> None:
    app.command("verify")(verify)
