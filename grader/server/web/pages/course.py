"""Loading a new version of the course from its folder, with no restart."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from grader.course import Course, CourseError
from grader.server.classroom import policies, policy_changes
from grader.server.errors import Refusal
from grader.server.services import Services
from grader.server.source import Edition
from grader.server.web.access import Instructor, Server
from grader.server.web.once import Once
from grader.server.web.render import go_to, page

router = APIRouter(prefix="/class/course", include_in_schema=False)


@router.post("/preview")
def preview(request: Request, server: Server, me: Instructor) -> Response:
    edition = checked_candidate(server)
    with server.database.snapshot() as connection:
        document = policies.document(connection).with_file(edition.course)
        found = policy_changes.preview(connection, document)
    return page(
        request,
        "policy_preview",
        preview=found,
        problems=_changed_problems(server.course, edition.course),
        conflicts=sum(difference.is_conflict for difference in document.differences()),
        action="/class/course/load",
        fields={"version": edition.version},
    )


@router.post("/load")
def load(server: Server, me: Instructor, once: Once, version: Annotated[str, Form()]) -> Response:
    edition = checked_candidate(server)
    with once.write("/class/assignments"):
        if edition.version != version:
            raise Refusal("The course's files have changed since the preview. Load it again.", 409)
    server.load(edition, me)
    return go_to("/class/assignments")


def checked_candidate(server: Services) -> Edition:
    try:
        return server.source.candidate()
    except CourseError as error:
        findings = str(error).replace(f"{server.course.root}/", "")
        raise Refusal(
            f"The course is broken, so the version before it is still served.\n{findings}", 409
        ) from None


def _changed_problems(old: Course, new: Course) -> list[str]:
    lines = [f"{each.title}: removed" for slug, each in old.problems.items() if slug not in new.problems]
    for slug, problem in new.problems.items():
        if slug not in old.problems:
            lines.append(f"{problem.title}: new")
        elif problem.version != old.problems[slug].version:
            lines.append(f"{problem.title}: its tests have changed. Marks stand until a regrade is applied")
        elif problem != old.problems[slug]:
            lines.append(f"{problem.title}: its text has changed")
    return lines
