"""The `grader` command. Command modules import their machinery late, so that start-up stays quick."""

import gc
import importlib
import io
import sys
import traceback
from collections.abc import Iterable
from typing import TYPE_CHECKING

from grader.cli.early_judge import early_judge

if TYPE_CHECKING:
    import typer

_COMMAND_MODULES = (
    "backup",
    "export",
    "grade",
    "lab",
    "listing",
    "lti",
    "marks",
    "roster",
    "scaffold",
    "serve",
    "similar",
    "site",
    "verify",
)
_UNIX_MODULES = ("fcntl", "resource")


def make_app(modules: Iterable[str] = _COMMAND_MODULES) -> "typer.Typer":
    import typer

    app = typer.Typer(
        help="Graded coding exercises, in the browser or on a server.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    # A callback keeps `grader` a group of commands, however few are registered.
    app.callback()(lambda: None)
    for module in modules:
        importlib.import_module(f"grader.cli.{module}").register(app)
    return app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Titles hold Greek, which not every terminal can encode.
            stream.reconfigure(errors="backslashreplace")
    # A command that has a module of its name starts without the others.
    named = set(sys.argv[1:2]).intersection(_COMMAND_MODULES)
    # At Python 3.11's default, collections slow every import, and take half of a large export's time.
    gc.set_threshold(20_000)
    try:
        with early_judge(sys.argv[1:]) as judge:
            make_app(named or _COMMAND_MODULES)(obj=judge)
    except Exception as error:
        from grader.cli.common import EXIT_FAULT, EXIT_USAGE, errors
        from grader.course import CourseError

        if isinstance(error, CourseError):
            errors.print(str(error))
            sys.exit(EXIT_USAGE)
        if sys.platform == "win32" and isinstance(error, ModuleNotFoundError) and error.name in _UNIX_MODULES:
            errors.print(
                "This command runs code, which Replay Lab cannot do on Windows. Use WSL 2, or Linux."
            )
            sys.exit(EXIT_USAGE)
        traceback.print_exc()
        errors.print("This is a fault of the grader, not of your input.")
        sys.exit(EXIT_FAULT)
    finally:
        gc.freeze()  # Python would walk every object as it exits.
