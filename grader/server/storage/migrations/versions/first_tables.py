"""The first tables."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

INSTANT = sa.DateTime(timezone=True)


def _required(**types: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name, kind in types.items()]


def _refers(table: str, column: str, to: str, ondelete: str = "CASCADE") -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [f"{to}.id"], f"fk_{table}_{column}", ondelete=ondelete)


def upgrade() -> None:
    op.create_table(
        "facts", *_required(name=sa.Text, value=sa.Text), sa.PrimaryKeyConstraint("name", name="pk_facts")
    )
    _people()
    _work()
    _decisions()


def _people() -> None:
    op.create_table(
        "people",
        *_required(id=sa.Integer, key=sa.Text, name=sa.Text, email=sa.Text, role=sa.Text),
        *_required(active=sa.Boolean, section=sa.Text, canvas=sa.JSON),
        sa.Column("roster_id", sa.Text),
        sa.Column("oidc_subject", sa.Text),
        sa.PrimaryKeyConstraint("id", name="pk_people"),
        sa.UniqueConstraint("key", name="uq_people_key"),
        sa.UniqueConstraint("roster_id", name="uq_people_roster_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "credentials",
        *_required(digest=sa.Text, person_id=sa.Integer, kind=sa.Text, label=sa.Text, created_at=INSTANT),
        sa.Column("expires_at", INSTANT),
        sa.PrimaryKeyConstraint("digest", name="pk_credentials"),
        _refers("credentials", "person_id", "people"),
        sa.Index("ix_credentials_person_id", "person_id"),
    )


def _work() -> None:
    op.create_table(
        "submissions",
        *_required(id=sa.Integer, key=sa.Text, person_id=sa.Integer, problem=sa.Text),
        *_required(received_at=INSTANT, state=sa.Text, uses_attempt=sa.Boolean, code=sa.LargeBinary),
        sa.PrimaryKeyConstraint("id", name="pk_submissions"),
        sa.UniqueConstraint("key", name="uq_submissions_key"),
        _refers("submissions", "person_id", "people"),
        sa.Index("ix_submissions_person_id_received_at", "person_id", "received_at"),
        sa.Index("ix_submissions_problem", "problem"),
        sa.Index("ix_submissions_state", "state"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "regrades",
        *_required(id=sa.Integer, problem=sa.Text, problem_version=sa.Text, started_at=INSTANT),
        sa.PrimaryKeyConstraint("id", name="pk_regrades"),
        sa.UniqueConstraint("problem", name="uq_regrades_problem"),
        sqlite_autoincrement=True,
    )
    live = sa.text("standing <> 'replaced'")
    op.create_table(
        "results",
        *_required(id=sa.Integer, submission_id=sa.Integer, standing=sa.Text, graded_at=INSTANT),
        *_required(problem_version=sa.Text, verdict=sa.Text, max_score=sa.Double),
        sa.Column("score", sa.Double),
        sa.Column("mistake", sa.Text),
        # The long column comes last, so that SQLite reads marks without reading reports.
        *_required(failed_tests=sa.JSON, report=sa.Text),
        sa.PrimaryKeyConstraint("id", name="pk_results"),
        _refers("results", "submission_id", "submissions"),
        sa.Index("ix_results_submission_id", "submission_id"),
    )
    op.create_index(
        "one_result_of_each_standing",
        "results",
        ["submission_id", "standing"],
        unique=True,
        sqlite_where=live,
        postgresql_where=live,
    )


def _decisions() -> None:
    op.create_table(
        "extensions",
        *_required(person_id=sa.Integer, assignment=sa.Text, extra_attempts=sa.Integer, reason=sa.Text),
        sa.Column("due", INSTANT),
        sa.PrimaryKeyConstraint("person_id", "assignment", name="pk_extensions"),
        _refers("extensions", "person_id", "people"),
    )
    op.create_table(
        "overrides",
        *_required(person_id=sa.Integer, problem=sa.Text, points=sa.Double, reason=sa.Text),
        sa.PrimaryKeyConstraint("person_id", "problem", name="pk_overrides"),
        _refers("overrides", "person_id", "people"),
    )
    op.create_table(
        "events",
        *_required(id=sa.Integer, at=INSTANT, action=sa.Text, detail=sa.Text),
        sa.Column("actor_id", sa.Integer),
        sa.Column("person_id", sa.Integer),
        sa.PrimaryKeyConstraint("id", name="pk_events"),
        _refers("events", "actor_id", "people", "SET NULL"),
        _refers("events", "person_id", "people"),
        sa.Index("ix_events_person_id", "person_id"),
    )
