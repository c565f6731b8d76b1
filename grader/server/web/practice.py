"""The API's route for practice runs. A request that waits for its result holds no thread."""

import asyncio
import hashlib
import secrets

from fastapi import APIRouter, Response
from fastapi.concurrency import run_in_threadpool

from grader.judge.spec import HIDDEN
from grader.server.classroom.visibility import Visibility
from grader.server.errors import Refusal
from grader.server.queue import practice
from grader.server.queue.jobs import Handin
from grader.server.services import Services
from grader.server.storage.columns import utc_now
from grader.server.web import schemas
from grader.server.web.access import Member, Server, Sight, visible_problem
from grader.server.web.submissions import MAX_WAIT, IdempotencyKey, Wait, check_size

router = APIRouter(prefix="/api/v1/practice", responses=schemas.errors("4XX", 503))


@router.post(
    "",
    response_model=schemas.PracticeRun,
    responses={202: {"model": schemas.PracticeRun, "description": "Not finished. Send the request again."}},
)
async def practise(
    server: Server,
    person: Member,
    sight: Sight,
    body: schemas.NewSubmission,
    wait: Wait = 30,
    idempotency_key: IdempotencyKey = None,
) -> Response:
    """Run the hidden tests of a problem that a browser cannot run. It uses no attempt and earns no mark.

    A request with the same `Idempotency-Key` and body asks for the same run.
    """
    identity = [person.key, idempotency_key or secrets.token_hex(16), body.problem, body.code]
    key = hashlib.sha256(ascii(identity).encode()).hexdigest()[:32]
    with server.waiters.watch(key) as waiter:
        await run_in_threadpool(
            _start, server, sight, Handin(key, person, body.problem, body.code, utc_now())
        )
        if not (report := await run_in_threadpool(_report_of, server, key)):
            await asyncio.wait([waiter], timeout=min(wait, MAX_WAIT))
            report = await run_in_threadpool(_report_of, server, key)
    report = report and sight.report(body.problem, report, is_practice=True)
    return Response(f'{{"report":{report or "null"}}}', 200 if report else 202, media_type="application/json")


def _start(server: Services, sight: Visibility, handin: Handin) -> None:
    problem = visible_problem(server.source.refresh().course, sight, handin.problem)
    check_size(handin.code)
    if not problem.server_only_packages:
        raise Refusal("This problem's tests run in the browser, so the server does not run them as practice.")
    if HIDDEN not in problem.tests:
        raise Refusal("This problem has only secret tests, which run when it is handed in.")
    if server.queue is None:
        raise Refusal("This server has no sandbox.", 503)
    # Under --no-sign-in a whole class is the local user, and would share one person's limits.
    is_limited = not (handin.person.is_local and server.settings.no_sign_in)
    server.queue.practise(handin, is_limited=is_limited)


def _report_of(server: Services, key: str) -> str | None:
    with server.database.read() as connection:
        return practice.report_of(connection, key)
