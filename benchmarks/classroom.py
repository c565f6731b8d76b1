"""A long run and a large class: memory, the gradebook, the export, a regrade and a start."""

import statistics
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from sqlalchemy import insert, select

from benchmarks.baseline import distinct
from benchmarks.results import Row, duration
from grader.course import Course, load_course
from grader.server.classroom import policy_changes, regrade
from grader.server.storage.columns import utc_now
from grader.server.storage.database import Database, open_database
from grader.server.storage.tables import results, submissions
from tests.support.arithmetic import write_course
from tests.support.classroom import enrol_all
from tests.support.server import Server, eventually, serve

PROBLEM = "per-probabilities"
ATTEMPTS = 2
"""Of each student at each problem."""
PAGES = {"gradebook": "/class/gradebook", "export": "/api/v1/marks"}


def measure(run: int = 10_000, students: int = 400) -> list[Row]:
    course = load_course()
    small, large = (_page_seconds(course, size) for size in (students, 10 * students))
    rows = [_memory(course, run), _start(300), _regrade(course, 10 * students)]
    for page in PAGES:
        ratio = large[page] / small[page]
        figure = f"{ratio:.1f}× ({duration(large[page])} against {duration(small[page])})"
        rows.append(
            Row(f"{page}, {10 * students:,} students against {students}", figure, "at most 12×", ratio <= 12)
        )
    return rows


def _start(problems: int) -> Row:
    with tempfile.TemporaryDirectory() as name:
        course = write_course(Path(name, "course"), slugs=tuple(f"p{number}" for number in range(problems)))
        started = time.perf_counter()
        with serve(Path(name), course) as server:
            server.health()
            seconds = time.perf_counter() - started
    return Row(f"start, with {problems} problems, until it answers", duration(seconds), "3 s", seconds <= 3)


def _regrade(course: Course, students: int) -> Row:
    """Every attempt at one problem gets another score."""
    problem = course.problem(PROBLEM)
    with tempfile.TemporaryDirectory() as folder, open_database(Path(folder), None) as database:
        _fill(database, course, students)
        teacher = enrol_all(database, {"teacher": "Teacher"}, "instructor")[0].person
        with database.write() as connection:
            policy_changes.adopt(connection, None, course)
            regrade.start(connection, teacher, problem)
            current = connection.execute(
                select(results).join(submissions).where(submissions.c.problem == PROBLEM)
            )
            proposal = {"id": None, "standing": "proposed", "score": 10}
            connection.execute(insert(results), [dict(row) | proposal for row in current.mappings()])
            seen = regrade.preview(connection, problem)
        assert seen and len(seen.changes) == students
        started = time.perf_counter()
        with database.write() as connection:
            regrade.apply(connection, teacher, problem, seen)
        seconds = time.perf_counter() - started
    return Row(f"regrade of {ATTEMPTS * students:,} attempts: submissions wait", duration(seconds))


def _memory(course: Course, run: int) -> Row:
    """One submission in ten is a known mistake. The first tenth of the run is the warm-up."""
    problem = course.problem(PROBLEM)
    with tempfile.TemporaryDirectory() as folder, serve(Path(folder)) as server:
        eventually(lambda: server.health()["warm"], seconds=1800)
        readings = []
        for number in range(1, run + 1):
            wrong = number % 10 == 0
            code = (
                problem.mistakes[number // 10 % len(problem.mistakes)].source if wrong else problem.reference
            )
            if server.submit(PROBLEM, distinct(code))["verdict"] != ("failed" if wrong else "passed"):
                raise RuntimeError(f"Submission {number} got the wrong verdict")
            if number in (run // 10, run):
                readings.append(_mebibytes(server))
    warm, end = readings
    figure = f"{warm:.0f} MiB after {run // 10:,}, {end:.0f} MiB after {run:,}"
    return Row("memory, submissions in a row", figure, "within 5%", end <= 1.05 * warm)


def _mebibytes(server: Server) -> float:
    """Of the server and every process under it, with shared pages counted once."""
    time.sleep(1)  # the next judges are being forked
    root, total = psutil.Process(server.process.pid), 0
    for process in [root, *root.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().pss
    return total / 2**20


def _page_seconds(course: Course, students: int) -> dict[str, float]:
    """Medians of five, over HTTP."""
    with tempfile.TemporaryDirectory() as folder:
        with open_database(Path(folder), None) as database:
            _fill(database, course, students)
            (teacher,) = enrol_all(database, {"teacher": "Teacher"}, "instructor")
        with serve(Path(folder)) as server:
            eventually(lambda: server.health()["warm"], seconds=1800)

            def seconds(path: str) -> float:
                return (
                    server.client.get(path, headers=teacher.headers)
                    .raise_for_status()
                    .elapsed.total_seconds()
                )

            return {page: statistics.median(seconds(path) for _ in range(5)) for page, path in PAGES.items()}


def _fill(database: Database, course: Course, students: int) -> None:
    """Made-up results, with code and reports of a usual size."""
    members = enrol_all(database, {str(n): f"Student {n}" for n in range(students)})
    stored = {"received_at": utc_now(), "state": "graded", "uses_attempt": True}
    graded = {"standing": "current", "graded_at": utc_now(), "verdict": "failed", "max_score": 10}
    report = {"failed_tests": {}, "report": "{}".ljust(3000)}
    for turn, problem in enumerate(list(course.problems.values()) * ATTEMPTS):
        ids = dict(enumerate(members, turn * students + 1))
        work = stored | {"problem": problem.slug, "code": problem.reference}
        result = graded | report | {"problem_version": problem.version}
        with database.write() as connection:
            rows = [work | {"id": n, "key": str(n), "person_id": who.person.id} for n, who in ids.items()]
            connection.execute(insert(submissions), rows)
            connection.execute(insert(results), [result | {"submission_id": n, "score": n % 10} for n in ids])
