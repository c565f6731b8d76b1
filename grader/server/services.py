"""Puts the server's parts together, and takes them down again."""

import secrets
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial

from sqlalchemy.exc import SQLAlchemyError

from grader.course import Course
from grader.runtimes.native.pool import JudgePool, SandboxUnavailable
from grader.server.classroom import audit, mark_changes, people, policy_changes
from grader.server.errors import Refusal
from grader.server.logs import log
from grader.server.lti.sender import Sender
from grader.server.queue import faults
from grader.server.queue.jobs import Queue
from grader.server.queue.local import LocalQueue
from grader.server.queue.waiters import Waiters
from grader.server.settings import Settings
from grader.server.source import CourseSource, Edition, Preview
from grader.server.storage import facts
from grader.server.storage.database import Database, open_database
from grader.server.storage.write_check import WriteCheck

FOLLOW_SECONDS = 2
SEND_SECONDS = 1


@dataclass(frozen=True)
class Services:
    settings: Settings
    database: Database
    source: CourseSource
    waiters: Waiters
    local_user: people.Person
    queue: Queue | None
    no_grading: str | None
    """Why there is no queue."""
    write_check: WriteCheck

    @property
    def course(self) -> Course:
        return self.source.edition.course

    def require_queue(self) -> Queue:
        if self.queue is None:
            raise Refusal(self.no_grading or "", 503)
        return self.queue

    def load(self, edition: Edition, actor: people.Person) -> None:
        """Serves another version of the course from now on. The other servers and the workers follow."""
        _announce(self.database, self.settings, edition.course, actor)
        self.source.edition = edition
        threading.Thread(target=self.source.warm, daemon=True).start()
        if self.queue:
            self.queue.sweep()


@contextmanager
def start_services(settings: Settings, meanwhile: Callable[[], object]) -> Iterator[Services]:
    """`meanwhile` is called while the judges are starting."""
    with ExitStack() as stack:
        database = stack.enter_context(open_database(settings.data, settings.database))
        _check(settings, database)
        with ThreadPoolExecutor(1) as thread:
            starting = thread.submit(_start_pool, stack, settings)
            meanwhile()
            pool, no_sandbox = starting.result()
        announce = partial(_announce, database, settings)
        source = (
            Preview(settings.course, pool, announce)
            if settings.reload
            else CourseSource(settings.course, pool)
        )
        course, waiters = source.edition.course, Waiters()
        announce(course)

        def served() -> Course:
            return source.edition.course

        judges = 0 if no_sandbox else settings.judges
        limits = {"judges": judges, "max_queue": settings.max_queue}
        queue: Queue | None = None
        if database.is_postgres:
            from grader.server.queue.distributed import DistributedQueue

            queue = DistributedQueue(database, pool if judges else None, served, waiters, **limits)
            stack.enter_context(following(source, database))
        elif judges:
            queue = LocalQueue(database, pool, served, waiters, **limits)
        if queue:
            stack.enter_context(queue.running())
        no_grading = (
            None if queue else f'Only "Run tests" works here, as the server has no sandbox: {no_sandbox}'
        )
        stack.enter_context(warming(source))
        stack.enter_context(_sending_marks(database))
        stack.callback(source.close)  # First, as the queue and the warming wait for their work to end.
        yield Services(
            settings,
            database,
            source,
            waiters,
            people.local_user(database),
            queue,
            no_grading,
            WriteCheck(database),
        )


@contextmanager
def warming(source: CourseSource) -> Iterator[None]:
    """Prepares the problems in the background. One that is needed sooner is prepared then."""
    thread = threading.Thread(target=source.warm, daemon=True)
    thread.start()
    try:
        yield
    finally:
        source.closing.set()
        thread.join()


@contextmanager
def following(source: CourseSource, database: Database) -> Iterator[None]:
    """Reads the course's folder again whenever a server has loaded it, until it holds the same version."""
    stopping = threading.Event()

    def loaded() -> tuple[str | None, str | None]:
        with database.read() as connection:
            return facts.get(connection, "course_version"), facts.get(connection, "course_loaded")

    def follow(followed: tuple[str | None, str | None]) -> None:
        while not stopping.wait(FOLLOW_SECONDS):
            try:
                version, _ = wanted = loaded()
                is_behind = wanted != followed or version != source.edition.course.version
                if version and is_behind and source.follow(version):
                    followed = wanted
                    log.info("course loaded", course_version=version)
                    source.warm()
            except Exception as error:
                log.error("cannot follow the course", cause=repr(error))

    threading.Thread(target=follow, args=[loaded()], daemon=True).start()
    try:
        yield
    finally:
        stopping.set()


@contextmanager
def _sending_marks(database: Database) -> Iterator[None]:
    sender, stopping = Sender(database), threading.Event()

    def keep_sending() -> None:
        while not stopping.wait(SEND_SECONDS):
            try:
                sender.step()
            except Exception as error:
                log.error("cannot send marks to the LMS", cause=repr(error))

    threading.Thread(target=keep_sending, daemon=True).start()
    try:
        yield
    finally:
        stopping.set()
        with suppress(SQLAlchemyError):
            sender.resign()


def _check(settings: Settings, database: Database) -> None:
    with database.read() as connection:
        has_roster = people.has_roster(connection)
    if settings.is_exposed and not has_roster and not settings.no_sign_in:
        raise Refusal(
            "There is no roster, so anybody who can reach this address could run code here and read all "
            "that is submitted. Import a roster with `grader roster import`, or pass --no-sign-in."
        )
    if settings.reload and (has_roster or database.is_postgres):
        raise Refusal("--reload would give a class marks from half-written tests. Use another --data folder.")
    if not settings.judges and not database.is_postgres:
        raise Refusal("--judges 0 leaves grading to `grader worker`, which needs --database.")


def _start_pool(stack: ExitStack, settings: Settings) -> tuple[JudgePool, str | None]:
    """With the reason why it may not grade, if so. It then runs only the course's own code, for the pages."""
    reason = "--judges is 0"
    if settings.judges:
        try:
            return stack.enter_context(JudgePool(settings.judges)), None
        except SandboxUnavailable as error:
            reason = str(error)
            log.warning("this process will not grade", cause=reason)
    return stack.enter_context(JudgePool(1, sandbox=False)), reason


def _announce(
    database: Database, settings: Settings, course: Course, actor: people.Person | None = None
) -> None:
    """Puts course.toml in force, and tells other servers, workers and commands what is being served."""
    with mark_changes.logged(database, actor, "The policy changed"), database.write_alone() as connection:
        policy_changes.adopt(connection, actor, course)
        faults.retry_now(connection)
        if actor:
            audit.record(connection, actor, None, "Course loaded", f"version {course.version}")
        facts.put(connection, "course_version", course.version)
        facts.put(connection, "course_loaded", secrets.token_hex(8))
        facts.put(connection, "course_root", str(course.root) if settings.course else "")
