"""`grader marks`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from grader.cli.common import errors, refuse
from grader.cli.stored import DatabaseOption, DataOption, opened, print_file
from grader.course import load_course


def marks(
    course: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="The course folder.", show_default="the one last served with this data"
        ),
    ] = None,
    data: DataOption = None,
    database: DatabaseOption = None,
    format: Annotated[Literal["plain", "canvas", "moodle"], typer.Option(help="Whose CSV.")] = "plain",
) -> None:
    """Print every student's marks as CSV."""
    from grader.server.classroom import exports, people
    from grader.server.classroom.marks import gradebook
    from grader.server.storage import facts

    with opened(data, database) as stored, stored.snapshot() as connection:
        if not people.has_roster(connection):
            refuse("There is no roster, so there are no students to mark. See `grader roster import`.")
        if course is None and (served := facts.get(connection, "course_root")):
            course = Path(served)
            errors.print(
                f"Using the course that was last served with this data, {course}. --course names another."
            )
        book = gradebook(connection, load_course(course))
    print_file(exports.marks_csv(book, format))
    if book.waiting:
        errors.print(f"Submissions that are not graded yet, and may raise these marks: {book.waiting}.")


def register(app: typer.Typer) -> None:
    app.command()(marks)
