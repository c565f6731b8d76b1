"""All that is stored about one person: as a file, or gone."""

import json
from collections import defaultdict
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Table, delete, select

from grader.server.classroom import audit, feedback, marking, rubrics
from grader.server.classroom.people import Person
from grader.server.classroom.visibility import Visibility
from grader.server.storage.database import Database
from grader.server.storage.tables import (
    accommodations,
    credentials,
    displaced_drafts,
    drafts,
    exam_starts,
    extensions,
    lti_scores,
    lti_users,
    markings,
    overrides,
    people,
    practice_runs,
    results,
    submissions,
)


def export(connection: Connection, person: Person, sight: Visibility | None = None) -> str:
    """JSON. Of links, sessions and tokens it holds only when they were made.

    With `sight` it is for the person themselves, and leaves out results that are held.
    """

    def is_shown(problem: str | None) -> bool:
        return sight is None or sight.may_see_mark(problem)

    def is_released(problem: str) -> bool:
        return sight is None or sight.may_see_marking(problem)

    def rows(table: Table, *columns: str) -> list[dict[str, Any]]:
        query = select(*table.c[columns]).where(table.c.person_id == person.id)
        return [dict(row) for row in connection.execute(query).mappings()]

    graded = defaultdict(list)
    query = select(*submissions.c["key", "problem"], *results.c["standing", "graded_at", "report"]).join(
        results
    )
    decided = query.where(submissions.c.person_id == person.id, results.c.standing != "proposed")
    for key, slug, standing, graded_at, stored in connection.execute(decided.order_by(results.c.id)):
        report = sight.report(slug, stored) if sight else stored
        graded[key].append(
            {"current": standing == "current", "graded_at": graded_at, "report": json.loads(report)}
        )
    work = sorted(
        rows(submissions, "key", "problem", "received_at", "code"), key=lambda row: row["received_at"]
    )
    record = connection.execute(select(people).where(people.c.id == person.id)).mappings().one()
    comments, messages = feedback.about(connection, person)
    marked = [row["problem"] for row in rows(markings, "problem", "revision") if row["revision"]]
    log = [
        each
        for each in audit.entries(connection, person)
        if is_shown(each.problem) and (each.action not in audit.ABOUT_MARKING or is_released(each.problem))
    ]
    everything = {
        "schema": 1,
        "person": {name: value for name, value in record.items() if name != "id"},
        "submissions": [row | {"results": graded[row["key"]]} for row in work],
        "drafts": rows(drafts, "problem", "edited_at", "code"),
        "displaced_drafts": rows(displaced_drafts, "problem", "edited_at", "code"),
        "practice_runs": rows(practice_runs, "problem", "received_at", "code"),
        "extensions": rows(extensions, "assignment", "due", "extra_attempts", "extra_minutes", "reason"),
        "accommodations": rows(accommodations, "extra_days", "time_factor", "extra_late_days"),
        "exam_starts": rows(exam_starts, "assignment", "started_at"),
        "overrides": [
            row for row in rows(overrides, "problem", "points", "reason") if is_shown(row["problem"])
        ],
        "rubric_marks": [_rubric_mark(connection, person, slug) for slug in marked if is_released(slug)],
        "comments": [
            {"submission": each.key, "at": each.at, "line": each.line, "text": each.text}
            for each in comments
            if is_released(each.problem)
        ],
        "messages": [
            {"submission": each.key, "at": each.at, "kind": each.kind, "text": each.text} for each in messages
        ],
        "lms_account": rows(lti_users, "subject", "role"),
        "marks_for_the_lms": [] if sight else rows(lti_scores, "assignment", "points", "changed_at"),
        "credentials": rows(credentials, "kind", "label", "created_at", "expires_at"),
        "log": [{"at": each.at, "action": each.action, "detail": each.detail} for each in log],
    }
    return json.dumps(everything, indent=2, default=datetime.isoformat)


def _rubric_mark(connection: Connection, person: Person, slug: str) -> dict[str, Any]:
    ticked = marking.ticked_items(connection, person, slug)
    points = rubrics.of(connection, slug).mark(sum(item.points for item in ticked))
    return {
        "problem": slug,
        "points": points,
        "items": [{"title": each.title, "points": each.points} for each in ticked],
    }


def erase(database: Database, actor: Person | None, person: Person) -> None:
    """What they decided about others stays in the log, without their name."""
    with database.write() as connection:
        connection.execute(delete(people).where(people.c.id == person.id))
        audit.record(connection, actor, None, "A person's data erased")
    database.forget_deleted()
