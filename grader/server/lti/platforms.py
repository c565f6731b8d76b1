"""The LMSs that have been approved, and the one course of theirs that this class is linked to."""

from typing import Any, NamedTuple
from urllib.parse import urlsplit

from pylti1p3.registration import Registration
from sqlalchemy import Connection, Row, delete, insert, select, update

from grader.server.addresses import is_loopback
from grader.server.classroom import audit
from grader.server.classroom.people import Person
from grader.server.errors import Refusal
from grader.server.lti import claims, keys
from grader.server.storage import facts
from grader.server.storage.tables import lti_courses, lti_line_items, lti_platforms, lti_scores, lti_users

LmsCourse = Row[*tuple[Any, ...]]
MAX_ASKING = 20


class Platform(NamedTuple):
    issuer: str
    client_id: str
    login_url: str
    token_url: str
    keys_url: str
    deployment_id: str = ""
    audience: str = ""


def approved(connection: Connection) -> dict[int, Platform]:
    query = select(*lti_platforms.c["id", *Platform._fields]).order_by(lti_platforms.c.id)
    return {number: Platform(*fields) for number, *fields in connection.execute(query)}


def approve(connection: Connection, actor: Person | None, platform: Platform) -> None:
    """Approving the same issuer and client again changes its addresses. Use it in `write_alone`."""
    if not (platform.issuer and platform.client_id):
        raise Refusal("An LMS needs an issuer and a client id.")
    for url in (platform.login_url, platform.token_url, platform.keys_url):
        check_address(url)
    known = update(lti_platforms).filter_by(issuer=platform.issuer, client_id=platform.client_id)
    if not connection.execute(known.values(platform._asdict())).rowcount:
        connection.execute(insert(lti_platforms), platform._asdict())
    keys.ensure(connection)
    audit.record(connection, actor, None, "LMS approved", f"{platform.issuer}, client {platform.client_id}")


def remove(connection: Connection, actor: Person | None, number: int) -> None:
    if (platform := approved(connection).get(number)) is None:
        raise Refusal("There is no such LMS.", 404)
    if (course := linked(connection)) and course.platform_id == number:
        _forget_marks(connection)
    connection.execute(delete(lti_platforms).filter_by(id=number))
    audit.record(connection, actor, None, "LMS removed", platform.issuer)


def check_address(url: str) -> None:
    try:
        parts = urlsplit(url)
        if parts.hostname and (
            parts.scheme == "https" or (parts.scheme == "http" and is_loopback(parts.hostname))
        ):
            return
    except ValueError:
        pass
    raise Refusal(f"An LMS's address must begin with https://, and '{url[:200]}' does not.")


def registration(connection: Connection, number: int) -> Registration:
    platform, (private, public) = approved(connection)[number], keys.in_use(connection)
    found = Registration().set_issuer(platform.issuer).set_client_id(platform.client_id)
    found.set_auth_token_url(platform.token_url).set_auth_audience(platform.audience)
    return found.set_tool_private_key(private).set_tool_public_key(public)


def courses(connection: Connection) -> list[LmsCourse]:
    """The linked one, and those whose teachers have asked for it by launching. Newest first."""
    return list(connection.execute(select(lti_courses).order_by(lti_courses.c.id.desc())))


def linked(connection: Connection) -> LmsCourse | None:
    return connection.execute(select(lti_courses).filter_by(is_linked=True)).first()


def note_course(
    connection: Connection, number: int, launch: dict[str, Any], teacher: str | None
) -> LmsCourse | None:
    """Keeps what a launch says of its course. Only a teacher's makes a course known."""
    context = launch.get(claims.CONTEXT) or {}
    if not context.get("id"):
        raise Refusal("This launch comes from no course. Open Replay Lab from inside one.", 403)
    which = {
        "platform_id": number,
        "deployment_id": launch[claims.DEPLOYMENT],
        "context_id": str(context["id"]),
    }
    known = connection.execute(select(lti_courses).filter_by(**which)).first()
    services = {name: launch[name] for name in (claims.GRADES, claims.MEMBERS) if launch.get(name)}
    if known:
        # A launch from the course's menu can name fewer services than one from an assignment.
        merged = {name: known.services.get(name, {}) | given for name, given in services.items()}
        connection.execute(
            update(lti_courses).filter_by(id=known.id).values(services=known.services | merged)
        )
    elif teacher is not None:
        oldest = [each.id for each in courses(connection) if not each.is_linked][MAX_ASKING - 1 :]
        connection.execute(delete(lti_courses).where(lti_courses.c.id.in_(oldest)))
        title = str(context.get("title") or context.get("label") or context["id"])[:200]
        about = {"title": title, "asked_by": teacher, "is_linked": False, "services": services, "error": ""}
        connection.execute(insert(lti_courses), which | about)
    return known


def link(connection: Connection, actor: Person | None, number: int) -> None:
    """In place of any other. From now on that course's teachers are instructors here."""
    course = next((each for each in courses(connection) if each.id == number), None)
    if course is None:
        raise Refusal("There is no such LMS course. Open Replay Lab from it as a teacher first.", 404)
    if course.is_linked:
        return
    _forget_marks(connection)
    connection.execute(delete(lti_users).where(lti_users.c.platform_id != course.platform_id))
    connection.execute(delete(lti_courses).filter_by(is_linked=True))
    connection.execute(update(lti_courses).filter_by(id=number).values(is_linked=True, asked_by=""))
    facts.put(connection, "classroom", "yes")
    audit.record(connection, actor, None, "LMS course linked", course.title)


def _forget_marks(connection: Connection) -> None:
    for table in (lti_scores, lti_line_items):
        connection.execute(delete(table))
