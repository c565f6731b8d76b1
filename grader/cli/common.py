"""What every command shares: the course option, exit statuses and consoles."""

from pathlib import Path
from typing import Annotated, NoReturn

import typer
from rich.console import Console

EXIT_FAILED, EXIT_USAGE, EXIT_FAULT = 1, 2, 3

CourseOption = Annotated[
    Path | None,
    typer.Option("--course", metavar="DIR", help="The course folder.", show_default="the built-in course"),
]

# Markup and emoji codes are off, so that users' text stays text.
console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
errors = Console(markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=True)


def refuse(message: str) -> NoReturn:
    """End the command because of how it was used."""
    errors.print(message)
    raise typer.Exit(EXIT_USAGE)
