"""The API's route about the caller: all that the page needs to know of them, in one answer."""

from fastapi import APIRouter, Request
from sqlalchemy import Connection

from grader.course import Problem
from grader.server.classroom import drafts, gradebook, history
from grader.server.classroom.outlook import by_date
from grader.server.classroom.visibility import Visibility
from grader.server.web import assignments, schemas
from grader.server.web.access import Member, Server, sight_of

router = APIRouter(prefix="/api/v1", responses=schemas.errors("4XX", 503))


@router.get("/me")
def me(request: Request, server: Server, person: Member) -> schemas.Me:
    """The caller, their progress, and their own deadlines and attempts."""
    with server.database.snapshot() as connection:
        sight = sight_of(server, person, connection)
        visible = {slug: problem for slug, problem in server.course.problems.items() if sight.may_see(slug)}
        progress = history.progress(connection, person)
        activity = _activity(connection, sight, visible)
        row = gradebook.row_for(connection, sight.policy, person) if sight.policy.published else None
    outlooks = by_date(row, sight.now) if row else []
    terms = {
        slug: assignments.terms_of(ahead, slug)
        for ahead in outlooks
        for slug in ahead.terms.points
        if slug in visible
    }
    return schemas.Me(
        key=person.key,
        name=person.name,
        role=person.role,
        classroom=not person.is_local,
        grading=schemas.Grading(available=server.queue is not None, reason=server.no_grading),
        progress={
            slug: schemas.Progress(passed=passed and not sight.is_held(slug))
            for slug, passed in progress.items()
        },
        terms=terms,
        activity=activity,
        assignments=[assignments.described(sight, ahead) for ahead in outlooks],
        late_days_left=row.late_days_left if row and row.late_day_budget else None,
        viewed_by=request.state.viewer and request.state.viewer.name,
        now=sight.now,
    )


def _activity(
    connection: Connection, sight: Visibility, problems: dict[str, Problem]
) -> dict[str, schemas.Activity]:
    person = sight.person
    submitted, passes = history.latest(connection, person), history.passes(connection, person)
    drafted = drafts.all_current(connection, person)
    found = {}
    for slug in problems.keys() & (submitted.keys() | drafted.keys()):
        problem, activity = problems[slug], schemas.Activity()
        if last := submitted.get(slug):
            outdated = last.problem_version not in (None, problem.version)
            activity.submission = schemas.LatestSubmission(
                id=last.key, graded_at=last.graded_at, outdated=outdated
            )
        if (versions := passes.get(slug)) and not sight.is_held(slug):
            outdated = problem.version not in versions
            activity.last_pass = schemas.LatestPass(received=max(versions.values()), outdated=outdated)
        if draft := drafted.get(slug):
            started = draft.code != problem.starter
            activity.draft = schemas.LatestDraft(revision=draft.revision, started=started)
        found[slug] = activity
    return found
