"""Drafts, and the key by which a repeated submission is recognised."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("submissions", sa.Column("idempotency_key", sa.Text))
    op.create_index(
        "ix_submissions_person_id_idempotency_key",
        "submissions",
        ["person_id", "idempotency_key"],
        unique=True,
    )
    _draft_table(
        "drafts",
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("replaces", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("person_id", "problem", name="pk_drafts"),
    )
    _draft_table(
        "displaced_drafts",
        sa.Column("id", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_displaced_drafts"),
        sa.Index("ix_displaced_drafts_person_id_problem", "person_id", "problem"),
    )


def _draft_table(name: str, *more: sa.schema.SchemaItem) -> None:
    op.create_table(
        name,
        sa.Column("person_id", sa.Integer, nullable=False),
        sa.Column("problem", sa.Text, nullable=False),
        sa.Column("edited_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("code", sa.LargeBinary, nullable=False),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], f"fk_{name}_person_id", ondelete="CASCADE"),
        *more,
    )
