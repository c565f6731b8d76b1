"""Parts of queries that the classroom and the queue share."""

from typing import Any

from sqlalchemy import Select, exists, or_, select

from grader.server.storage.tables import regrades, results, submissions

CURRENT_RESULT = (results.c.submission_id == submissions.c.id) & (results.c.standing == "current")


def awaiting_regrade(regrade: int) -> Select[*tuple[Any, ...]]:
    """The keys of the submissions that this regrade has yet to propose a result for."""
    proposed = results.alias()
    has_proposal = exists().where(
        proposed.c.submission_id == submissions.c.id, proposed.c.standing == "proposed"
    )
    superseded = or_(
        results.c.graded_at <= regrades.c.started_at, results.c.problem_version != regrades.c.problem_version
    )
    return (
        select(submissions.c.key)
        .join(regrades, regrades.c.problem == submissions.c.problem)
        .join(results, CURRENT_RESULT)
        .where(regrades.c.id == regrade, submissions.c.state == "graded", superseded, ~has_proposal)
        .order_by(submissions.c.id)
    )
