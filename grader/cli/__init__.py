"""The `grader` command. Command modules import their machinery late, so that start-up stays quick."""

import importlib
import io
import pkgutil
import sys
import traceback

import typer

from grader.cli.common import EXIT_FAULT, EXIT_USAGE, errors
from grader.course import CourseError

app = typer.Typer(
    help="Graded coding exercises, in the browser or on a server.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.callback()
def _group() -> None:
    """Keeps `grader` a group of commands, however few are registered."""


for _module in pkgutil.iter_modules(__path__):
    if register := getattr(importlib.import_module(f"{__name__}.{_module.name}"), "register", None):
        register(app)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Titles hold Greek, which not every terminal can encode.
            stream.reconfigure(errors="backslashreplace")
    try:
        app()
    except CourseError as error:
        errors.print(str(error))
        sys.exit(EXIT_USAGE)
    except Exception:
        traceback.print_exc()
        errors.print("This is a fault of the grader, not of your input.")
        sys.exit(EXIT_FAULT)
