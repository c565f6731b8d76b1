"""The API's routes about assignments, and how they are described to the person who has them."""

from fastapi import APIRouter, Response

from grader.server.classroom import decisions, exams, gradebook, policies, policy_text
from grader.server.classroom.outlook import Outlook, by_date
from grader.server.classroom.visibility import Visibility
from grader.server.errors import Refusal
from grader.server.web import schemas
from grader.server.web.access import Member, Server, Staff, sight_of
from grader.server.web.render import download

router = APIRouter(prefix="/api/v1", responses=schemas.errors("4XX", 503))


@router.get("/policy", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
def export_policy(server: Server, person: Staff) -> Response:
    """The policy that is in force, as TOML for course.toml. For staff."""
    with server.database.read() as connection:
        return download("policy.toml", policy_text.as_toml(policies.document(connection)).encode())


@router.post("/assignments/{id}/start")
def start_exam(server: Server, person: Member, id: str) -> schemas.Assignment:
    """Starts the caller's clock for a timed exam. It is safe to repeat."""
    with server.database.write() as connection:
        exam = decisions.assignment_named(policies.current(connection), id)
        if not exam.published:
            raise Refusal("The course has no such assignment.", 404)
        exams.start(connection, person, exam)
        sight = sight_of(server, person, connection)
        row = gradebook.row_for(connection, sight.policy, person)
    return next(described(sight, ahead) for ahead in by_date(row, sight.now) if ahead.terms.key == exam.key)


def described(sight: Visibility, ahead: Outlook) -> schemas.Assignment:
    terms = ahead.entry.own_terms
    is_held = any(map(sight.is_held, terms.points))
    return schemas.Assignment(
        id=terms.id,
        title=terms.title,
        state=ahead.state,
        opens=terms.opens,
        due=terms.due,
        closes=ahead.terms.closes,
        problems=list(filter(sight.may_see, terms.points)),
        exam_minutes=terms.exam_minutes,
        exam_page=f"/class/exams/{terms.key}" if terms.is_exam else None,
        started=terms.started,
        held=is_held,
        points=None if is_held else ahead.entry.points,
        total=terms.total,
    )


def terms_of(ahead: Outlook, slug: str) -> schemas.Terms:
    terms = ahead.terms
    return schemas.Terms(
        due=ahead.entry.own_terms.due,
        closes=terms.closes,
        attempts_left=ahead.attempts_left(slug),
        assignment=terms.id,
        worth=terms.points[slug],
        bonus=slug in terms.bonus,
        earns_now=ahead.earns(slug),
        penalty_now=ahead.penalty,
        late_days_now=ahead.late_days,
    )
