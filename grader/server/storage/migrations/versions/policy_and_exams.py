"""The policy that is in force, accommodations, exams, viewing as a student, and forms that act once."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column(
        "submissions", sa.Column("is_practice", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.add_column("extensions", sa.Column("extra_minutes", sa.Integer, nullable=False, server_default="0"))
    op.add_column("events", sa.Column("problem", sa.Text))
    _name_problems_of_events()
    _owned_table(
        "accommodations",
        ["person_id"],
        sa.Column("extra_days", sa.Integer, nullable=False),
        sa.Column("time_factor", sa.Double, nullable=False),
        sa.Column("extra_late_days", sa.Integer, nullable=False),
    )
    _owned_table(
        "exam_starts",
        ["person_id", "assignment"],
        sa.Column("assignment", sa.Text, nullable=False),
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=False),
    )
    _owned_table(
        "student_views",
        ["session"],
        sa.Column("session", sa.Text, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(
            ["session"], ["credentials.digest"], "fk_student_views_session", ondelete="CASCADE"
        ),
    )
    op.create_table(
        "policies",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("document", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_policies"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "form_posts",
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("salt", sa.Text, nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("digest", name="pk_form_posts"),
    )


def _owned_table(name: str, key: list[str], *more: sa.schema.SchemaItem) -> None:
    op.create_table(
        name,
        sa.Column("person_id", sa.Integer, nullable=False),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], f"fk_{name}_person_id", ondelete="CASCADE"),
        *more,
        sa.PrimaryKeyConstraint(*key, name=f"pk_{name}"),
    )


def _name_problems_of_events() -> None:
    """The entries that give a mark begin with the problem's slug."""
    events = sa.table("events", *map(sa.column, ("id", "action", "detail", "problem")))
    about_marks = events.c.action.in_(["Override", "Override withdrawn", "Regraded"])
    connection = op.get_bind()
    for number, detail in connection.execute(
        sa.select(events.c.id, events.c.detail).where(about_marks)
    ).all():
        connection.execute(events.update().where(events.c.id == number).values(problem=detail.split(":")[0]))
