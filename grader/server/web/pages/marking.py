"""Marking by hand: a problem's rubric and queue, and the page on which one submission is marked."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Query, Request, Response
from sqlalchemy import Connection

from grader.course.assignments import Rubric
from grader.server.classroom import feedback, history, mark_changes, marking, policies, rubrics
from grader.server.classroom.people import Person
from grader.server.errors import Refusal
from grader.server.services import Services
from grader.server.web.access import Instructor, Server, Staff, known_problem, sight_of
from grader.server.web.code_view import code_lines
from grader.server.web.once import Once, Post
from grader.server.web.pages.submission import described, owner_of
from grader.server.web.render import go_to, page

Text = Annotated[str, Form()]
Ticked = Annotated[bool, Form()]
Number = Annotated[int, Form(ge=0, lt=2**31)]
Items = Annotated[list[int], Form(default_factory=list)]

router = APIRouter(prefix="/class", include_in_schema=False)


def queue_page(slug: str) -> str:
    return f"/class/problems/{slug}/marking"


@router.get("/problems/{slug}/marking")
def overview(request: Request, server: Server, me: Staff, slug: str) -> Response:
    problem = known_problem(server, slug)
    with server.database.snapshot() as connection:
        policy = policies.current(connection)
        rubric, items = rubrics.of(connection, slug), rubrics.items(connection, slug)
        places = marking.queue(connection, policy, slug)
    return page(request, "marking", problem=problem, policy=policy, rubric=rubric, items=items, places=places)


@router.post("/problems/{slug}/marking/rubric")
def configure(
    server: Server,
    me: Instructor,
    once: Once,
    slug: str,
    points: Annotated[float, Form(ge=0, le=10**6)] = 0,
    from_full: Ticked = False,
    anonymous: Ticked = False,
) -> Response:
    with _changing_marks(server, me, once, slug, "The rubric changed") as connection:
        rubrics.configure(connection, me, slug, Rubric(points, from_full, anonymous))
    return go_to(queue_page(slug))


@router.post("/problems/{slug}/marking/item")
def save_item(
    server: Server,
    me: Instructor,
    once: Once,
    slug: str,
    item: Number = 0,
    title: Annotated[str, Form(max_length=300)] = "",
    points: Annotated[float, Form(ge=-(10**6), le=10**6)] = 0,
    delete: Ticked = False,
) -> Response:
    with _changing_marks(server, me, once, slug, "A rubric item changed") as connection:
        if not (delete or title.strip()):
            raise Refusal("An item needs a title.")
        rubrics.save_item(connection, me, slug, rubrics.Item(item, "" if delete else title.strip(), points))
    return go_to(queue_page(slug))


@router.post("/problems/{slug}/marking/release")
def release(server: Server, me: Instructor, once: Once, slug: str, released: Ticked) -> Response:
    with _changing_marks(
        server, me, once, slug, f"The marking was {'released' if released else 'withdrawn'}"
    ) as connection:
        rubrics.release(connection, me, slug, released=released)
    return go_to(queue_page(slug))


@router.post("/problems/{slug}/marking/next")
def start(server: Server, me: Staff, slug: str) -> Response:
    with server.database.write_alone() as connection:
        return _go_to_next(connection, me, known_problem(server, slug).slug, "")


@router.get("/marking/{id}")
def sheet(
    request: Request,
    server: Server,
    me: Staff,
    id: str,
    item: Annotated[list[int], Query(default_factory=list)],
    revision: int | None = None,
    line: int = 1,
) -> Response:
    """With `revision`, the ticks are those that the marker had not saved yet."""
    return _sheet(request, server, me, id, None if revision is None else (revision, item), line=line)


@router.post("/marking/{id}")
def save(
    request: Request, server: Server, me: Staff, once: Once, id: str, revision: Number, item: Items
) -> Response:
    try:
        with server.database.write_alone() as connection:
            entry = history.find(connection, me, id)
            owner = owner_of(connection, me, entry)
            if not once.claim(connection).is_repeat:
                marking.save(connection, me, owner, entry.problem, id, revision=revision, item_ids=item)
            return _go_to_next(connection, me, entry.problem, owner.key)
    except Refusal as refusal:
        if refusal.status != 409:
            raise
        return _sheet(request, server, me, id, (None, item), conflict=refusal)


@router.post("/marking/{id}/skip")
def skip(server: Server, me: Staff, id: str) -> Response:
    with server.database.write_alone() as connection:
        entry = history.find(connection, me, id)
        return _go_to_next(connection, me, entry.problem, entry.person_key)


@router.post("/marking/{id}/comments")
def comment(
    me: Staff,
    once: Once,
    id: str,
    revision: Number,
    item: Items,
    line: Number = 1,
    text: Text = "",
    delete: Number = 0,
) -> Response:
    unsaved = urlencode({"revision": revision, "item": item, "line": line}, doseq=True)
    with once.write(then := f"/class/marking/{id}?{unsaved}") as connection:
        entry = history.find(connection, me, id)
        if delete:
            feedback.delete_comment(connection, me, owner_of(connection, me, entry), id, delete)
        elif 1 <= line <= len(code_lines(entry.code)):
            feedback.comment(connection, me, id, line, text)
        else:
            raise Refusal(f"The code has no line {line}.")
    return go_to(then)


@contextmanager
def _changing_marks(server: Services, me: Person, once: Post, slug: str, cause: str) -> Iterator[Connection]:
    then = queue_page(known_problem(server, slug).slug)
    with mark_changes.logged(server.database, me, cause), once.write(then) as connection:
        yield connection


def _go_to_next(connection: Connection, me: Person, slug: str, after: str) -> Response:
    places = marking.queue(connection, policies.current(connection), slug)
    key = marking.take_next(connection, me, slug, places, after)
    return go_to(f"/class/marking/{key}" if key else queue_page(slug))


def _sheet(
    request: Request,
    server: Services,
    me: Person,
    key: str,
    unsaved: tuple[int | None, list[int]] | None,
    *,
    line: int = 1,
    conflict: Refusal | None = None,
) -> Response:
    with server.database.snapshot() as connection:
        values = described(connection, sight_of(server, me, connection), key)
        slug, owner = values["entry"].problem, values["row"].person
        stored, places = (
            marking.of(connection, owner, slug),
            marking.queue(connection, values["policy"], slug),
        )
        values |= {"rubric": rubrics.of(connection, slug), "items": rubrics.items(connection, slug)}
        values["reusable"] = feedback.reusable(connection, slug)
    revision, chosen = unsaved or (None, stored.item_ids if stored else [])
    return page(
        request,
        "marking_sheet",
        status=conflict.status if conflict else 200,
        conflict=conflict,
        stored=stored,
        revision=(stored.revision if stored else 0) if revision is None else revision,
        chosen=chosen,
        places=places,
        place=next((place for place in places if place.person.id == owner.id), None),
        line=line,
        **values,
    )
