"""Rubrics, comments and questions; groups of the same mistake; similar pairs."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("results", sa.Column("pattern", sa.Text))
    _numbered("rubric_items", _required("problem"), _required("title"), _required("points", sa.Double()))
    op.create_table(
        "markings",
        _reference("markings", "person_id", "people"),
        _required("problem"),
        _reference("markings", "submission_id", "submissions"),
        _required("revision", sa.Integer()),
        _required("item_ids", sa.JSON()),
        _reference("markings", "marker_id", "people", "SET NULL"),
        _time(),
        sa.PrimaryKeyConstraint("person_id", "problem", name="pk_markings"),
    )
    for name, own in (("comments", _required("line", sa.Integer())), ("messages", _required("kind"))):
        _numbered(
            name,
            _reference(name, "submission_id", "submissions"),
            _reference(name, "author_id", "people", "SET NULL"),
            _time(),
            own,
            _required("text"),
            sa.Index(f"ix_{name}_submission_id", "submission_id"),
        )
    _numbered(
        "group_advice",
        *map(_required, ("problem", "problem_version", "pattern", "text")),
        _reference("group_advice", "example_id", "submissions", "SET NULL"),
    )
    op.create_table(
        "comparisons",
        _required("problem"),
        _time(),
        _required("percent", sa.Integer()),
        sa.Column("compared", sa.Integer),
        _required("is_too_short", sa.Boolean()),
        sa.PrimaryKeyConstraint("problem", name="pk_comparisons"),
    )
    _numbered(
        "similar_pairs",
        _required("problem"),
        _reference("similar_pairs", "a_id", "submissions"),
        _reference("similar_pairs", "b_id", "submissions"),
        _required("score", sa.Double()),
        _required("lines", sa.JSON()),
    )


def _numbered(name: str, *columns: sa.schema.SchemaItem) -> None:
    key = sa.PrimaryKeyConstraint("id", name=f"pk_{name}")
    op.create_table(name, _required("id", sa.Integer()), *columns, key, sqlite_autoincrement=True)


def _required(name: str, kind: sa.types.TypeEngine[Any] | None = None) -> sa.Column[Any]:
    return sa.Column(name, kind or sa.Text(), nullable=False)


def _time() -> sa.Column[Any]:
    return _required("at", sa.DateTime(timezone=True))


def _reference(table: str, name: str, target: str, on_delete: str = "CASCADE") -> sa.Column[int]:
    key = sa.ForeignKey(f"{target}.id", name=f"fk_{table}_{name}", ondelete=on_delete)
    return sa.Column(name, sa.Integer, key, nullable=on_delete != "CASCADE")
