"""The assignments, as staff see and change them. A change that can move a mark is previewed first."""

import json
from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response
from pydantic import ValidationError
from sqlalchemy import Connection

from grader.course.assignment_settings import MAX_LATE_DAYS
from grader.server.classroom import (
    audit,
    decisions,
    mark_changes,
    people,
    policies,
    policy_changes,
    policy_text,
    policy_warnings,
)
from grader.server.classroom.policy_changes import Change
from grader.server.classroom.policy_document import COURSE
from grader.server.errors import Refusal
from grader.server.web.access import Instructor, Server, Staff
from grader.server.web.once import Once, Post
from grader.server.web.pages import assignment_form
from grader.server.web.render import go_to, page

HERE = "/class/assignments"
Text = Annotated[str, Form()]

router = APIRouter(prefix=HERE, include_in_schema=False)


@router.get("")
def all_assignments(request: Request, server: Server, me: Staff) -> Response:
    with server.database.snapshot() as connection:
        document, policy = policies.document(connection), policies.current(connection)
        warnings = policy_warnings.warnings(connection, document)
        stranded = policy_warnings.stranded_extensions(connection, policy)
    differences = sorted(document.differences(), key=lambda difference: not difference.is_conflict)
    values: dict[str, Any] = {
        "warnings": warnings,
        "stranded": stranded,
        "differences": differences,
        "text": policy_text,
    }
    return page(request, "assignments", policy=policy, document=document, **values)


@router.get("/new")
def new(request: Request, server: Server, me: Instructor) -> Response:
    with server.database.read() as connection:
        return _form(request, connection, assignment_form.NEW)


@router.get("/edit/{key}")
def edit(request: Request, server: Server, me: Instructor, key: str) -> Response:
    with server.database.read() as connection:
        document = policies.document(connection)
        if (settings := document.assignments().get(key)) is None:
            raise Refusal("There is no such assignment.", 404)
        fields = assignment_form.fields_of(settings, policies.current(connection).zone)
        return _form(request, connection, fields | {"key": key, "seen": settings.model_dump_json()})


@router.post("/form")
def preview_form(request: Request, server: Server, me: Instructor, once: Once) -> Response:
    """A form that cannot be saved comes back as it was filled in."""
    fields = {name: str(value) for name, value in once.form.items()}
    with server.database.snapshot() as connection:
        try:
            values = assignment_form.settings_of(fields, policies.current(connection).zone).model_dump(
                mode="json"
            )
            change = Change(kind="create", values=values)
            if key := fields.get("key"):
                seen = Change(kind="edit", seen=json.loads(fields.get("seen", ""))).seen
                edits = {name: value for name, value in values.items() if value != seen.get(name)}
                change = Change(
                    kind="edit", key=key, values=edits, seen={name: seen.get(name) for name in edits}
                )
            return _preview(request, connection, change)
        except ValueError as error:
            return _form(request, connection, fields, Refusal(policy_text.fault(error)))
        except Refusal as refusal:
            return _form(request, connection, fields, refusal)


@router.post("/settings")
def preview_settings(
    request: Request,
    server: Server,
    me: Instructor,
    timezone: Text,
    late_days: Annotated[int, Form(ge=0, le=MAX_LATE_DAYS)] = 0,
) -> Response:
    change = Change(kind="edit", values={"timezone": timezone.strip(), "late_days": late_days})
    with server.database.snapshot() as connection:
        return _preview(request, connection, change)


@router.post("/preview")
def preview(request: Request, server: Server, me: Instructor, once: Once) -> Response:
    with server.database.snapshot() as connection:
        return _preview(request, connection, _change_in(once))


@router.post("/apply")
def apply(me: Instructor, once: Once) -> Response:
    change = _change_in(once)
    with mark_changes.logged(once.database, me, "The policy changed"), once.write(HERE) as connection:
        document = policies.document(connection)
        policy_changes.apply(connection, me, policy_changes.changed(document, change), "Policy changed")
        if change.kind == "keep page":
            audit.record(
                connection, me, None, "Kept against course.toml", policy_text.title_of(document, change.key)
            )
    return go_to(HERE)


@router.post("/move")
def move(me: Instructor, once: Once, key: Text, by: Annotated[int, Form(ge=-1, le=1)]) -> Response:
    with once.write(HERE) as connection:
        document = policies.document(connection)
        order = list(document.assignments())
        if key not in order:
            raise Refusal("There is no such assignment.", 404)
        place = order.index(key)
        order.insert(max(0, place + by), order.pop(place))
        policy_changes.apply(connection, me, document.edited(COURSE, {"order": order}), "Policy changed")
    return go_to(HERE)


@router.post("/move-extensions")
def move_extensions(me: Instructor, once: Once, key: Text, assignment: Text) -> Response:
    with once.write(HERE) as connection:
        policy = policies.current(connection)
        if key not in policy_warnings.stranded_extensions(connection, policy):
            raise Refusal("Those extensions have an assignment.", 409)
        decisions.move_extensions(connection, me, key, decisions.assignment_named(policy, assignment))
    return go_to(HERE)


def _change_in(post: Post) -> Change:
    try:
        return Change.model_validate_json(str(post.form.get("change")))
    except ValidationError:
        raise Refusal("This is not a form of the Assignments page.") from None


def _preview(request: Request, connection: Connection, change: Change) -> Response:
    found = policy_changes.preview(connection, policy_changes.changed(policies.document(connection), change))
    form: dict[str, Any] = {"action": f"{HERE}/apply", "fields": {"change": change.model_dump_json()}}
    return page(request, "policy_preview", preview=found, policy=policies.current(connection), **form)


def _form(
    request: Request, connection: Connection, fields: assignment_form.Fields, refusal: Refusal | None = None
) -> Response:
    policy = policies.current(connection)
    fields = assignment_form.with_sections(fields, people.sections(connection))
    chosen = [name.removeprefix("use:") for name in fields if name.startswith("use:")]
    return page(
        request,
        "assignment_form",
        status=refusal.status if refusal else 200,
        fault=refusal,
        policy=policy,
        fields=fields,
        slugs=list(dict.fromkeys([*chosen, *policy.problems])),
        section_rows=assignment_form.section_rows(fields),
    )
