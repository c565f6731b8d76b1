"""When a faulted submission is tried again, and which workers are alive."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("submissions", sa.Column("faults", sa.Integer, nullable=False, server_default="0"))
    op.add_column("submissions", sa.Column("retry_at", sa.DateTime(timezone=True)))
    op.create_table(
        "workers",
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("seen_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_workers"),
    )
