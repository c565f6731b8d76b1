"""The `grader` command. Command modules import their machinery late, so that start-up stays quick."""

import sys
import traceback

import typer

from grader.cli import listing
from grader.cli.common import EXIT_FAULT, EXIT_USAGE, errors
from grader.course import CourseError

app = typer.Typer(
    help="Graded coding exercises, in the browser or on a server.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
listing.register(app)


def main() -> None:
    try:
        app()
    except CourseError as error:
        errors.print(str(error))
        sys.exit(EXIT_USAGE)
    except Exception:
        traceback.print_exc()
        errors.print("This is a fault of the grader, not of your input.")
        sys.exit(EXIT_FAULT)
