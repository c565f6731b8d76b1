"""One submission, with its report and all that has been written about it, and the inbox of questions."""

import json
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Request, Response
from sqlalchemy import Connection

from grader.server.classroom import feedback, gradebook, history, marking, people
from grader.server.classroom.people import Person
from grader.server.classroom.visibility import Visibility
from grader.server.errors import Refusal
from grader.server.web.access import Member, Server, Staff, sight_of
from grader.server.web.once import Once
from grader.server.web.render import go_to, page

router = APIRouter(prefix="/class", include_in_schema=False)


@router.get("/submissions/{id}")
def submission(request: Request, server: Server, me: Member, id: str) -> Response:
    with server.database.snapshot() as connection:
        values = described(connection, sight_of(server, me, connection), id)
        messages = feedback.messages_on(connection, id)
    return page(request, "submission", messages=messages, **values)


@router.post("/submissions/{id}/messages")
def send(
    me: Member,
    once: Once,
    id: str,
    text: Annotated[str, Form()] = "",
    kind: Annotated[Literal["question", "review"], Form()] = "question",
) -> Response:
    then = "/class/inbox" if me.is_staff else f"/class/submissions/{id}#messages"
    with once.write(then) as connection:
        history.find(connection, me, id)
        if me.is_local:
            raise Refusal("There is no roster, so there are no staff to ask.", 409)
        feedback.send(connection, me, id, "answer" if me.is_staff else kind, text)
    return go_to(then)


@router.get("/inbox")
def inbox(request: Request, server: Server, me: Staff) -> Response:
    with server.database.read() as connection:
        return page(request, "inbox", waiting=feedback.inbox(connection))


def owner_of(connection: Connection, viewer: Person, entry: history.Entry) -> Person:
    return viewer if entry.person_id == viewer.id else people.by_key(connection, entry.person_key)


def described(connection: Connection, sight: Visibility, key: str) -> dict[str, Any]:
    """What the templates need to show a submission to this person."""
    entry = history.find(connection, sight.person, key)
    owner, is_released = owner_of(connection, sight.person, entry), sight.may_see_marking(entry.problem)
    return {
        "entry": entry,
        "row": gradebook.row_for(connection, sight.policy, owner),
        "report": entry.report and json.loads(sight.report(entry.problem, entry.report)),
        "comments": feedback.comments_on(connection, key) if is_released else [],
        "ticked": marking.ticked_items(connection, owner, entry.problem) if is_released else [],
        "sight": sight,
        "policy": sight.policy,
    }
