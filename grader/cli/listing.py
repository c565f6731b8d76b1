"""`grader list`."""

import json
from typing import Annotated

import typer
from rich.table import Table

from grader.cli.common import CourseOption, console
from grader.course import load_course


def list_problems(
    course: CourseOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """List the problems, in teaching order."""
    problems = load_course(course).problems.values()
    if as_json:
        print(json.dumps([{"slug": p.slug, "title": p.title, "difficulty": p.difficulty} for p in problems]))
        return
    table = Table("Problem", "Title", "Difficulty", "Track", box=None)
    for problem in problems:
        table.add_row(problem.slug, problem.title, problem.difficulty, problem.track)
    console.print(table, soft_wrap=False)


def register(app: typer.Typer) -> None:
    app.command("list")(list_problems)
