"""Extensions for many students at once."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from pydantic import BaseModel, Field, field_validator
from sqlalchemy import Connection

from grader.course.assignment_settings import MAX_EXAM_MINUTES
from grader.course.assignments import Assignment
from grader.server.classroom import bulk_extensions, decisions, people, policies
from grader.server.classroom.terms import Extension
from grader.server.errors import Refusal
from grader.server.web.access import Instructor, Server
from grader.server.web.once import Once
from grader.server.web.render import go_to, page

router = APIRouter(prefix="/class/extensions", include_in_schema=False)


class Wanted(BaseModel):
    assignment: str = ""
    everyone: bool = False
    section: str = ""
    students: str = ""
    due: datetime | None = None
    extra_attempts: int | None = Field(default=None, ge=0, le=1000)
    extra_minutes: int | None = Field(default=None, ge=0, le=MAX_EXAM_MINUTES)
    reason: str = ""

    @field_validator("due", "extra_attempts", "extra_minutes", mode="before")
    @classmethod
    def _blank(cls, value: object) -> object:
        return value or None

    @property
    def extension(self) -> Extension:
        return Extension(self.due, self.extra_attempts or 0, self.extra_minutes or 0, self.reason)


@router.get("")
def form(request: Request, server: Server, me: Instructor, assignment: str = "") -> Response:
    with server.database.read() as connection:
        return _page(request, connection, Wanted(assignment=assignment))


@router.post("/preview")
def preview(request: Request, server: Server, me: Instructor, wanted: Annotated[Wanted, Form()]) -> Response:
    with server.database.snapshot() as connection:
        try:
            return _page(request, connection, wanted, _effects(connection, wanted)[1])
        except Refusal as refusal:
            return _page(request, connection, wanted, refusal=refusal)


@router.post("")
def grant(me: Instructor, once: Once, wanted: Annotated[Wanted, Form()]) -> Response:
    with once.write("/class/log") as connection:
        assignment, effects = _effects(connection, wanted)
        for effect in effects:
            if effect.extension:
                decisions.extend(connection, me, effect.person, assignment, wanted.extension)
    return go_to("/class/log")


def _effects(connection: Connection, wanted: Wanted) -> tuple[Assignment, list[bulk_extensions.Effect]]:
    policy = policies.current(connection)
    assignment = decisions.assignment_named(policy, wanted.assignment)
    persons = bulk_extensions.chosen(connection, wanted.section, wanted.students, everyone=wanted.everyone)
    return assignment, bulk_extensions.effects(connection, policy, persons, assignment, wanted.extension)


def _page(
    request: Request,
    connection: Connection,
    wanted: Wanted,
    effects: list[bulk_extensions.Effect] | None = None,
    refusal: Refusal | None = None,
) -> Response:
    values = {"policy": policies.current(connection), "sections": people.sections(connection)}
    status = refusal.status if refusal else 200
    return page(request, "extensions", status=status, wanted=wanted, effects=effects, fault=refusal, **values)
