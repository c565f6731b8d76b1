"""`grader init` and `grader new`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.common import console, refuse
from grader.course import builtin_root, load_course

_NO_COURSE = "This folder is not a course. Name yours with --course DIR, or start one with: grader init DIR"
_BUILT_IN = "An upgrade would erase a problem added to the built-in course. Name yours with --course DIR."


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where the course goes.")],
    include: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SLUG",
            help="Copy in a built-in problem, in place of the examples. Repeat it, or use commas.",
        ),
    ] = None,
) -> None:
    """Start a course of your own, with a CI workflow that verifies it."""
    from grader.authoring.scaffold import WORKFLOW, Refused, init_course, installed_from

    builtin = load_course(strict=False)
    slugs = dict.fromkeys(slug for option in include or () for slug in option.replace(",", " ").split())
    problems = [builtin.problem(slug) for slug in slugs]
    try:
        init_course(folder, builtin, problems)
    except (Refused, OSError) as error:
        refuse(str(error))
    where = shlex.quote(str(folder))
    console.print(
        f"Made a course in {folder}. Keep it private: it will hold your solutions and secret tests."
    )
    if problems:
        console.print(
            "The built-in problems' solutions and secret tests are public, so use them for practice."
        )
    else:
        console.print("It has an example of each form of exercise. To remove them:")
        console.print(f"  rm -r {where}/{{problems,reference}}/example-*")
    if not installed_from():
        console.print(f"For CI, say in {WORKFLOW} where Replay Lab can be installed from.")
    console.print(f"\nNext:\n  grader new my-problem --course {where}")
    console.print(f"  grader new my-problem --course {where} --tests FILE --solution FILE")


def new(
    slug: Annotated[str, typer.Argument(metavar="SLUG", help="The problem's name, such as moving-average.")],
    course: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="The course folder.",
            show_default="this folder if it is a course, else the built-in course",
        ),
    ] = None,
    tests: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A pytest or unittest file, to be used as it is.")
    ] = None,
    solution: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A solution that passes those tests.")
    ] = None,
    module: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The name under which those tests import the solution.",
            show_default="read from their imports",
        ),
    ] = None,
) -> None:
    """Add a problem: your own tests and solution, or else a small one for you to change."""
    from grader.authoring.scaffold import Refused, new_problem

    if (tests or solution or module) and not (tests and solution):
        refuse("To make a problem from an existing suite, give both --tests FILE and --solution FILE.")
    if course is None and Path("course.toml").is_file():
        course = Path()
    if course is None and (tests or not (builtin_root() / "pyproject.toml").exists()):
        refuse(_NO_COURSE if tests else _BUILT_IN)
    loaded = load_course(course, strict=False)
    shown = course or loaded.root
    where = f"--course {shlex.quote(str(shown))}"
    try:
        if tests and solution:
            from grader.cli.existing_suite import add_existing_suite

            add_existing_suite(loaded, slug, tests, solution, module, shown)
            advice = (
                f"Describe the task in statement.md, then:\n  grader verify {slug} --runtime both {where}"
            )
        else:
            for path in new_problem(loaded.root, slug):
                console.print(str(shown / path.relative_to(loaded.root)))
            advice = f"Edit these, then:\n  grader verify {slug} --mutate {where}"
    except (Refused, OSError) as error:
        refuse(str(error))
    console.print(f"\n{advice}")


def register(app: typer.Typer) -> None:
    app.command("init")(init)
    app.command("new")(new)
