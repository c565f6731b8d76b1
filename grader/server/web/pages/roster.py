"""The roster: who is on it, importing a file, and everybody's links."""

import base64
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response, UploadFile
from pydantic import Base64UrlBytes, BaseModel, ValidationError

from grader.server.classroom import credentials, exports, people, roster
from grader.server.classroom.roster_file import RosterFile, listed, read_roster
from grader.server.classroom.spreadsheet import clean
from grader.server.errors import Refusal
from grader.server.web.access import Instructor, Server, Staff
from grader.server.web.once import Once
from grader.server.web.render import download, go_to, page, public_url

Ticked = Annotated[bool, Form()]

router = APIRouter(prefix="/class/people", include_in_schema=False)


class Previewed(BaseModel):
    file: Base64UrlBytes
    fingerprint: str
    drop_missing: bool = False


@router.get("")
def everyone(request: Request, server: Server, me: Staff, find: str = "") -> Response:
    with server.database.read() as connection:
        found = people.matching(people.everyone(connection), find)
        linked = credentials.with_links(connection)
    return page(request, "people", people=found, linked=linked, find=find)


@router.post("/preview")
def preview(
    request: Request, server: Server, me: Instructor, file: UploadFile, drop_missing: Ticked = False
) -> Response:
    data = file.file.read()
    with server.database.read() as connection:
        plan = roster.plan(connection, read_roster(data), drop_missing=drop_missing)
    # The file goes back in the form, so that any web process can apply it.
    encoded = base64.urlsafe_b64encode(data).decode()
    return page(request, "roster_preview", plan=plan, encoded=encoded, drop_missing=drop_missing)


@router.post("/import")
def apply(me: Instructor, once: Once) -> Response:
    try:
        form = Previewed.model_validate(dict(once.form))
    except ValidationError:
        raise Refusal("This is not a preview's form. Import the file again.") from None
    file = read_roster(form.file)
    with once.write("/class/people") as connection:
        plan = roster.plan(connection, file, drop_missing=form.drop_missing)
        roster.apply(connection, me, plan, form.fingerprint)
    return go_to("/class/people")


@router.post("/add")
def add(me: Instructor, once: Once) -> Response:
    cells = {name: clean(str(once.form.get(name, ""))) for name in ("id", "name", "email", "role", "section")}
    try:
        person = listed(1, cells)
    except ValueError as error:
        raise Refusal(f"Cannot add this person: {error}.") from None
    with once.write("/class/people") as connection:
        plan = roster.plan(connection, RosterFile([person], []))
        if not plan.additions:
            raise Refusal(f"Someone with the id '{person.roster_id}' is on the roster already.", 409)
        roster.apply(connection, me, plan)
    return go_to("/class/people")


@router.post("/links")
def links(request: Request, server: Server, me: Instructor, once: Once, only_new: Ticked = False) -> Response:
    with server.database.write_alone() as connection:
        everybody, url = people.active(connection), public_url(request)
        is_repeat, seed = once.claim(connection)
        if is_repeat and seed:
            issued = credentials.issued_with(connection, seed, everybody)
            owners = [person for person, _ in issued]
            made = [credentials.link_to(url, secret) for _, secret in issued]
        else:
            skipped = credentials.with_links(connection) if only_new else set()
            owners = [person for person in everybody if person.id not in skipped]
            made = credentials.new_links(connection, me, owners, url, seed)
    return download("links.csv", exports.links_csv(owners, made).encode("utf-8-sig"))
