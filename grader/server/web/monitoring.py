"""The routes that tell an operator how the server is."""

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from grader.server import metrics
from grader.server.errors import Refusal
from grader.server.queue import jobs
from grader.server.web import schemas
from grader.server.web.access import Member, Server

router = APIRouter()


@router.get("/api/v1/health", responses=schemas.errors("4XX", 503))
def health(server: Server) -> schemas.Health:
    """200 once submissions are taken; 503, with the reason, if they are not."""
    workers = server.require_queue().workers()
    server.write_check.require()
    with server.database.read() as connection:
        queue = schemas.QueueDepth(**jobs.depth(connection))
    return schemas.Health(
        status="ok",
        course_version=server.course.version,
        queue=queue,
        workers=workers,
        warm=server.source.warmed.is_set(),
        problems=len(server.course.problems),
        prepared=server.source.prepared,
    )


@router.get("/metrics", include_in_schema=False)
def prometheus(server: Server, person: Member) -> Response:
    if not (person.is_staff or person.is_local):
        raise Refusal("This is for the course's staff.", 403)
    with server.database.read() as connection:
        depth = jobs.depth(connection)
    metrics.QUEUE_DEPTH.set(depth["depth"])
    metrics.FAULTED.set(depth["faulted"])
    metrics.WORKERS.set(server.queue.workers() if server.queue else 0)
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)
