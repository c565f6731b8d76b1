"""The gradebook and the log."""

from fastapi import APIRouter, Request, Response

from grader.server.classroom import audit, marks
from grader.server.web.access import Server, Staff
from grader.server.web.pages.student import Offset
from grader.server.web.render import PAGE_SIZE, page

router = APIRouter(prefix="/class", include_in_schema=False)


@router.get("/gradebook")
def gradebook(request: Request, server: Server, me: Staff, find: str = "") -> Response:
    with server.database.snapshot() as connection:
        book = marks.gradebook(connection, server.course)
    rows = [row for row in book.rows if row.person.matches(find)]
    return page(request, "gradebook", book=book, rows=rows, find=find)


@router.get("/log")
def log(request: Request, server: Server, me: Staff, offset: Offset = 0) -> Response:
    with server.database.read() as connection:
        entries = audit.entries(connection, offset=offset, limit=PAGE_SIZE + 1)
    return page(request, "log", entries=entries, offset=offset, size=PAGE_SIZE)
