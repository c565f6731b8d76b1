"""A backup is one SQLite file, whichever database it came from. Its migration revision is its version."""

import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection, delete, func, insert, select

from grader.server.errors import Refusal
from grader.server.storage import facts
from grader.server.storage.database import Database, open_file
from grader.server.storage.tables import metadata, submissions


def back_up(database: Database, path: Path) -> int:
    """Write a consistent copy, also while the server runs. Returns the number of submissions."""
    if path.exists():
        raise Refusal(f"{path} already exists. Give the backup a new name.")
    try:
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, "backup")
            draft.touch(mode=0o600)
            with open_file(draft) as copy, database.snapshot() as source, copy.write() as target:
                count = _copy(source, target)
            draft.rename(path)
    except OSError as error:
        raise Refusal(f"Cannot write {path}: {error.strerror}") from None
    return count


def restore(path: Path, database: Database) -> int:
    """Fill an unused database from a backup. Returns the number of submissions."""
    with tempfile.TemporaryDirectory() as folder:
        # An older backup is migrated, so work on a copy.
        draft = Path(folder, "backup")
        try:
            shutil.copyfile(path, draft)
        except OSError as error:
            raise Refusal(f"Cannot read {path}: {error.strerror}") from None
        _check(draft, path)
        with open_file(draft) as copy, copy.snapshot() as source, database.write_alone() as target:
            if facts.get(target, "classroom") or _count_submissions(target):
                raise Refusal(f"{database} is in use. Restore into a new folder or an empty database.")
            for table in reversed(metadata.sorted_tables):
                target.execute(delete(table))
            count = _copy(source, target)
            if database.is_postgres:
                _advance_sequences(target)
    return count


def _check(draft: Path, original: Path) -> None:
    try:
        with closing(sqlite3.connect(draft)) as connection:
            connection.execute("SELECT 1 FROM alembic_version, submissions")
            (state,) = connection.execute("PRAGMA integrity_check").fetchone()
    except sqlite3.DatabaseError as error:
        state = str(error)
    if state != "ok":
        raise Refusal(f"{original} is damaged, or is not a backup made by `grader backup`: {state}")


def _copy(source: Connection, target: Connection) -> int:
    for table in metadata.sorted_tables:
        rows = source.execute(select(table).execution_options(yield_per=200))
        for batch in rows.mappings().partitions():
            target.execute(insert(table), [dict(row) for row in batch])
    return _count_submissions(target)


def _count_submissions(connection: Connection) -> int:
    return connection.execute(select(func.count()).select_from(submissions)).scalar_one()


def _advance_sequences(connection: Connection) -> None:
    for table in metadata.sorted_tables:
        if "id" in table.c:
            sequence = func.pg_get_serial_sequence(table.name, "id")
            connection.execute(select(func.setval(sequence, func.max(table.c.id))))
