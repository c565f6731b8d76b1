"""Reads a course's labs."""

import ast
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from grader.course import Course, CourseError
from grader.course.files import nearest, read_table, read_text
from grader.course.problem import SLUG
from grader.labs.settings import LabSettings

SCRIPT = "lab.py"
SHARED = "shared"
TAKEN_MODULE_NAMES = {*sys.stdlib_module_names, "grader", "numpy"}


@dataclass(frozen=True)
class Lab:
    name: str
    folder: Path
    settings: LabSettings
    description: str
    """Markdown."""
    sources: dict[str, str]
    """The lab's Python and the course's shared Python, by path within the course."""

    @property
    def title(self) -> str:
        return self.settings.title

    @property
    def summary(self) -> str:
        return self.settings.summary

    @property
    def problems(self) -> list[str]:
        """The slug of every problem that some method needs."""
        of_methods = [slug for method in self.settings.methods for slug in method.problems]
        return list(dict.fromkeys([*self.settings.problems, *of_methods]))

    def payload(self) -> dict[str, Any]:
        """All that it takes to show and run the lab, bar the solutions: `LabPayload` in web/src/lab."""
        settings = self.settings
        methods = [
            {**method.model_dump(), "problems": list(dict.fromkeys([*settings.problems, *method.problems]))}
            for method in settings.methods
        ]
        return {
            "name": self.name,
            "title": self.title,
            "problems": self.problems,
            "methods": methods,
            "controls": [control.describe() for control in settings.all_controls],
            "plot": settings.plot.model_dump(),
            "script": f"labs/{self.name}/{SCRIPT}",
            "sources": self.sources,
        }


def load_labs(course: Course) -> dict[str, Lab]:
    """Every lab, by name and in order. Raises CourseError with the findings of all that are broken."""
    labs, broken = read_labs(course)
    if broken:
        raise CourseError.of_all(broken.values())
    return labs


def read_labs(course: Course) -> tuple[dict[str, Lab], dict[str, CourseError]]:
    """The labs that load, in order, and those that do not."""
    labs, broken = [], {}
    for name in lab_names(course):
        try:
            labs.append(load_lab(course, name))
        except CourseError as error:
            broken[name] = error
    return {lab.name: lab for lab in sorted(labs, key=lambda lab: lab.settings.order)}, broken


def lab_names(course: Course) -> list[str]:
    folders = filter(Path.is_dir, course.root.glob("labs/[!._]*"))
    return sorted(folder.name for folder in folders if folder.name != SHARED)


def load_lab(course: Course, name: str) -> Lab:
    if name not in (names := lab_names(course)):
        advice = f"; the nearest is '{nearest(name, names)}'" if names else ""
        raise CourseError(f"This course has no lab '{name}'{advice}")
    folder = course.root / "labs" / name
    if not SLUG.fullmatch(folder.name):
        raise CourseError(f"{folder}: name a lab with lower-case letters, digits and hyphens")
    errors: list[CourseError] = []
    with _collecting(errors):
        settings = read_table(folder / "lab.toml", LabSettings)
        lab = Lab(folder.name, folder, settings, "", {})
        for slug in lab.problems:
            if slug not in (*course.problems, *course.broken):
                errors.append(CourseError(f"{folder / 'lab.toml'}: this course has no problem '{slug}'"))
    with _collecting(errors):
        description = read_text(folder / "description.md")
    paths = sorted({folder / SCRIPT, *folder.glob("[!.]*.py"), *folder.with_name(SHARED).glob("[!.]*.py")})
    names = [path.stem for path in paths]
    sources = {}
    for path in paths:
        with _collecting(errors):
            if path.stem in TAKEN_MODULE_NAMES or names.count(path.stem) > 1:
                raise CourseError(f"{path}: another module is called '{path.stem}'; rename this file")
            sources[path.relative_to(course.root).as_posix()] = _read_python(path)
    if errors:
        raise CourseError.of_all(errors)
    return replace(lab, description=description, sources=sources)


@contextmanager
def _collecting(errors: list[CourseError]) -> Iterator[None]:
    """So that one file's error does not hide the next file's."""
    try:
        yield
    except CourseError as error:
        errors.append(error)


def _read_python(path: Path) -> str:
    source = read_text(path)
    try:
        ast.parse(source)
    except SyntaxError as error:
        raise CourseError(f"{path}:{error.lineno or 1}: {error.msg}") from None
    except (ValueError, RecursionError) as error:
        raise CourseError(f"{path}: {error}") from None
    return source
