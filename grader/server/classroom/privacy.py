"""All that is stored about one person: as a file, or gone."""

import json
from collections import defaultdict
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Table, delete, select

from grader.server.classroom import audit
from grader.server.classroom.people import Person
from grader.server.storage.database import Database
from grader.server.storage.tables import (
    credentials,
    displaced_drafts,
    drafts,
    extensions,
    overrides,
    people,
    practice_runs,
    results,
    submissions,
)


def export(connection: Connection, person: Person) -> str:
    """JSON. Of links, sessions and tokens it holds only when they were made."""

    def rows(table: Table, *columns: str) -> list[dict[str, Any]]:
        query = select(*table.c[columns]).where(table.c.person_id == person.id)
        return [dict(row) for row in connection.execute(query).mappings()]

    graded = defaultdict(list)
    query = select(submissions.c.key, *results.c["standing", "graded_at", "report"]).join(results)
    decided = query.where(submissions.c.person_id == person.id, results.c.standing != "proposed")
    for key, standing, graded_at, report in connection.execute(decided.order_by(results.c.id)):
        graded[key].append(
            {"current": standing == "current", "graded_at": graded_at, "report": json.loads(report)}
        )
    work = sorted(
        rows(submissions, "key", "problem", "received_at", "code"), key=lambda row: row["received_at"]
    )
    record = connection.execute(select(people).where(people.c.id == person.id)).mappings().one()
    everything = {
        "schema": 1,
        "person": {name: value for name, value in record.items() if name != "id"},
        "submissions": [row | {"results": graded[row["key"]]} for row in work],
        "drafts": rows(drafts, "problem", "edited_at", "code"),
        "displaced_drafts": rows(displaced_drafts, "problem", "edited_at", "code"),
        "practice_runs": rows(practice_runs, "problem", "received_at", "code"),
        "extensions": rows(extensions, "assignment", "due", "extra_attempts", "reason"),
        "overrides": rows(overrides, "problem", "points", "reason"),
        "credentials": rows(credentials, "kind", "label", "created_at", "expires_at"),
        "log": [
            {"at": e.at, "action": e.action, "detail": e.detail} for e in audit.entries(connection, person)
        ],
    }
    return json.dumps(everything, indent=2, default=datetime.isoformat)


def erase(database: Database, actor: Person | None, person: Person) -> None:
    """What they decided about others stays in the log, without their name."""
    with database.write() as connection:
        connection.execute(delete(people).where(people.c.id == person.id))
        audit.record(connection, actor, None, "A person's data erased")
    database.forget_deleted()
