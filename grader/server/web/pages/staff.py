"""The gradebook and the log."""

from typing import Any

from fastapi import APIRouter, Request, Response

from grader.server.classroom import audit, exports, gradebook, people, policies, policy_warnings
from grader.server.queue import jobs
from grader.server.web.access import Server, Staff
from grader.server.web.pages.student import Offset
from grader.server.web.render import PAGE_SIZE, page

router = APIRouter(prefix="/class", include_in_schema=False)


@router.get("/gradebook")
def marks(request: Request, server: Server, me: Staff, find: str = "", offset: Offset = 0) -> Response:
    """Only the marks of one page of students are worked out."""
    with server.database.snapshot() as connection:
        policy, found = policies.current(connection), people.matching(people.students(connection), find)
        book = gradebook.gradebook(connection, policy, found[offset : offset + PAGE_SIZE])
        waiting = sum(jobs.depth(connection).values())
        warnings = list(policy_warnings.high_overrides(connection, policy))
    paging: dict[str, Any] = {"find": find, "count": len(found), "offset": offset, "size": PAGE_SIZE}
    return page(request, "gradebook", book=book, policy=policy, waiting=waiting, warnings=warnings, **paging)


@router.get("/export")
def export(
    request: Request, server: Server, me: Staff, format: exports.Format = "canvas", assignment: str = ""
) -> Response:
    with server.database.snapshot() as connection:
        policy = policies.current(connection)
        book = gradebook.gradebook(connection, policy)
    book = exports.one_assignment(book, assignment, format) if assignment else book
    warnings = exports.warnings(book, format)
    return page(
        request, "export", policy=policy, book=book, format=format, assignment=assignment, warnings=warnings
    )


@router.get("/log")
def log(request: Request, server: Server, me: Staff, offset: Offset = 0) -> Response:
    with server.database.read() as connection:
        entries = audit.entries(connection, offset=offset, limit=PAGE_SIZE + 1)
    return page(request, "log", entries=entries, offset=offset, size=PAGE_SIZE)
