"""Opens the database, brings it up to date, and hands out transactions."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self, cast

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Connection, create_engine, event, func, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError

from grader.server.errors import Refusal

DEFAULT_DATA = Path("replay-lab-data")
FILE_NAME = "replay-lab.sqlite3"
SETUP_LOCK = 0x7265706C6179  # any number that other users of the PostgreSQL database do not pick


class Database:
    def __init__(self, url: URL) -> None:
        self.url = url
        self.is_postgres = url.get_backend_name() == "postgresql"
        # SQLite has one writer at a time. Its own waiting sleeps and polls; a lock hands over at once.
        self._writer = threading.Lock()
        self.failed_at: float | None = None
        """When a write last failed for want of the disk or the server, by `time.monotonic`."""
        self.engine = create_engine(
            url, pool_size=8, max_overflow=8, pool_pre_ping=self.is_postgres, hide_parameters=True
        )
        if not self.is_postgres:
            event.listen(self.engine, "connect", _configure_sqlite)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """Each statement sees all that was committed before it."""
        with self.engine.connect() as connection:
            yield connection

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """All statements see the database as it was at one moment."""
        begin = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ" if self.is_postgres else "BEGIN"
        with self.read() as connection:
            connection.exec_driver_sql(begin)
            yield connection

    @contextmanager
    def write(self, *, flush: bool = True) -> Iterator[Connection]:
        """A transaction that is on the disk when the block ends.

        Without `flush` it survives a kill but perhaps not a power cut: for what can be worked out again.
        """
        try:
            with self._transaction(flush=flush) as connection:
                yield connection
        except OperationalError:
            self.failed_at = time.monotonic()
            raise

    @contextmanager
    def _transaction(self, *, flush: bool) -> Iterator[Connection]:
        if self.is_postgres:
            with self.engine.begin() as connection:
                yield connection
        else:
            with self._writer, self.engine.begin() as connection:
                driver = cast(sqlite3.Connection, connection.connection.driver_connection)
                driver.execute("PRAGMA synchronous=FULL" if flush else "PRAGMA synchronous=NORMAL")
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                yield connection

    @contextmanager
    def write_alone(self) -> Iterator[Connection]:
        """As `write`, for set-up that several processes may try at once."""
        with self.write() as connection:
            if self.is_postgres:
                connection.execute(select(func.pg_advisory_xact_lock(SETUP_LOCK)))
            yield connection

    def migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", "grader.server.storage:migrations")
        try:
            with self.write_alone() as connection:
                config.attributes["connection"] = connection
                command.upgrade(config, "head")
        except CommandError as error:
            raise Refusal(f"{self} was written by a newer Replay Lab; upgrade this one. ({error})") from None
        except DBAPIError as error:
            raise Refusal(f"Cannot use {self}: {error.orig}") from None

    def forget_deleted(self) -> None:
        """Remove the copies of deleted rows that SQLite's write-ahead log still holds."""
        if not self.is_postgres:
            with self.read() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    @property
    def conninfo(self) -> str:
        """PostgreSQL's address, password and all, for libraries that connect by themselves."""
        return self.url.set(drivername="postgresql").render_as_string(hide_password=False)

    def __str__(self) -> str:
        if self.is_postgres:
            return self.url.set(drivername="postgresql", query={}).render_as_string(hide_password=True)
        return str(self.url.database)


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # transactions begin where `Database` says, not where sqlite3 guesses
    pragmas = ["busy_timeout=30000", "journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"]
    for pragma in [*pragmas, "secure_delete=ON"]:
        connection.execute(f"PRAGMA {pragma}")


def open_file(path: Path) -> Database:
    return _migrated(URL.create("sqlite", database=str(path.resolve())))


def open_database(data: Path | None, url: str | None, *, create: bool = True) -> Database:
    """PostgreSQL at `url` if there is one, else SQLite in the folder `data`."""
    if url:
        return _migrated(_postgres_url(url))
    folder = data or DEFAULT_DATA
    if not create and not (folder / FILE_NAME).is_file():
        raise Refusal(f"There is no database in {folder}. Give the --data or --database of `grader serve`.")
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not (folder / FILE_NAME).exists():
            (folder / FILE_NAME).touch(mode=0o600)
    except OSError as error:
        raise Refusal(f"Cannot keep data in {folder}: {error.strerror}") from None
    return open_file(folder / FILE_NAME)


def _migrated(url: URL) -> Database:
    database = Database(url)
    database.migrate()
    return database


def _postgres_url(text: str) -> URL:
    advice = "--database takes a PostgreSQL URL, such as postgresql://user@host/name; for SQLite, use --data."
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise Refusal(advice) from None
    if url.get_backend_name() not in ("postgres", "postgresql"):
        raise Refusal(advice)
    return url.set(drivername="postgresql+psycopg")
