"""Logins, and the connection to an LMS by LTI 1.3."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.add_column("people", sa.Column("login", sa.Text, nullable=False, server_default=""))
    texts = _required(sa.Text(), "issuer client_id login_url token_url keys_url deployment_id audience")
    _table("lti_platforms", "id", *texts)
    _table(
        "lti_courses",
        "id",
        _reference("lti_courses", "platform_id", "lti_platforms"),
        *_required(sa.Text(), "deployment_id context_id title asked_by error"),
        *_required(sa.Boolean(), "is_linked"),
        *_required(sa.JSON(), "services"),
        sa.Column("retry_at", TIME),
    )
    _table(
        "lti_users",
        "person_id",
        _reference("lti_users", "person_id", "people"),
        _reference("lti_users", "platform_id", "lti_platforms"),
        *_required(sa.Text(), "subject role"),
        sa.UniqueConstraint("subject", name="uq_lti_users_subject"),
    )
    _table("lti_keys", "id", *_required(TIME, "at"), *_required(sa.Text(), "private public"))
    ticket = [
        *_required(sa.Text(), "digest kind"),
        *_required(sa.JSON(), "data"),
        *_required(TIME, "expires_at"),
    ]
    _table("lti_tickets", "digest", *ticket)
    _table(
        "lti_line_items",
        "assignment",
        *_required(sa.Text(), "assignment url"),
        *_required(sa.Boolean(), "has_link"),
    )
    _table(
        "lti_scores",
        "person_id assignment",
        _reference("lti_scores", "person_id", "people"),
        *_required(sa.Text(), "assignment error"),
        sa.Column("points", sa.Double),
        *_required(sa.Double(), "maximum"),
        *_required(TIME, "changed_at"),
        *_required(sa.Integer(), "tries"),
        sa.Column("submitted_at", TIME),
        sa.Column("retry_at", TIME),
    )


def _table(name: str, key: str, *columns: sa.schema.SchemaItem) -> None:
    number = _required(sa.Integer(), "id") if key == "id" else []
    primary = sa.PrimaryKeyConstraint(*key.split(), name=f"pk_{name}")
    op.create_table(name, *number, *columns, primary, sqlite_autoincrement=bool(number))


def _required(kind: sa.types.TypeEngine[Any], names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names.split()]


def _reference(table: str, name: str, target: str) -> sa.Column[int]:
    key = sa.ForeignKey(f"{target}.id", name=f"fk_{table}_{name}", ondelete="CASCADE")
    return sa.Column(name, sa.Integer, key, nullable=False)
