"""The queue of several machines. Procrastinate leases the jobs, retries them and wakes the workers.

There is one Procrastinate queue for each course version, and the server that last started or loaded a
course says which one is in force, so a worker with other tests gets no jobs.
"""

import asyncio
import secrets
import socket
import threading
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import timedelta
from typing import Any

from procrastinate import App, JobContext, PsycopgConnector, RetryStrategy, SyncPsycopgConnector
from sqlalchemy import Connection, delete, func, insert, select, update
from sqlalchemy.exc import SQLAlchemyError

from grader.course import Course
from grader.runtimes.native.pool import JudgePool, TooSlow
from grader.server.logs import log
from grader.server.queue import fairness, faults, grading, intake, practice, procrastinate_schema, results
from grader.server.queue.jobs import IS_PENDING, Handin, Job, outstanding
from grader.server.queue.waiters import Waiters
from grader.server.storage import facts
from grader.server.storage.database import Database
from grader.server.storage.tables import people, submissions, workers

HEARTBEAT_SECONDS = 2
LEASE_SECONDS = 10
"""A worker that has been silent for this long loses its jobs to another."""
RESULTS_CHANNEL = "replay_lab_results"

_LEASE = timedelta(seconds=LEASE_SECONDS)


class GraderFault(Exception):
    """Makes Procrastinate try the job again."""


class DistributedQueue:
    """Without a pool it only queues jobs; without waiters it only grades them."""

    def __init__(
        self,
        database: Database,
        pool: JudgePool | None,
        course: Callable[[], Course],
        waiters: Waiters | None,
        *,
        judges: int,
        max_queue: int = intake.MAX_QUEUE,
    ) -> None:
        self._database = database
        self._pool = pool
        self._course = course
        self._waiters = waiters
        self._judges = judges
        self._max_queue = max_queue
        # Never opened: jobs are queued on our own connections, which are not asynchronous.
        self._deferring = App(connector=SyncPsycopgConnector())
        self._name = f"{socket.gethostname()} {secrets.token_hex(4)}"
        procrastinate_schema.upgrade(database)

    def submit(self, course: Course, handin: Handin) -> None:
        with self._database.write() as connection:
            job = intake.accept(connection, handin, self._max_queue)
            if _head_of(connection, job) == job.key:
                self._defer(connection, facts.get(connection, "course_version"), job)

    def practise(self, handin: Handin, *, is_limited: bool) -> None:
        with self._database.write() as connection:
            if job := practice.accept(connection, handin, is_limited=is_limited):
                self._defer(connection, facts.get(connection, "course_version"), job)

    def sweep(self) -> None:
        practice.delete_old(self._database)
        course = self._course()
        if not self._may_work(course):
            return
        for key in faults.settle_stranded(self._database, course):
            with self._database.write() as connection:
                connection.execute(select(func.pg_notify(RESULTS_CHANNEL, key)))
        reader = App(connector=SyncPsycopgConnector(conninfo=self._database.conninfo, min_size=1, max_size=1))
        with self._database.write_alone() as connection, reader.open():
            # In this order, a submission that arrives between the two reads is not queued twice.
            jobs = [*outstanding(connection, course), *practice.outstanding(connection, course)]
            in_hand = [
                each.task_kwargs
                for status in ("todo", "doing")
                for each in reader.job_manager.list_jobs(queue=_queue_name(course.version), status=status)
            ]
            taken: set[object] = {
                args.get("lane") or (args.get("key"), args.get("regrade")) for args in in_hand
            }
            for job in jobs:
                if (place := job.lane or (job.key, job.regrade)) not in taken:
                    taken.add(place)
                    self._defer(connection, course.version, job)

    def is_running(self, key: str) -> bool:
        return False  # workers say so in the table

    def workers(self) -> int:
        with self._database.read() as connection:
            return connection.execute(
                select(func.count()).where(workers.c.seen_at > func.now() - _LEASE)
            ).scalar_one()

    @contextmanager
    def running(self) -> Iterator[None]:
        services = [self._work] * bool(self._pool) + [self._listen] * bool(self._waiters)
        stopping = threading.Event()
        thread = threading.Thread(target=asyncio.run, args=[_supervise(services, stopping)], daemon=True)
        self.sweep()
        thread.start()
        try:
            yield
        finally:
            stopping.set()
            thread.join()

    def _connector(self) -> PsycopgConnector:
        return PsycopgConnector(conninfo=self._database.conninfo, min_size=1, max_size=4)

    def _worker_app(self, version: str) -> App:
        app = App(connector=self._connector())
        retry = RetryStrategy(max_attempts=grading.TRIES)
        app.task(name="grade", pass_context=True, retry=retry)(self._grade)
        app.task(name="practise")(self._practise)

        def periodic(name: str, function: Callable[..., Any], *, seconds: int) -> None:
            task = app.task(name=name, queue=_queue_name(version), priority=1, pass_context=True)(function)
            app.periodic(cron=f"* * * * * */{seconds}", periodic_id=version)(task)

        periodic("reclaim", _reclaim, seconds=5)
        periodic("sweep", lambda context, timestamp: self.sweep(), seconds=30)
        return app

    def _defer(self, connection: Connection, version: str | None, job: Job) -> None:
        """In the caller's transaction, so that a submission and its job are stored together."""
        deferrer = self._deferring.configure_task(
            "practise" if job.is_practice else "grade",
            connection=procrastinate_schema.driver(connection),
            queue=_queue_name(version),
            lock=job.lane and f"{version}:{job.lane}",
            priority=int(fairness.rank_of(job)),
        )
        if job.is_practice:
            deferrer.defer(key=job.key)
        else:
            deferrer.defer(key=job.key, lane=job.lane, regrade=job.regrade, is_slow=job.is_slow)

    async def _work(self) -> None:
        """Works while this course is the server's, and stands by while it is not."""
        if not await asyncio.to_thread(self._may_work, self._course()):
            with self._database.read() as connection:
                theirs = facts.get(connection, "course_version")
            log.warning(
                "not grading: the course differs from the server's",
                ours=self._course().version,
                theirs=theirs,
            )
            while not await asyncio.to_thread(self._may_work, self._course()):
                await asyncio.sleep(HEARTBEAT_SECONDS)
        course = self._course()
        await asyncio.to_thread(self.sweep)
        async with self._worker_app(course.version).open_async() as app:
            log.info("worker started", course_version=course.version, judges=self._judges)
            worker = asyncio.create_task(
                app.run_worker_async(
                    name=socket.gethostname(),
                    queues=[_queue_name(course.version)],
                    concurrency=self._judges,
                    delete_jobs="always",
                    install_signal_handlers=False,
                    fetch_job_polling_interval=1,
                    update_heartbeat_interval=HEARTBEAT_SECONDS,
                    stalled_worker_timeout=LEASE_SECONDS,
                )
            )
            try:
                while not worker.done() and await asyncio.to_thread(self._beat, course):
                    await asyncio.wait([worker], timeout=HEARTBEAT_SECONDS)
            finally:
                worker.cancel()  # it finishes the jobs that it has begun
                with suppress(asyncio.CancelledError):
                    await worker
                with suppress(SQLAlchemyError), self._database.write() as connection:
                    connection.execute(delete(workers).filter_by(name=self._name))

    def _beat(self, course: Course) -> bool:
        """Notes that this worker is alive. Returns whether it may go on."""
        with self._database.write() as connection:
            if not connection.execute(
                update(workers).filter_by(name=self._name).values(seen_at=func.now())
            ).rowcount:
                connection.execute(delete(workers).where(workers.c.seen_at < func.now() - _LEASE))
                connection.execute(insert(workers).values(name=self._name, seen_at=func.now()))
            return _is_in_force(connection, course)

    def _may_work(self, course: Course) -> bool:
        with self._database.read() as connection:
            return _is_in_force(connection, course)

    def _grade(
        self, context: JobContext, key: str, lane: str | None, regrade: int | None, is_slow: bool = False
    ) -> None:
        assert self._pool is not None
        job, course = Job(key, lane, regrade, is_slow=is_slow), self._course()
        with self._database.write() as connection:
            if not _is_in_force(connection, course):
                return  # the sweep of the course that is in force queues it again
            _change_state(connection, key, "queued", "running")
            others = connection.scalar(select(submissions.c.id).filter_by(state="queued").limit(1))
        try:
            patience = fairness.patience(job, others_wait=others is not None)
            graded = grading.grade_stored(self._database, self._pool, course, job, patience)
        except TooSlow:
            with self._database.write() as connection:
                _change_state(connection, key, "running", "queued")
                self._defer(connection, course.version, replace(job, is_slow=True))
            return
        is_fault = graded and graded.report.verdict == "grader_error"
        if is_fault and lane and context.job.attempts + 1 < grading.TRIES:
            raise GraderFault(key)
        with self._database.write() as connection:
            if graded and results.record(connection, job, graded):
                connection.execute(select(func.pg_notify(RESULTS_CHANNEL, key)))
            if lane and (following := _head_of(connection, job)) and following != key:
                self._defer(connection, course.version, Job(following, lane))

    def _practise(self, key: str) -> None:
        assert self._pool is not None
        if self._may_work(course := self._course()):
            practice.run(self._database, self._pool, course, Job(key, None, is_practice=True))
            with self._database.write() as connection:
                connection.execute(select(func.pg_notify(RESULTS_CHANNEL, key)))

    async def _listen(self) -> None:
        async def wake(*, channel: str, payload: str) -> None:
            if self._waiters:
                self._waiters.wake(payload)

        async with App(connector=self._connector()).open_async() as app:
            await app.connector.listen_notify(on_notification=wake, channels=[RESULTS_CHANNEL])


async def _reclaim(context: JobContext, timestamp: int) -> None:
    manager = context.app.job_manager
    for job in await manager.get_stalled_jobs(seconds_since_heartbeat=LEASE_SECONDS):
        log.warning("a worker has stalled; its job is queued again", submission=job.task_kwargs.get("key"))
        await manager.retry_job(job)


def _change_state(connection: Connection, key: str, old: str, new: str) -> None:
    connection.execute(update(submissions).filter_by(key=key, state=old).values(state=new))


def _is_in_force(connection: Connection, course: Course) -> bool:
    return facts.get(connection, "course_version") == course.version


async def _supervise(services: Sequence[Callable[[], Awaitable[None]]], stopping: threading.Event) -> None:
    """Keeps each service going, through a restart of the database too."""

    async def keep(service: Callable[[], Awaitable[None]]) -> None:
        while not stopping.is_set():
            try:
                await service()
            except Exception as error:
                log.error("lost the database; trying again", cause=repr(error))
            await asyncio.sleep(1)

    tasks = [asyncio.create_task(keep(service)) for service in services]
    while not stopping.is_set():
        await asyncio.sleep(0.2)
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


def _queue_name(version: str | None) -> str:
    return f"course-{version}"


def _head_of(connection: Connection, job: Job) -> str | None:
    """The oldest submission of the job's lane that has no result. Like intake, it locks the person."""
    person = connection.scalar(select(people.c.id).filter_by(key=job.lane).with_for_update(key_share=True))
    in_lane = submissions.c.person_id == person if person else submissions.c.key == job.key
    head: str | None = connection.scalar(
        select(submissions.c.key).where(in_lane, IS_PENDING).order_by(submissions.c.id).limit(1)
    )
    return head
