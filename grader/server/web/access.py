"""Who is asking, and what they may see. A route states whom it admits by the type of a parameter."""

from typing import Annotated

from fastapi import Depends, Request, Response

from grader.course import Course, Problem
from grader.server.classroom import credentials, people
from grader.server.classroom.people import Person
from grader.server.errors import Refusal
from grader.server.services import Services
from grader.server.storage.columns import utc_now

USER_COOKIE = "replay_lab_user"
"""Grants nothing. It tells the page whose drafts to open, also when the server cannot be reached."""
USER_HEADER = "Replay-Lab-User"
"""The key of the person whom a page is working for. Someone else may have signed in since it was opened."""


def services_of(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


async def _services(request: Request) -> Services:
    return services_of(request)


def session_cookie(services: Services) -> str:
    """The prefix keeps a sibling host of the same university from planting a session."""
    return "__Host-replay_lab_session" if services.settings.is_https else "replay_lab_session"


def identify(request: Request) -> Person | None:
    services = services_of(request)
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    session = request.cookies.get(session_cookie(services))
    person = None
    with services.database.read() as connection:
        if scheme.lower() == "bearer":
            person = credentials.holder(connection, "token", token.strip())
        elif session:
            person = credentials.holder(connection, "session", session)
        # Asked each time, since a roster can be imported while the server runs.
        if person is None and not people.has_roster(connection):
            person = services.local_user
    if person and request.headers.get(USER_HEADER, person.key) != person.key:
        person = None
    request.scope["person"] = person and person.key
    request.state.person = person
    return person


def member(request: Request) -> Person:
    if person := identify(request):
        return person
    raise Refusal("Sign in at /class/, or send an API token as `Authorization: Bearer TOKEN`.", 401)


def staff(request: Request) -> Person:
    if (person := member(request)).is_staff:
        return person
    raise Refusal("This is for the course's staff.", 403)


def instructor(request: Request) -> Person:
    if (person := member(request)).is_instructor:
        return person
    raise Refusal("This is for the course's instructors.", 403)


Server = Annotated[Services, Depends(_services)]
Anyone = Annotated[Person | None, Depends(identify)]
Member = Annotated[Person, Depends(member)]
Staff = Annotated[Person, Depends(staff)]
Instructor = Annotated[Person, Depends(instructor)]


def may_see(services: Services, person: Person, slug: str) -> bool:
    """Staff, and an author under --reload, see a problem before it opens."""
    return person.is_staff or services.settings.reload or services.course.is_open(slug, utc_now())


def visible_problem(services: Services, course: Course, person: Person, slug: str) -> Problem:
    """One that has not opened gets the same answer as one that does not exist."""
    if slug in course.broken:
        raise Refusal(str(course.broken[slug]), 409)
    if slug not in course.problems or not may_see(services, person, slug):
        raise Refusal(f"There is no open problem {slug[:100]!r}. /api/v1/problems lists them.", 404)
    return course.problems[slug]


def start_session(services: Services, response: Response, person: Person) -> None:
    with services.database.write() as connection:
        secret = credentials.new_session(connection, person)
    life, secure = int(credentials.SESSION_LIFE.total_seconds()), services.settings.is_https
    response.set_cookie(session_cookie(services), secret, life, secure=secure, httponly=True)
    response.set_cookie(USER_COOKIE, person.key, life, secure=secure)


def end_session(request: Request, response: Response, person: Person | None) -> None:
    services = services_of(request)
    name = session_cookie(services)
    if person:
        with services.database.write() as connection:
            credentials.withdraw(connection, person, credentials.digest(request.cookies.get(name, "")))
    for cookie in (name, USER_COOKIE):
        response.delete_cookie(cookie, secure=services.settings.is_https)
