"""`grader lti`: what the LMS page does, for the operator."""

from typing import Annotated

import typer

from grader.cli.common import console, errors, refuse
from grader.cli.roster import UrlOption
from grader.cli.stored import DatabaseOption, DataOption, opened

lti_app = typer.Typer(help="Connect the class to an LMS by LTI 1.3.", no_args_is_help=True)


@lti_app.command()
def invite(data: DataOption = None, database: DatabaseOption = None, url: UrlOption = None) -> None:
    """Print an address for the LMS's dynamic registration."""
    from grader.server.lti import registration
    from grader.server.settings import origin_of
    from grader.server.storage import facts

    with opened(data, database) as stored:
        with stored.read() as connection:
            site = origin_of(url) if url else facts.get(connection, "url")
        print(registration.invitation(stored, site or refuse("Give the site's address, with --url.")))
    errors.print("It registers one LMS, within a week. Keep it private until then.")


@lti_app.command()
def add(
    issuer: Annotated[str, typer.Option(help="Moodle calls it the platform id.")],
    client_id: Annotated[str, typer.Option()],
    login_url: Annotated[str, typer.Option(help="The LMS's address for authentication requests.")],
    token_url: Annotated[str, typer.Option(help="Its address for access tokens.")],
    keys_url: Annotated[str, typer.Option(help="Its public key set.")],
    deployment_id: Annotated[str, typer.Option(help="Refuse every other deployment.")] = "",
    data: DataOption = None,
    database: DatabaseOption = None,
) -> None:
    """Approve an LMS that was set up by hand."""
    from grader.server.lti import platforms

    with opened(data, database, create=True) as stored, stored.write_alone() as connection:
        platform = platforms.Platform(issuer, client_id, login_url, token_url, keys_url, deployment_id)
        platforms.approve(connection, None, platform)
    console.print(
        "Approved. Open Replay Lab from the course as a teacher; `grader lti status` then lists it."
    )


@lti_app.command()
def status(data: DataOption = None, database: DatabaseOption = None) -> None:
    """List the LMSs, their courses, and the marks that have not arrived."""
    from grader.authoring.printable import one_line
    from grader.server.classroom import policies
    from grader.server.lti import outbox, platforms

    with opened(data, database) as stored, stored.snapshot() as connection:
        lines = [
            f"LMS: {each.issuer}, client {each.client_id}" for each in platforms.approved(connection).values()
        ]
        for course in platforms.courses(connection):
            state = (
                f"linked. {course.error}" if course.is_linked else f"not linked; opened by {course.asked_by}"
            )
            lines.append(f"Course {course.id}: {course.title} ({course.context_id}), {state}")
        for score, title, obstacle in outbox.waiting(connection, policies.current(connection)):
            lines.append(f"Not arrived: {score.name}, {title}. {obstacle or score.error}")
    console.print("\n".join(map(one_line, lines)) or "No LMS is approved.")


@lti_app.command()
def link(
    course: Annotated[int, typer.Argument(min=0, max=2**31, help="Its number in `grader lti status`.")],
    data: DataOption = None,
    database: DatabaseOption = None,
) -> None:
    """Link the class to one LMS course. Its teachers become instructors."""
    from grader.server.lti import platforms

    with opened(data, database) as stored, stored.write_alone() as connection:
        platforms.link(connection, None, course)
    console.print("Linked.")


@lti_app.command()
def rotate(data: DataOption = None, database: DatabaseOption = None) -> None:
    """Sign with the next key from now on."""
    from grader.server.classroom import audit
    from grader.server.lti import keys

    with opened(data, database) as stored, stored.write_alone() as connection:
        keys.rotate(connection)
        keys.ensure(connection)
        audit.record(connection, None, None, "LMS key rotated")
    console.print("Rotated.")


def register(app: typer.Typer) -> None:
    app.add_typer(lti_app, name="lti")
