"""Runs of the hidden tests on the server, for problems that a browser cannot run."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "practice_runs",
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("person_id", sa.Integer, nullable=False),
        sa.Column("problem", sa.Text, nullable=False),
        sa.Column("received_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("code", sa.LargeBinary, nullable=False),
        sa.Column("report", sa.Text),
        sa.PrimaryKeyConstraint("key", name="pk_practice_runs"),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], "fk_practice_runs_person_id", ondelete="CASCADE"
        ),
        sa.Index("ix_practice_runs_person_id_received_at", "person_id", "received_at"),
    )
