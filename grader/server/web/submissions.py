"""The API's routes about submissions. A request that waits for its result holds no thread."""

import asyncio
import json
import secrets
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from grader.server.classroom import history
from grader.server.classroom.people import Person
from grader.server.errors import Refusal
from grader.server.queue.jobs import Handin
from grader.server.queue.waiters import Waiter
from grader.server.services import Services
from grader.server.storage.columns import utc_now
from grader.server.web import schemas
from grader.server.web.access import Member, Server, member, services_of, visible_problem

MAX_CODE_BYTES = 256 * 1024
MAX_WAIT = 300
PAGE = 50

Wait = Annotated[
    float,
    Query(ge=0, allow_inf_nan=False, description=f"Seconds to wait for the result; {MAX_WAIT} at most are."),
]

router = APIRouter(prefix="/api/v1/submissions", responses=schemas.errors("4XX", 503))


@router.post(
    "",
    response_model=schemas.Submission,
    responses={202: {"model": schemas.Submission, "description": "Stored, and not graded yet."}},
)
async def submit(request: Request, body: schemas.NewSubmission, wait: Wait = 0) -> Response:
    """Store a submission and grade it. Any 2xx answer means that it is on disk."""
    # Taken once the whole body is here, and before any waiting of ours.
    received = utc_now()
    server, key = services_of(request), secrets.token_hex(16)

    def take() -> Person:
        """The sign-in is checked here too, as each trip to a thread adds to the wait."""
        person = member(request)
        course = server.source.refresh().course
        problem = visible_problem(server, course, person, body.problem)
        if (size := len(body.code.encode(errors="surrogatepass"))) > MAX_CODE_BYTES:
            raise Refusal(f"The code is {size:,} bytes long. The limit is 256 KiB.", 413)
        server.require_queue().submit(course, Handin(key, person, problem.slug, body.code, received))
        return person

    with server.waiters.watch(key) as waiter:
        person = await run_in_threadpool(take)
        state, report = await _outcome(server, person, key, waiter, wait) if wait else ("queued", None)
    return _answer(key, state, report, 200 if report else 202)


@router.get("/{id}", response_model=schemas.Submission)
async def submission(server: Server, person: Member, id: str, wait: Wait = 0) -> Response:
    """One submission: the caller's own, or anybody's for staff."""
    with server.waiters.watch(id) as waiter:
        state, report = await run_in_threadpool(_look_up, server, person, id)
        if wait and not report:
            state, report = await _outcome(server, person, id, waiter, wait)
    return _answer(id, state, report, 200)


@router.get("", response_model=list[schemas.PastSubmission])
def submissions(
    server: Server,
    person: Member,
    problem: str | None = None,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
) -> Response:
    """The caller's own submissions, newest first, 50 at a time."""
    with server.database.read() as connection:
        entries = history.recent(connection, person, problem, whole=True, offset=offset, limit=PAGE)
    listing = [
        {
            "id": entry.key,
            "state": _state(server, entry),
            "report": entry.report and json.loads(entry.report),
            "problem": entry.problem,
            "received": entry.received_at.isoformat(),
            "code": entry.code,
        }
        for entry in entries
    ]
    return Response(json.dumps(listing), media_type="application/json")


async def _outcome(
    server: Services, person: Person, key: str, waiter: Waiter, wait: float
) -> tuple[str, str | None]:
    await asyncio.wait([waiter], timeout=min(wait, MAX_WAIT))
    if waiter.done() and waiter.result():
        return "graded", waiter.result()
    return await run_in_threadpool(_look_up, server, person, key)


def _look_up(server: Services, person: Person, key: str) -> tuple[str, str | None]:
    with server.database.read() as connection:
        entry = history.find(connection, person, key)
    return _state(server, entry), entry.report


def _state(server: Services, entry: history.Entry) -> str:
    if entry.report:
        return "graded"
    return "running" if server.queue and server.queue.is_running(entry.key) else str(entry.state)


def _answer(key: str, state: str, report: str | None, status: int) -> Response:
    """The stored JSON goes out as it is: parsing it only to write it again is wasted time."""
    body = f'{{"id":"{key}","state":"{state}","report":{report or "null"}}}'
    return Response(body, status, media_type="application/json")
