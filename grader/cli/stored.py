"""What the commands that use the server's database share."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli.common import refuse

if TYPE_CHECKING:
    from grader.server.storage.database import Database

DataOption = Annotated[
    Path | None,
    typer.Option(
        "--data", metavar="DIR", help="The folder of the SQLite database.", show_default="replay-lab-data"
    ),
]
DatabaseOption = Annotated[
    str | None,
    typer.Option(
        "--database", metavar="URL", envvar="REPLAY_LAB_DATABASE", help="Use PostgreSQL, at this URL."
    ),
]
YesOption = Annotated[bool, typer.Option("--yes", help="Do not ask.")]


@contextmanager
def refusals() -> Iterator[None]:
    """Ends the command with a message where the server's parts refuse, or the database fails."""
    from sqlalchemy.exc import OperationalError

    from grader.server.errors import Refusal

    try:
        yield
    except Refusal as refusal:
        refuse(str(refusal))
    except OperationalError as error:
        refuse(f"The database failed, and nothing was changed: {error.orig}")


@contextmanager
def opened(data: Path | None, url: str | None, *, create: bool = False) -> Iterator["Database"]:
    from grader.server.storage.database import open_database

    with refusals(), open_database(data, url, create=create) as database:
        yield database


def confirm(question: str, *, yes: bool) -> None:
    try:
        agreed = yes or typer.confirm(question)
    except typer.Abort:  # there is no terminal to answer from
        agreed = False
    if not agreed:
        refuse("Nothing was changed. --yes goes ahead without asking.")


def print_file(text: str) -> None:
    """As UTF-8 whatever the terminal's encoding, since this is redirected to a file."""
    sys.stdout.buffer.write(text.encode())
