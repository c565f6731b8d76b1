"""The course that is being served. Under --reload it follows its files."""

import hashlib
import os
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from grader.course import Course, CourseError, builtin_root, load_course
from grader.course.load import CourseSettings
from grader.site import Site

if TYPE_CHECKING:
    from grader.runtimes.native.pool import JudgePool


@dataclass(frozen=True)
class Edition:
    """The course as it was read at one moment."""

    course: Course
    site: Site
    version: str
    errors: list[str]


class CourseSource:
    def __init__(self, root: Path | None, pool: "JudgePool", *, reload: bool) -> None:
        self._root = (root or builtin_root()).resolve()
        self._pool = pool
        self._reload = reload
        self._lock = threading.Lock()
        self.edition = self._read(_fingerprint(self._root), None)

    def refresh(self) -> Edition:
        """The edition that is on disk now. Under --reload this blocks, so call it off the event loop."""
        if self._reload:
            with self._lock:
                version = _fingerprint(self._root)
                if version != self.edition.version:
                    self.edition = self._read(version, self.edition.course)
        return self.edition

    def _read(self, version: str, last: Course | None) -> Edition:
        errors = []
        try:
            course = load_course(self._root, strict=not self._reload)
        except CourseError as error:
            if not self._reload or (last is None and not (self._root / "course.toml").exists()):
                raise
            course, errors = last or Course(self._root, CourseSettings(), {}, {}), error.findings
        site = Site(course, self._pool.browser_payload, backend=True, reload=self._reload)
        errors += [finding for error in course.broken.values() for finding in error.findings]
        errors += site.lab_errors
        # The built-in course has been verified, and a first start need not wait for all its tests to load.
        if self._reload or self._root != builtin_root():
            errors += self._test_errors(course)
        if errors and not self._reload:
            raise CourseError(*errors)
        return Edition(course, site, version, errors)

    def _test_errors(self, course: Course) -> list[str]:
        findings = []
        for problem in course.problems.values():
            try:
                self._pool.describe(problem)
            except CourseError as error:
                findings += error.findings
        return findings


def _fingerprint(root: Path) -> str:
    """Changes when any file of the course is saved, added or removed."""
    paths = [str(root / "course.toml")]
    for part in ("problems", "reference", "labs"):
        for folder, folders, files in os.walk(root / part):
            folders[:] = [name for name in folders if not name.startswith((".", "__"))]
            paths += [os.path.join(folder, name) for name in files if not name.startswith(".")]
    stamps = []
    for path in sorted(paths):
        with suppress(OSError):  # an editor may be replacing the file at this moment
            status = os.stat(path)
            stamps.append((path, status.st_mtime_ns, status.st_size))
    return hashlib.sha256(ascii(stamps).encode()).hexdigest()[:16]
