"""Reads whose work a file is from the name that Canvas or Moodle gave it."""

import re
from dataclasses import dataclass
from pathlib import PurePath

CANVAS = re.compile(r"(?P<name>[^_]+)_(?P<late>LATE_|late_)?(?P<id>\d+)_(?:\d+_.|text\.html$|link\.html$)")
MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_")
_CANVAS_PREFIX = re.compile(r"[^_]+_(?:LATE_|late_)?\d+_\d+_")
_MOODLE_PREFIX = re.compile(r".+_\d+_assignsubmission_file_")
_COPY_NUMBER = re.compile(r"(?:-\d+| ?\(\d+\))+$")


@dataclass(frozen=True)
class Student:
    name: str
    id: str
    """Canvas's user ID, or Moodle's participant number."""
    late: bool = False


def name_as_saved(path: PurePath) -> PurePath:
    """The file's name, less what an LMS puts before it and the number that a second copy gets."""
    prefix = _MOODLE_PREFIX.match(path.stem) or _CANVAS_PREFIX.match(path.stem)
    return PurePath(_COPY_NUMBER.sub("", path.stem[prefix.end() if prefix else 0 :]) + path.suffix)


def student_of(path: PurePath) -> Student | None:
    # Outermost first: the LMS names the outer parts of a path, and the student the inner ones.
    for part in path.parts:
        if match := MOODLE.match(part):
            return Student(match["name"], match["id"])
        if "." in part and (match := CANVAS.match(part)):
            return Student(match["name"], match["id"], late=bool(match["late"]))
    return None
