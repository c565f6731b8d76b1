"""`grader marks`."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from grader.cli.common import errors, refuse
from grader.cli.stored import DatabaseOption, DataOption, opened, print_file
from grader.course import CourseError, builtin_root, load_course
from grader.course.policy import Policy

if TYPE_CHECKING:
    from sqlalchemy import Connection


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
    assignment: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Only this one. For an LMS, only the students who have a mark."),
    ] = None,
) -> None:
    """Print every student's marks as CSV."""
    from grader.server.classroom import exports, people
    from grader.server.classroom.gradebook import gradebook

    with opened(data, database) as stored, stored.snapshot() as connection:
        if not people.has_roster(connection):
            refuse("There is no roster, so there are no students to mark. See `grader roster import`.")
        book = gradebook(connection, _policy(connection, course))
        book = exports.one_assignment(book, assignment, format) if assignment else book
    print_file(exports.marks_csv(book, format))
    for warning in exports.warnings(book, format):
        errors.print(f"Warning: {warning}")
    if book.waiting:
        errors.print(f"Submissions that are not graded yet, and may raise these marks: {book.waiting}.")


def _policy(connection: "Connection", named: Path | None) -> Policy:
    """The one that is in force in the page, unless another course is named."""
    from grader.server.classroom import policies
    from grader.server.storage import facts

    served = Path(root) if (root := facts.get(connection, "course_root")) else builtin_root()
    if named and named.resolve() != served:
        return policies.with_course(connection, load_course(named))
    if not policies.is_stored(connection):
        errors.print(
            f"Using the course that was last served with this data, {served}. --course names another."
        )
        return load_course(served).policy
    in_force = policies.current(connection)
    with suppress(CourseError):  # The marks need no file.
        if policies.with_course(connection, load_course(served)) != in_force:
            errors.print(
                f"{served} has changed since it was loaded. These are the marks that the page shows; "
                "Load course, under Assignments, puts the change in force."
            )
    return in_force


def register(app: typer.Typer) -> None:
    app.command()(marks)
