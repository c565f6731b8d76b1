"""The page on which a student starts a timed exam."""

from fastapi import APIRouter, Request, Response

from grader.course.assignments import Assignment
from grader.server.classroom import exams
from grader.server.classroom.visibility import Visibility
from grader.server.errors import Refusal
from grader.server.web.access import Server, Sight
from grader.server.web.render import go_to, page

router = APIRouter(prefix="/class/exams/{key}", include_in_schema=False)


@router.get("")
def introduction(request: Request, sight: Sight, key: str) -> Response:
    """Opening it starts nothing, since browsers and mail scanners fetch pages unasked."""
    terms = sight.circumstances.terms(_exam(sight, key))
    return page(request, "exam", terms=terms, sight=sight, policy=sight.policy)


@router.post("")
def start(server: Server, sight: Sight, key: str) -> Response:
    exam = _exam(sight, key)
    with server.database.write() as connection:
        exams.start(connection, sight.person, exam)
    return go_to(f"/problems/{next(iter(exam.points))}/")


def _exam(sight: Visibility, key: str) -> Assignment:
    for assignment in sight.policy.published:
        if assignment.key == key and assignment.is_exam and assignment.points:
            return assignment
    raise Refusal("There is no such exam.", 404)
