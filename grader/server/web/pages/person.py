"""One person, as staff see them: marks and work, and for instructors what can be decided about them."""

from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response

from grader.course.assignment_settings import MAX_EXAM_MINUTES, MAX_LATE_DAYS
from grader.server.classroom import (
    audit,
    credentials,
    decisions,
    exams,
    gradebook,
    history,
    people,
    policies,
    privacy,
    roster,
    student_views,
)
from grader.server.classroom.spreadsheet import clean
from grader.server.classroom.terms import Accommodation, Extension
from grader.server.errors import Refusal
from grader.server.web.access import Instructor, Server, Staff, name_user, session_of, sight_of
from grader.server.web.once import Once
from grader.server.web.pages.student import Offset
from grader.server.web.render import PAGE_SIZE, download, go_to, page, public_url

Text = Annotated[str, Form()]
Days = Annotated[int, Form(ge=0, le=MAX_LATE_DAYS)]
ExtraAttempts = Annotated[int, Form(ge=0, le=1000)]
ExtraMinutes = Annotated[int, Form(ge=0, le=MAX_EXAM_MINUTES)]

router = APIRouter(prefix="/class/people/{key}", include_in_schema=False)


def page_of(key: str) -> str:
    return f"/class/people/{key}"


@router.get("")
def overview(request: Request, server: Server, me: Staff, key: str, offset: Offset = 0) -> Response:
    with server.database.snapshot() as connection:
        person, sight = people.by_key(connection, key), sight_of(server, me, connection)
        row = gradebook.row_for(connection, sight.policy, person)
        entries = history.recent(connection, person, offset=offset, limit=PAGE_SIZE + 1)
        log = audit.entries(connection, person)
    paging: dict[str, Any] = {"entries": entries, "offset": offset, "size": PAGE_SIZE}
    return page(
        request, "person", person=person, row=row, log=log, sight=sight, policy=sight.policy, **paging
    )


@router.post("/extension")
def extend(
    me: Instructor,
    once: Once,
    key: str,
    assignment: Text,
    reason: Text = "",
    due: Annotated[datetime | None, Form()] = None,
    extra_attempts: ExtraAttempts = 0,
    extra_minutes: ExtraMinutes = 0,
) -> Response:
    """With nothing to give, it withdraws the extension."""
    with once.write(page_of(key)) as connection:
        person = people.by_key(connection, key)
        named = decisions.assignment_named(policies.current(connection), assignment)
        if due or extra_attempts or extra_minutes:
            decisions.extend(
                connection, me, person, named, Extension(due, extra_attempts, extra_minutes, reason)
            )
        else:
            decisions.withdraw_extension(connection, me, person, named, reason)
    return go_to(page_of(key))


@router.post("/accommodation")
def accommodate(
    me: Instructor,
    once: Once,
    key: str,
    extra_days: Days = 0,
    time_factor: Annotated[float, Form(ge=1, le=10)] = 1,
    extra_late_days: Days = 0,
) -> Response:
    with once.write(page_of(key)) as connection:
        wanted = Accommodation(extra_days, time_factor, extra_late_days)
        decisions.accommodate(connection, me, people.by_key(connection, key), wanted)
    return go_to(page_of(key))


@router.post("/exam-reset")
def reset_exam(me: Instructor, once: Once, key: str, assignment: Text, reason: Text = "") -> Response:
    with once.write(page_of(key)) as connection:
        exam = decisions.assignment_named(policies.current(connection), assignment)
        exams.reset(connection, me, people.by_key(connection, key), exam, reason)
    return go_to(page_of(key))


@router.post("/override")
def override(
    me: Instructor,
    once: Once,
    key: str,
    problem: Text,
    reason: Text = "",
    points: Annotated[float | None, Form()] = None,
) -> Response:
    with once.write(page_of(key)) as connection:
        person, policy = people.by_key(connection, key), policies.current(connection)
        decisions.override(connection, policy, me, person, problem, points=points, reason=reason)
    return go_to(page_of(key))


@router.post("/role")
def set_role(
    me: Instructor,
    once: Once,
    key: str,
    role: Annotated[people.Role, Form()],
    active: Annotated[bool, Form()] = False,
) -> Response:
    with once.write(page_of(key)) as connection:
        person = people.by_key(connection, key)
        # FastAPI takes an empty field for a missing one, and here it means "no section".
        wanted = {
            "role": role,
            "active": active,
            "section": clean(str(once.form.get("section", person.section))),
        }
        if values := {name: value for name, value in wanted.items() if value != getattr(person, name)}:
            roster.change(connection, me, roster.Update(person, values))
    return go_to(page_of(key))


@router.post("/view")
def view_as(request: Request, server: Server, me: Instructor, key: str) -> Response:
    with server.database.write() as connection:
        view = student_views.start(connection, me, session_of(request), people.by_key(connection, key))
    response = go_to("/class/")
    name_user(server, response, view)
    return response


@router.post("/link")
def new_link(request: Request, server: Server, me: Instructor, once: Once, key: str) -> Response:
    with server.database.write_alone() as connection:
        person, url = people.by_key(connection, key), public_url(request)
        is_repeat, seed = once.claim(connection)
        if is_repeat and seed:
            links = [
                credentials.link_to(url, secret)
                for _, secret in credentials.issued_with(connection, seed, [person])
            ]
        else:
            links = credentials.new_links(connection, me, [person], url, seed)
    return page(request, "new_link", person=person, link=links[0]) if links else go_to(page_of(key))


@router.get("/revoke")
def confirm_revoke(request: Request, server: Server, me: Instructor, key: str) -> Response:
    with server.database.read() as connection:
        person = people.by_key(connection, key)
    return page(request, "revoke", person=person)


@router.post("/revoke")
def revoke(me: Instructor, once: Once, key: str) -> Response:
    with once.write(page_of(key)) as connection:
        credentials.revoke(connection, me, people.by_key(connection, key))
    return go_to(page_of(key))


@router.get("/data.json")
def export(server: Server, me: Instructor, key: str) -> Response:
    with server.database.snapshot() as connection:
        person = people.by_key(connection, key)
        return download(f"person-{person.key}.json", privacy.export(connection, person).encode())


@router.post("/erase")
def erase(server: Server, me: Instructor, once: Once, key: str, confirm: Text = "") -> Response:
    with once.write("/class/people") as connection:
        person = people.by_key(connection, key)
        if person.id == me.id:
            raise Refusal("You cannot erase yourself. Another instructor can.", 409)
        if confirm.strip() != person.roster_id:
            raise Refusal(f"To erase {person.name}, type their id, {person.roster_id}. Nothing was erased.")
    privacy.erase(server.database, me, person)
    return go_to("/class/people")
