"""What cannot be graded, for staff."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from grader.server.queue import faults, jobs
from grader.server.web.access import Instructor, Server, Staff
from grader.server.web.once import Once
from grader.server.web.render import PAGE_SIZE, go_to, page

HERE = "/class/queue"
Text = Annotated[str, Form()]

router = APIRouter(prefix=HERE, include_in_schema=False)


@router.get("")
def overview(request: Request, server: Server, me: Staff) -> Response:
    with server.database.snapshot() as connection:
        depth, faulted = jobs.depth(connection), faults.faulted(connection, PAGE_SIZE)
        gone = faults.gone_problems(connection, server.course)
    return page(request, "queue", depth=depth, faulted=faulted, gone=gone, source=server.source)


@router.post("/retry")
def retry(server: Server, me: Instructor) -> Response:
    with server.database.write() as connection:
        faults.retry_now(connection)
    server.require_queue().sweep()
    return go_to(HERE)


@router.post("/move")
def move(server: Server, me: Instructor, once: Once, old: Text, new: Text) -> Response:
    with once.write(HERE) as connection:
        faults.move_work(connection, me, server.course, old, new)
    server.require_queue().sweep()
    return go_to(HERE)
