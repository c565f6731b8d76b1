"""Who is asking, and what they may see. A route states whom it admits by the type of a parameter."""

from typing import Annotated

from fastapi import Depends, Request, Response
from sqlalchemy import Connection

from grader.course import Course, Problem
from grader.server.classroom import credentials, people, student_views
from grader.server.classroom.people import Person
from grader.server.classroom.visibility import Visibility, visibility
from grader.server.errors import Refusal
from grader.server.services import Services

USER_COOKIE = "replay_lab_user"
"""Grants nothing. It tells the page whose drafts to open, also when the server cannot be reached."""
USER_HEADER = "Replay-Lab-User"
"""The key of the person whom a page is working for. Someone else may have signed in since it was opened."""
_COOKIE_LIFE = int(credentials.SESSION_LIFE.total_seconds())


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
    person = viewer = None
    with services.database.read() as connection:
        if scheme.lower() == "bearer":
            person = credentials.holder(connection, "token", token.strip())
        elif session:
            person = credentials.holder(connection, "session", session)
            if person and person.is_instructor and (student := student_views.viewed(connection, session)):
                person, viewer = student, person
        # Asked each time, since a roster can be imported while the server runs.
        if person is None and not people.has_roster(connection):
            person = services.local_user
    if person and request.headers.get(USER_HEADER, person.key) != person.key:
        person = None
    request.scope["person"] = person and (viewer or person).key
    request.state.person, request.state.viewer = person, viewer
    return person


def member(request: Request) -> Person:
    if (person := identify(request)) is None:
        raise Refusal("Sign in at /class/, or send an API token as `Authorization: Bearer TOKEN`.", 401)
    if request.state.viewer and request.method not in ("GET", "HEAD"):
        raise Refusal(f"You are viewing as {person.name}, so nothing can be changed or handed in.", 403)
    return person


def account_holder(request: Request) -> Person:
    person = member(request)
    if request.state.viewer:
        raise Refusal(f"You are viewing as {person.name}. Their account stays their own.", 403)
    return person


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
AccountHolder = Annotated[Person, Depends(account_holder)]
Staff = Annotated[Person, Depends(staff)]
Instructor = Annotated[Person, Depends(instructor)]


def sight_of(services: Services, person: Person, connection: Connection | None = None) -> Visibility:
    """An author under --reload sees what staff do."""
    if connection is None:
        with services.database.read() as own:
            return sight_of(services, person, own)
    return visibility(connection, person, sees_all=services.settings.reload)


def _sight(server: Server, person: Member) -> Visibility:
    return sight_of(server, person)


Sight = Annotated[Visibility, Depends(_sight)]


def visible_problem(course: Course, sight: Visibility, slug: str) -> Problem:
    """One that has not opened gets the same answer as one that does not exist."""
    if slug in course.broken:
        raise Refusal(str(course.broken[slug]), 409)
    if slug not in course.problems or not sight.may_see(slug):
        raise Refusal(f"There is no open problem {slug[:100]!r}. /api/v1/problems lists them.", 404)
    return course.problems[slug]


def known_problem(services: Services, slug: str) -> Problem:
    """For staff, who see them all."""
    if slug not in services.course.problems:
        raise Refusal(f"There is no problem {slug[:100]!r}.", 404)
    return services.course.problems[slug]


def start_session(services: Services, response: Response, person: Person) -> None:
    with services.database.write() as connection:
        secret = credentials.new_session(connection, person)
    secure = services.settings.is_https
    response.set_cookie(session_cookie(services), secret, _COOKIE_LIFE, secure=secure, httponly=True)
    name_user(services, response, person.key)


def name_user(services: Services, response: Response, key: str) -> None:
    response.set_cookie(USER_COOKIE, key, _COOKIE_LIFE, secure=services.settings.is_https)


def session_of(request: Request) -> str:
    return request.cookies.get(session_cookie(services_of(request)), "")


def end_session(request: Request, response: Response, person: Person | None) -> None:
    services = services_of(request)
    name = session_cookie(services)
    if person:
        with services.database.write() as connection:
            credentials.withdraw(
                connection, request.state.viewer or person, credentials.digest(session_of(request))
            )
    for cookie in (name, USER_COOKIE):
        response.delete_cookie(cookie, secure=services.settings.is_https)
