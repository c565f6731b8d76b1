"""Reads whose work a file is from the name that Canvas, Moodle or Blackboard gave it."""

import re
from dataclasses import dataclass
from pathlib import PurePath

MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_")
_MOODLE_PREFIX = re.compile(r".+_\d+_assignsubmission_file_")
_BLACKBOARD = re.compile(r"(?P<prefix>[^_]*_.+?)_attempt_\d{4}(?:-\d\d){5}(?:_|(?=\.txt$))")
_ATTACHMENT = r"(?:(?P<file>\d+)_(?=.)|(?=(?:text|link)\.html$))"
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]{{5}})_{_ATTACHMENT}")
_AFTER_NAME = re.compile(rf"_(?P<late>LATE_|late_)?(?P<id>\d+)_{_ATTACHMENT}")
_COPY_NUMBER = re.compile(r"(?:-\d+| ?\(\d+\))+$")


@dataclass(frozen=True)
class Student:
    name: str
    id: str
    """Canvas's user ID or anonymous id, Moodle's participant number, or Blackboard's username."""
    late: bool = False

    @property
    def key(self) -> str:
        """The same for all of one person's files."""
        return self.id or self.name


def name_as_saved(path: PurePath) -> PurePath:
    """The file's name, less what an LMS puts before it and the number that a second copy gets."""
    prefix, canvas = _MOODLE_PREFIX.match(path.stem) or _BLACKBOARD.match(path.stem), _canvas(path.stem)
    start = prefix.end() if prefix else canvas[1] if canvas else 0
    return PurePath(_COPY_NUMBER.sub("", path.stem[start:]) + path.suffix)


def student_of(path: PurePath) -> Student | None:
    # Outermost first: the LMS names the outer parts of a path, and the student the inner ones.
    for part in path.parts:
        if match := MOODLE.match(part):
            return Student(match["name"], match["id"])
        if match := _BLACKBOARD.match(part):
            return _blackboard(match["prefix"])
        if "." in part and (canvas := _canvas(part)):
            return canvas[0]
    return None


def _blackboard(prefix: str) -> Student:
    """The prefix is ASSIGNMENT_USERNAME. If either holds an underscore, it is not known where they part."""
    username = prefix.partition("_")[2]
    return Student(prefix, "") if "_" in username else Student(username, username)


def _canvas(name: str) -> tuple[Student, int] | None:
    """Canvas writes NAME_USER_FILE_ before the file's own name. Returns the student, and where that ends."""
    if match := _ANONYMOUS.match(name):
        return Student("anonymous", match["id"], late=bool(match["late"])), match.end()
    readings = [match for start in range(1, len(name)) if (match := _AFTER_NAME.match(name, start))]
    # A group's name can hold underscores and numbers, and so can the file's own.
    likely = [match for match in readings if match["late"]] or [
        match for match in readings if len(match["file"] or "000") >= 3 and not _ends_a_name(match, readings)
    ]
    for match in likely or [match for match in readings if "_" not in name[: match.start()]]:
        return Student(name[: match.start()], match["id"], late=bool(match["late"])), match.end()
    return None


def _ends_a_name(match: re.Match[str], readings: list[re.Match[str]]) -> bool:
    """Whether its id is rather the 1 of "team_1" or the year of "class_2030", with the real ids after it."""
    following = next((each for each in readings if each.start() == match.end("id")), None)
    if not following or int(following["file"] or 10**18) <= int(following["id"]):
        return False
    return len(match["id"]) <= 2 or (len(match["id"]) == 4 and match["id"].startswith("20"))
