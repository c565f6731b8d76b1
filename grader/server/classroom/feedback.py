"""What is written about one submission: staff's comments on its lines, and the student's questions."""

from collections.abc import Sequence
from typing import Any, Literal

from sqlalchemy import Connection, Row, Select, Table, delete, func, insert, select

from grader.server.classroom import audit
from grader.server.classroom.people import Person
from grader.server.errors import Refusal
from grader.server.storage.columns import utc_now
from grader.server.storage.tables import comments, messages, people, submissions

Kind = Literal["question", "review", "answer"]
Rows = Sequence[Row[*tuple[Any, ...]]]

MAX_TEXT = 5000
MAX_UNANSWERED = 20
REUSABLE = 30

_ANSWERS = messages.alias()
_IS_UNANSWERED = ~(
    select(_ANSWERS.c.id)
    .where(_ANSWERS.c.submission_id == messages.c.submission_id, _ANSWERS.c.id >= messages.c.id)
    .where(_ANSWERS.c.kind == "answer")
    .exists()
)


def comments_on(connection: Connection, key: str) -> Rows:
    return connection.execute(_written(comments).where(submissions.c.key == key)).all()


def messages_on(connection: Connection, key: str) -> Rows:
    return connection.execute(_written(messages).where(submissions.c.key == key)).all()


def about(connection: Connection, person: Person) -> tuple[Rows, Rows]:
    """The comments and the messages on all of a person's submissions, oldest first."""
    theirs = submissions.c.person_id == person.id
    made, sent = (connection.execute(_written(table).where(theirs)).all() for table in (comments, messages))
    return made, sent


def reusable(connection: Connection, slug: str) -> list[str]:
    """The comments that have been made on this problem, commonest first."""
    query = select(comments.c.text).join(submissions).where(submissions.c.problem == slug)
    commonest = query.group_by(comments.c.text).order_by(func.count().desc(), func.max(comments.c.id).desc())
    return list(connection.scalars(commonest.limit(REUSABLE)))


def comment(connection: Connection, author: Person, key: str, line: int, text: str) -> None:
    connection.execute(insert(comments), _row(connection, author, key, text) | {"line": line})


def delete_comment(connection: Connection, actor: Person, owner: Person, key: str, number: int) -> None:
    found = next((each for each in comments_on(connection, key) if each.id == number), None)
    if found is None:
        return
    if found.author_id != actor.id and not actor.is_instructor:
        raise Refusal("Only its author or an instructor can delete a comment.", 403)
    connection.execute(delete(comments).filter_by(id=number))
    audit.record(
        connection,
        actor,
        owner,
        "Comment deleted",
        f"{found.problem}, line {found.line}",
        problem=found.problem,
    )


def send(connection: Connection, author: Person, key: str, kind: Kind, text: str) -> None:
    waiting = select(func.count()).where(messages.c.author_id == author.id, _IS_UNANSWERED)
    if kind != "answer" and connection.execute(waiting).scalar_one() >= MAX_UNANSWERED:
        raise Refusal(f"{MAX_UNANSWERED} of your messages are waiting for an answer, the limit.", 429)
    connection.execute(insert(messages), _row(connection, author, key, text) | {"kind": kind})


def inbox(connection: Connection) -> Rows:
    """The messages that no answer has followed, oldest first."""
    return connection.execute(_written(messages).where(_IS_UNANSWERED)).all()


def _written(table: Table) -> Select[*tuple[Any, ...]]:
    return (
        select(table, *submissions.c["key", "problem"], people.c.name.label("author"))
        .select_from(table)
        .join(submissions, submissions.c.id == table.c.submission_id)
        .outerjoin(people, people.c.id == table.c.author_id)
        .order_by(table.c.id)
    )


def _row(connection: Connection, author: Person, key: str, text: str) -> dict[str, Any]:
    text = text.replace("\r\n", "\n").strip("\n").rstrip()
    if not 0 < len(text) <= MAX_TEXT:
        raise Refusal(f"Write something, of at most {MAX_TEXT:,} characters.")
    submission = connection.scalar(select(submissions.c.id).filter_by(key=key))
    return {"submission_id": submission, "author_id": author.id, "at": utc_now(), "text": text}
