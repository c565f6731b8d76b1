"""The `grader` command. Command modules import their machinery late, so that start-up stays quick."""

import io
import sys
import traceback

import typer

from grader.cli import (
    backup,
    export,
    grade,
    lab,
    listing,
    lti,
    marks,
    roster,
    scaffold,
    serve,
    similar,
    site,
    verify,
)
from grader.cli.common import EXIT_FAULT, EXIT_USAGE, errors
from grader.course import CourseError

_UNIX_MODULES = ("fcntl", "resource")

app = typer.Typer(
    help="Graded coding exercises, in the browser or on a server.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.callback()
def _group() -> None:
    """Keeps `grader` a group of commands, however few are registered."""


for _module in (
    backup,
    export,
    grade,
    lab,
    listing,
    lti,
    marks,
    roster,
    scaffold,
    serve,
    similar,
    site,
    verify,
):
    _module.register(app)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Titles hold Greek, which not every terminal can encode.
            stream.reconfigure(errors="backslashreplace")
    try:
        app()
    except CourseError as error:
        errors.print(str(error))
        sys.exit(EXIT_USAGE)
    except Exception as error:
        if sys.platform == "win32" and isinstance(error, ModuleNotFoundError) and error.name in _UNIX_MODULES:
            errors.print(
                "This command runs code, which Replay Lab cannot do on Windows. Use WSL 2, or Linux."
            )
            sys.exit(EXIT_USAGE)
        traceback.print_exc()
        errors.print("This is a fault of the grader, not of your input.")
        sys.exit(EXIT_FAULT)
