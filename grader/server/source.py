"""The course that is being served. A new version can be loaded, and under --reload it follows its files."""

import hashlib
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from grader.course import Course, CourseError, Problem, builtin_root, load_course
from grader.course.load import CourseSettings
from grader.course.provided import FOLDER as PROVIDED
from grader.runtimes.native.pool import JudgeFault, JudgePool
from grader.server import metrics
from grader.server.logs import log
from grader.site import Site

MAX_CHECKED_AT_START = 12
"""A larger course is served at once, and its tests are loaded in the background."""
_PROGRESS_SECONDS = 2
_FIRST_FINDINGS_SECONDS = 2
"""For so long after a save, the findings wait for the first checks of what was saved."""


@dataclass(frozen=True)
class Edition:
    """The course as it was read at one moment."""

    course: Course
    site: Site
    version: str
    errors: list[str]
    """Those that reading it met."""
    read_at: float


@dataclass(frozen=True)
class Findings:
    errors: list[str]
    warnings: list[str]
    checking: bool


class CourseSource:
    """A course that is served as it was read. Raises CourseError if any part of it is broken."""

    def __init__(self, root: Path | None, pool: JudgePool) -> None:
        self._root = (root or builtin_root()).resolve()
        self._pool = pool
        self._checked: Edition | None = None
        self.warmed, self.closing = threading.Event(), threading.Event()
        self.prepared = 0
        self.unprepared: dict[str, str] = {}
        """By problem, why it cannot be graded."""
        self._refused: tuple[str, str] | None = None
        self.edition = self._read(_fingerprint(self._root), None)

    def candidate(self) -> Edition:
        """The course as its folder has it now, not yet served. Raises CourseError if it is broken."""
        version = _fingerprint(self._root)
        if self._checked is None or self._checked.version != version:
            edition = self._read(version, self.edition.course)
            served = {problem.version for problem in self.edition.course.problems.values()}
            changed = [each for each in edition.course.problems.values() if each.version not in served]
            if findings := [finding for problem in changed for finding in self._faults_of(problem)]:
                raise CourseError(*findings)
            self._checked = edition
        return self._checked

    def follow(self, course_version: str) -> bool:
        """Serves the folder's course if it has this version, which another server has checked and loaded."""
        attempt = _fingerprint(self._root), course_version
        if attempt == self._refused:
            return False
        with suppress(CourseError):
            if load_course(self._root).version == course_version:
                self.edition = self._read(attempt[0], self.edition.course)
                return True
        self._refused = attempt
        return False

    def warm(self) -> None:
        """Does now what each problem's first submissions would wait for."""
        problems, told = self.edition.course.problems.values(), time.monotonic()
        self.unprepared = {}
        for number, problem in enumerate(problems, 1):
            if self.closing.is_set():
                return
            try:
                self._pool.prepare(problem)
            except Exception as error:
                log.error("cannot prepare a problem", problem=problem.slug, cause=str(error))
                self.unprepared = self.unprepared | {problem.slug: str(error).replace(f"{self._root}/", "")}
            self.prepared = number
            metrics.PREPARED.set(number)
            if time.monotonic() > told + _PROGRESS_SECONDS or number == len(problems):
                log.info("preparing problems", done=number, total=len(problems))
                told = time.monotonic()
        self.warmed.set()

    def _faults_of(self, problem: Problem) -> list[str]:
        """Only the course's own code runs here."""
        try:
            report = self._pool.grade(problem, problem.reference)
        except CourseError as error:
            return error.findings
        if report.verdict == "passed":
            return []
        failed = "; ".join(test.title for test in report.tests if test.status != "passed")
        return [f"{problem.reference_folder}: the reference does not pass: {failed or report.message}"]

    def refresh(self) -> Edition:
        """The edition that is on disk now. Under --reload this reads files, so call it off the event loop."""
        return self.edition

    def findings(self, edition: Edition) -> Findings:
        return Findings([], [], checking=False)

    def close(self) -> None:
        """Stops any work in the background."""

    def _read(self, version: str, last: Course | None) -> Edition:
        course = load_course(self._root)
        site = Site(course, self._pool.browser_payload, backend=True)
        errors = site.lab_errors[:]
        # The built-in course has been verified, and a first start need not wait for all its tests to load.
        is_checked = (
            self._root != builtin_root() and last is None and len(course.problems) <= MAX_CHECKED_AT_START
        )
        for problem in course.problems.values() if is_checked else ():
            try:
                self._pool.describe(problem)
            except CourseError as error:
                errors += error.findings
        if errors:
            raise CourseError(*errors)
        return Edition(course, site, version, [], time.monotonic())


class Preview(CourseSource):
    """Under --reload. Reading a course runs none of its code: that is left to `verify`, in the background."""

    def __init__(self, root: Path | None, pool: JudgePool, on_change: Callable[[Course], None]) -> None:
        from grader.authoring.verify.background import BackgroundVerifier  # a class's server does without it

        self._verifier = BackgroundVerifier(pool)
        self._lock = threading.Lock()
        self._on_change = on_change
        super().__init__(root, pool)

    def refresh(self) -> Edition:
        with self._lock:
            version = _fingerprint(self._root)
            if version != self.edition.version:
                edition = self._read(version, self.edition.course)
                self._on_change(edition.course)
                self.edition = edition
            return self.edition

    def findings(self, edition: Edition) -> Findings:
        self._verifier.wait_for_edited(max(0, edition.read_at + _FIRST_FINDINGS_SECONDS - time.monotonic()))
        found, checking = self._verifier.findings()
        errors = [error.replace(f"{self._root}/", "") for error in edition.errors]
        warnings = []
        for finding in found:
            text = f"{finding.headline(self._root)}\n{finding.detail}".strip()
            if finding.fails(strict=False):
                errors.append(text)
            elif finding.fails(strict=True):
                warnings.append(text)
        return Findings([*dict.fromkeys(errors)], [*dict.fromkeys(warnings)], checking)

    def close(self) -> None:
        self._verifier.close()
        self._pool.keep_only([])

    def _read(self, version: str, last: Course | None) -> Edition:
        try:
            course = load_course(self._root, strict=False)
            errors = CourseError.of_all(course.broken.values()).findings
        except CourseError as error:
            if last is None and not (self._root / "course.toml").exists():
                raise
            course, errors = last or Course(self._root, CourseSettings(), {}, {}), error.findings
        site = Site(course, self._browser_payload, backend=True, reload=True)
        self._pool.keep_only(course.problems.values())
        self._verifier.update(course)
        return Edition(course, site, version, errors + site.lab_errors, time.monotonic())

    def _browser_payload(self, problem: Problem) -> str:
        try:
            return self._pool.browser_payload(problem)
        except JudgeFault as fault:
            raise CourseError(f"{problem.folder}: the tests could not be loaded, as {fault}") from None


def _fingerprint(root: Path) -> str:
    """Changes when any file of the course is saved, added or removed."""
    stamps = []
    for path in sorted(_files_of(root)):
        with suppress(OSError):  # an editor may be replacing the file at this moment
            status = os.stat(path)
            stamps.append((path, status.st_mtime_ns, status.st_size))
    return hashlib.sha256(ascii(stamps).encode()).hexdigest()[:16]


def _files_of(root: Path) -> Iterator[str]:
    """Links are followed within the course, as they are for provided files."""
    yield str(root / "course.toml")
    seen = set()
    for part in ("problems", "reference", "labs", PROVIDED):
        for folder, folders, files in os.walk(root / part, followlinks=True):
            real = os.path.realpath(folder)
            if real in seen or not real.startswith((f"{root}/", os.path.realpath(root / part))):
                folders.clear()
                continue
            seen.add(real)
            folders[:] = sorted(
                name for name in folders if not name.startswith(".") and name != "__pycache__"
            )
            yield from (os.path.join(folder, name) for name in files if not name.startswith("."))
