"""The roster: who is on it, importing a file, and everybody's links."""

import base64
from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response
from pydantic import Base64UrlBytes, BaseModel, ValidationError
from starlette.datastructures import UploadFile

from grader.server.classroom import credentials, exports, people, roster
from grader.server.classroom.roster_columns import HEADINGS, LABELS, UnknownColumns
from grader.server.classroom.roster_file import RosterFile, listed, read_roster
from grader.server.classroom.spreadsheet import clean
from grader.server.errors import Refusal
from grader.server.web.access import Instructor, Server, Staff
from grader.server.web.once import Once, Post
from grader.server.web.render import download, go_to, page, public_url

Ticked = Annotated[bool, Form()]

router = APIRouter(prefix="/class/people", include_in_schema=False)


class Previewed(BaseModel):
    file: Base64UrlBytes
    fingerprint: str = ""
    drop_missing: bool = False


@router.get("")
def everyone(request: Request, server: Server, me: Staff, find: str = "") -> Response:
    with server.database.read() as connection:
        found = people.matching(people.everyone(connection), find)
        linked = credentials.with_links(connection)
    return page(request, "people", people=found, linked=linked, find=find)


@router.post("/preview")
def preview(request: Request, server: Server, me: Instructor, once: Once) -> Response:
    """The file goes back in each form, so that any web process can take the next step."""
    upload = once.form.get("file")
    encoded = (
        base64.urlsafe_b64encode(upload.file.read()).decode() if isinstance(upload, UploadFile) else upload
    )
    form = _previewed(dict(once.form) | {"file": encoded})
    fields = {"file": encoded, "drop_missing": form.drop_missing}
    try:
        file = read_roster(form.file, chosen := _chosen(once))
    except UnknownColumns as unknown:
        labels = {meaning: LABELS.get(meaning, meaning) for meaning in HEADINGS}
        return page(request, "roster_columns", status=400, unknown=unknown, labels=labels, fields=fields)
    with server.database.read() as connection:
        plan = roster.plan(connection, file, drop_missing=form.drop_missing)
    fields |= {f"column_{meaning}": heading for meaning, heading in chosen.items()}
    return page(request, "roster_preview", plan=plan, action="/class/people/import", fields=fields)


@router.post("/import")
def apply(me: Instructor, once: Once) -> Response:
    form = _previewed(dict(once.form))
    file = read_roster(form.file, _chosen(once))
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


def _previewed(fields: dict[str, Any]) -> Previewed:
    try:
        return Previewed.model_validate(fields)
    except ValidationError:
        raise Refusal("This form holds no roster. Import the file again.") from None


def _chosen(post: Post) -> dict[str, str]:
    return {name: str(post.form[f"column_{name}"]) for name in HEADINGS if f"column_{name}" in post.form}
