"""The queue of one machine: a thread for each judge, fed from the submissions table."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlalchemy.exc import OperationalError

from grader.course import Course, Problem
from grader.runtimes.native.pool import JudgePool, TooSlow
from grader.server.logs import log
from grader.server.queue import fairness, faults, grading, intake, practice, results
from grader.server.queue.jobs import Handin, Job, outstanding
from grader.server.queue.lanes import Lanes
from grader.server.queue.waiters import Waiters
from grader.server.storage.database import Database

SWEEP_SECONDS = 30


class LocalQueue:
    def __init__(
        self,
        database: Database,
        pool: JudgePool,
        course: Callable[[], Course],
        waiters: Waiters,
        *,
        judges: int,
        max_queue: int,
    ) -> None:
        self._database = database
        self._pool = pool
        self._course = course
        self._waiters = waiters
        self._judges = judges
        self._max_queue = max_queue
        self._lanes = Lanes(background_limit=max(1, judges - 1))
        self._unflushed: dict[str, tuple[Problem, str]] = {}
        self._running: set[str] = set()
        self._stopping = threading.Event()

    def submit(self, course: Course, handin: Handin) -> None:
        """A free judge starts while the disk is flushed. Its result waits for that, as all writes do."""
        try:
            with self._database.write() as connection:
                job = intake.accept(connection, handin, self._max_queue)
                self._unflushed[job.key] = (course.problems[handin.problem], handin.code)
                self._lanes.put(job)
        finally:
            self._unflushed.pop(handin.key, None)

    def practise(self, handin: Handin, *, is_limited: bool) -> None:
        with self._database.write(flush=False) as connection:
            job = practice.accept(connection, handin, is_limited=is_limited)
        if job:
            self._lanes.put(job)

    def sweep(self) -> None:
        practice.delete_old(self._database)
        course = self._course()
        for key in faults.settle_stranded(self._database, course):
            self._waiters.wake(key)
        with self._database.read() as connection:
            for job in [*outstanding(connection, course), *practice.outstanding(connection, course)]:
                self._lanes.put(job)

    def is_running(self, key: str) -> bool:
        return key in self._running

    def workers(self) -> int:
        return 1

    @contextmanager
    def running(self) -> Iterator[None]:
        loops = [self._keep_sweeping, *[self._keep_grading] * self._judges]
        threads = [threading.Thread(target=loop, daemon=True) for loop in loops]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            self._stopping.set()
            self._lanes.close()
            for thread in threads:
                thread.join()

    def _keep_sweeping(self) -> None:
        while not self._stopping.is_set():
            try:
                self.sweep()
            except Exception:
                log.exception("sweep failed")
            self._stopping.wait(SWEEP_SECONDS)

    def _keep_grading(self) -> None:
        while job := self._lanes.take():
            self._running.add(job.key)
            finish = self._lanes.done
            try:
                (self._practise if job.is_practice else self._grade)(job)
            except TooSlow:
                finish = self._lanes.postpone
            except Exception:
                log.exception("job failed, and is left for the next sweep", submission=job.key)
            self._running.discard(job.key)
            finish(job)

    def _practise(self, job: Job) -> None:
        practice.run(self._database, self._pool, self._course(), job)
        self._waiters.wake(job.key)

    def _grade(self, job: Job) -> None:
        for _ in range(grading.TRIES if job.lane else 1):
            graded = self._graded(job)
            if graded is None or graded.report.verdict != "grader_error":
                break
            if self._stopping.is_set():
                return  # the signal that stops us may have hit the judge too
        self._waiters.wake(job.key, self._store(job, graded) if graded else None)

    def _graded(self, job: Job) -> grading.Graded | None:
        patience = fairness.patience(job, others_wait=self._lanes.has_quick_work())
        if work := self._unflushed.get(job.key):
            return grading.grade(self._pool, *work, job, patience)
        return grading.grade_stored(self._database, self._pool, self._course(), job, patience)

    def _store(self, job: Job, graded: grading.Graded) -> str | None:
        """Waits out a full disk. If the server stops first, the next one grades the submission again."""
        while True:
            try:
                with self._database.write(flush=False) as connection:
                    return results.record(connection, job, graded)
            except OperationalError as error:
                log.error("cannot store a result", submission=job.key, cause=str(error.orig))
                if self._stopping.wait(1):
                    return None
