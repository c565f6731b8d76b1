"""`grader init` and `grader new`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.common import console, refuse
from grader.course import builtin_root, load_course


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where the course goes.")],
    include: Annotated[
        list[str] | None,
        typer.Option(metavar="SLUG", help="Copy in a built-in problem. Repeat it, or use commas, for more."),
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
    console.print(
        f"Made a course in {folder}. Keep it private: it will hold your solutions and secret tests."
    )
    if problems:
        console.print(
            "The built-in problems' solutions and secret tests are public, so use them for practice."
        )
    if not installed_from():
        console.print(f"For CI, say in {WORKFLOW} where Replay Lab can be installed from.")
    console.print(f"\nNext:\n  grader new my-problem --course {shlex.quote(str(folder))}")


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
) -> None:
    """Add a small problem that already verifies, for you to change."""
    from grader.authoring.scaffold import Refused, new_problem

    if course is None and Path("course.toml").is_file():
        course = Path()
    if course is None and not (builtin_root() / "pyproject.toml").exists():
        refuse("An upgrade would erase a problem added to the built-in course. Name yours with --course DIR.")
    root = load_course(course, strict=False).root
    try:
        files = new_problem(root, slug)
    except (Refused, OSError) as error:
        refuse(str(error))
    shown = course or root
    for path in files:
        console.print(str(shown / path.relative_to(root)))
    console.print(f"\nEdit these, then:\n  grader verify {slug} --mutate --course {shlex.quote(str(shown))}")


def register(app: typer.Typer) -> None:
    app.command("init")(init)
    app.command("new")(new)
