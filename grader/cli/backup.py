"""`grader backup` and `grader restore`."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli.common import console
from grader.cli.stored import DatabaseOption, DataOption, opened


def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A new file.")],
    data: DataOption = None,
    database: DatabaseOption = None,
) -> None:
    """Copy the whole database into one file. The server may keep running."""
    from grader.server.storage.backup import back_up

    with opened(data, database) as stored:
        count = back_up(stored, file)
    console.print(f"Wrote {file}. Submissions: {count}.")


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Made by `grader backup`.")],
    data: DataOption = None,
    database: DatabaseOption = None,
) -> None:
    """Fill a new data folder, or an empty PostgreSQL database, from a backup."""
    from grader.server.storage import backup

    with opened(data, database, create=True) as stored:
        count = backup.restore(file, stored)
    console.print(f"Restored into {stored}. Submissions: {count}.")


def register(app: typer.Typer) -> None:
    app.command()(backup)
    app.command()(restore)
