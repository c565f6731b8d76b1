"""The roster: who is on it, importing a file, and everybody's links."""

import base64
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response, UploadFile
from pydantic import Base64UrlBytes, BaseModel, ValidationError

from grader.server.classroom import credentials, exports, people, roster
from grader.server.classroom.roster_file import read_roster
from grader.server.errors import Refusal
from grader.server.web.access import Instructor, Server, Staff
from grader.server.web.guards import MAX_BODY
from grader.server.web.render import download, go_to, page, public_url

Ticked = Annotated[bool, Form()]

router = APIRouter(prefix="/class/people", include_in_schema=False)


class Previewed(BaseModel):
    file: Base64UrlBytes
    fingerprint: str
    drop_missing: bool = False


async def _previewed(request: Request) -> Previewed:
    """Read here, since FastAPI's own reading of forms takes no field as long as a large roster."""
    try:
        return Previewed.model_validate(dict(await request.form(max_part_size=MAX_BODY)))
    except ValidationError:
        raise Refusal("This is not a preview's form. Import the file again.") from None


@router.get("")
def everyone(request: Request, server: Server, me: Staff, find: str = "") -> Response:
    with server.database.read() as connection:
        found = [person for person in people.everyone(connection) if person.matches(find)]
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
def apply(server: Server, me: Instructor, form: Annotated[Previewed, Depends(_previewed)]) -> Response:
    file = read_roster(form.file)
    with server.database.write_alone() as connection:
        plan = roster.plan(connection, file, drop_missing=form.drop_missing)
        roster.apply(connection, me, plan, form.fingerprint)
    return go_to("/class/people")


@router.post("/links")
def links(request: Request, server: Server, me: Instructor, only_new: Ticked = False) -> Response:
    with server.database.write() as connection:
        skipped = credentials.with_links(connection) if only_new else set()
        owners = [
            person for person in people.everyone(connection) if person.active and person.id not in skipped
        ]
        made = credentials.new_links(connection, me, owners, public_url(request))
    return download("links.csv", exports.links_csv(owners, made).encode("utf-8-sig"))
