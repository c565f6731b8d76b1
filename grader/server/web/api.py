"""The API's routes about the course."""

from fastapi import APIRouter, Response

from grader.server.classroom import exports, gradebook, history, policies
from grader.server.errors import Refusal
from grader.server.release import released_references
from grader.server.web import schemas
from grader.server.web.access import Instructor, Member, Server, Sight, Staff, visible_problem
from grader.server.web.pages.course import checked_candidate
from grader.server.web.render import download
from grader.site import render_markdown

router = APIRouter(prefix="/api/v1", responses=schemas.errors("4XX", 503))


@router.get("/course")
def course(server: Server, person: Member) -> schemas.CourseState:
    edition = server.source.refresh()
    title = edition.course.settings.title
    return schemas.CourseState(title=title, version=edition.version, **vars(server.source.findings(edition)))


@router.post("/course/load")
def load_course(server: Server, person: Instructor) -> schemas.CourseState:
    """Serves what the course's folder holds now. A broken course is refused with 409. For instructors."""
    server.load(checked_candidate(server), person)
    return course(server, person)


@router.get("/problems")
def problems(server: Server, sight: Sight) -> list[schemas.ProblemSummary]:
    """The open problems, in teaching order."""
    return [
        schemas.ProblemSummary.model_validate(problem, from_attributes=True)
        for problem in server.source.refresh().course.problems.values()
        if sight.may_see(problem.slug)
    ]


@router.get("/problems/{slug}")
def problem(server: Server, sight: Sight, slug: str) -> schemas.ProblemDetail:
    found = visible_problem(server.source.refresh().course, sight, slug)
    fields = vars(found) | found.submission.model_dump() | {"problem_version": found.version}
    fields["hints"] = found.hints if sight.has_hints(slug) else []
    return schemas.ProblemDetail.model_validate(fields)


@router.get("/problems/{slug}/solution")
def solution(server: Server, sight: Sight, slug: str) -> schemas.Solution:
    """The reference: after a pass, once the problem has closed for everyone, if the course allows."""
    course = server.source.refresh().course
    found = visible_problem(course, sight, slug)
    if not course.settings.show_solutions:
        raise Refusal("This course does not show its solutions.", 403)
    if not sight.has_solution(slug):
        raise Refusal("This assignment does not show its solutions for now.", 403)
    with server.database.read() as connection:
        if slug not in released_references(sight.policy, sight.now, connection):
            raise Refusal("The solution opens once the assignment has closed for everyone.", 403)
        if not history.progress(connection, sight.person).get(slug):
            raise Refusal("The solution opens once a submission of yours has passed.", 403)
    return schemas.Solution(code=found.reference, explanation_html=render_markdown(found.explanation))


@router.get("/marks", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
def export_marks(
    server: Server, person: Staff, format: exports.Format = "plain", assignment: str = ""
) -> Response:
    """Every student's marks, as `grader marks` prints them. For staff."""
    with server.database.snapshot() as connection:
        book = gradebook.gradebook(connection, policies.current(connection))
    book = exports.one_assignment(book, assignment, format) if assignment else book
    # Excel reads a file as UTF-8 only if it opens with a byte order mark; an LMS needs none.
    encoding = "utf-8-sig" if format == "plain" else "utf-8"
    return download(f"marks-{format}.csv", exports.marks_csv(book, format).encode(encoding))
