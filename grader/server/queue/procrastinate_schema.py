"""Makes Procrastinate's tables, or applies the migrations that a newer version of it has brought."""

from pathlib import Path
from typing import Any

from procrastinate.schema import SchemaManager
from sqlalchemy import Column, Connection, MetaData, Table, Text, delete, insert, inspect, select

from grader.server.storage.database import Database

FIRST_RELEASE = "03.04.00_50_post_add_retry_failed_job_procedure.sql"
"""The last migration that the first release's tables had. It kept no record."""

# Apart from our own tables, since a backup must not carry it to a database that has other ones.
applied = Table("queue_schema", MetaData(), Column("last_migration", Text, nullable=False))


def migrations() -> list[Path]:
    return sorted(Path(SchemaManager.get_migrations_path()).glob("*.sql"))


def upgrade(database: Database) -> None:
    """Each step is a transaction, as PostgreSQL cannot use a new value of an enum in the one that adds it."""
    while True:
        with database.write_alone() as connection:
            applied.create(connection, checkfirst=True)
            if inspect(connection).has_table("procrastinate_jobs"):
                last = connection.scalar(select(applied)) or FIRST_RELEASE
                step = next((path for path in migrations() if path.name > last), None)
                if step is None:
                    return
                script = step.read_text(encoding="utf-8")
            else:
                step, script = migrations()[-1], SchemaManager.get_schema()
            driver(connection).execute(script)
            connection.execute(delete(applied))
            connection.execute(insert(applied).values(last_migration=step.name))


def driver(connection: Connection) -> Any:
    return connection.connection.driver_connection
