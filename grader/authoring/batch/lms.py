"""Reads whose work a file is from the name that Canvas or Moodle gave it."""

import re
from dataclasses import dataclass
from pathlib import PurePath

CANVAS = re.compile(r"(?P<name>[^_]+)_(?P<late>LATE_|late_)?(?P<id>\d+)_(?:\d+_.|text\.html$|link\.html$)")
MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_")


@dataclass(frozen=True)
class Student:
    name: str
    id: str
    """Canvas's user ID, or Moodle's participant number."""
    late: bool = False


def student_of(path: PurePath) -> Student | None:
    # Outermost first: the LMS names the outer parts of a path, and the student the inner ones.
    for part in path.parts:
        if match := MOODLE.match(part):
            return Student(match["name"], match["id"])
        if "." in part and (match := CANVAS.match(part)):
            return Student(match["name"], match["id"], late=bool(match["late"]))
    return None
