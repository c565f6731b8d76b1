"""The API's routes about the course."""

from fastapi import APIRouter, Response

from grader.server.classroom import exports, history, marks
from grader.server.errors import Refusal
from grader.server.queue import jobs
from grader.server.release import released_references
from grader.server.storage.columns import utc_now
from grader.server.web import schemas
from grader.server.web.access import Member, Server, Staff, may_see, visible_problem
from grader.server.web.render import download
from grader.site import render_markdown

router = APIRouter(prefix="/api/v1", responses=schemas.errors("4XX", 503))


@router.get("/health")
def health(server: Server) -> schemas.Health:
    """200 once submissions are taken; 503, with the reason, if they are not."""
    workers = server.require_queue().workers()
    with server.database.read() as connection:
        queue = schemas.QueueDepth(**jobs.depth(connection))
    version, warm = server.course.version, server.warmed.is_set()
    return schemas.Health(status="ok", course_version=version, queue=queue, workers=workers, warm=warm)


@router.get("/course")
def course(server: Server, person: Member) -> schemas.CourseState:
    edition = server.source.refresh()
    title = edition.course.settings.title
    return schemas.CourseState(title=title, version=edition.version, **vars(server.source.findings(edition)))


@router.get("/problems")
def problems(server: Server, person: Member) -> list[schemas.ProblemSummary]:
    """The open problems, in teaching order."""
    return [
        schemas.ProblemSummary.model_validate(problem, from_attributes=True)
        for problem in server.source.refresh().course.problems.values()
        if may_see(server, person, problem.slug)
    ]


@router.get("/problems/{slug}")
def problem(server: Server, person: Member, slug: str) -> schemas.ProblemDetail:
    found = visible_problem(server, server.source.refresh().course, person, slug)
    fields = vars(found) | found.submission.model_dump() | {"problem_version": found.version}
    return schemas.ProblemDetail.model_validate(fields)


@router.get("/problems/{slug}/solution")
def solution(server: Server, person: Member, slug: str) -> schemas.Solution:
    """The reference: after a pass, once the problem has closed for everyone, if the course allows."""
    course = server.source.refresh().course
    found = visible_problem(server, course, person, slug)
    if not course.settings.show_solutions:
        raise Refusal("This course does not show its solutions.", 403)
    if slug not in released_references(course, utc_now(), server.database):
        raise Refusal("The solution opens once the assignment has closed for everyone.", 403)
    with server.database.read() as connection:
        if not history.progress(connection, person).get(slug):
            raise Refusal("The solution opens once a submission of yours has passed.", 403)
    return schemas.Solution(code=found.reference, explanation_html=render_markdown(found.explanation))


@router.get("/marks", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
def export_marks(server: Server, person: Staff, format: exports.Format = "plain") -> Response:
    """Every student's marks, as `grader marks` prints them. For staff."""
    with server.database.snapshot() as connection:
        book = marks.gradebook(connection, server.course)
    # Excel reads a file as UTF-8 only if it opens with a byte order mark; an LMS needs none.
    encoding = "utf-8-sig" if format == "plain" else "utf-8"
    return download(f"marks-{format}.csv", exports.marks_csv(book, format).encode(encoding))
