"""Finds the submissions in files, folders and archives. A bad file becomes a submission that says why."""

import io
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from importlib.util import decode_source
from pathlib import Path, PurePath
from typing import IO

from grader.authoring.batch.archive import KIB, MIB, ZIP_ERRORS, Budget, Unreadable, open_archive
from grader.authoring.batch.lms import Student, student_of
from grader.judge.submission import notebook
from grader.limits import MAX_CODE_BYTES, MAX_CODE_KIB

MAX_NOTEBOOK = 32 * MIB
MAX_OWN_ZIP = 128 * MIB
SUFFIXES = (".py", ".ipynb")
_PYTHON = re.compile(r"\s*(?:#|\"\"\"|(?:import|from|def|class) )")


@dataclass(frozen=True)
class Submission:
    file: str
    student: Student | None = None
    code: str = ""
    error: str | None = None
    """Why there is no code."""


@dataclass
class Batch:
    submissions: list[Submission] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    """The files in folders and archives that are not code."""
    not_answers: list[str] = field(default_factory=list)
    """Those that are code, but only came with an answer."""


Choose = Callable[[Batch], Batch]
"""Picks the answers from the files of one folder or archive."""


def _every_file(batch: Batch) -> Batch:
    return batch


@dataclass(frozen=True)
class _Entry:
    """A file at `path` inside a folder or an archive."""

    path: PurePath
    open: Callable[[], IO[bytes]]

    @property
    def is_code(self) -> bool:
        return self.path.suffix.lower() in SUFFIXES


def gather(names: list[str], choose: Choose = _every_file) -> Batch:
    """Raises Unreadable for a path that does not exist, or a lone folder or archive that is of no use."""
    batch = Batch()
    for name in names:
        if not Path(name).exists():
            raise Unreadable(f"{name}: There is no such file or folder.")
        try:
            found = gather_one(name, choose)
        except Unreadable as error:
            if len(names) == 1:
                raise Unreadable(f"{name}: {error}") from None
            found = Batch([Submission(name, student_of(PurePath(name)), error=str(error))])
        batch.submissions += found.submissions
        batch.ignored += found.ignored
        batch.not_answers += found.not_answers
    return batch


def gather_one(name: str, choose: Choose = _every_file) -> Batch:
    path = Path(name)
    if path.is_dir():
        files = [file for file in path.rglob("*") if file.is_symlink() or not file.is_dir()]
        entries = (_Entry(file.relative_to(path), partial(_open_plain, file)) for file in files)
        return choose(_from_entries(path, entries, Budget()))
    if path.suffix.lower() == ".zip":
        return choose(_from_archive(path))
    return Batch([_read(name, _Entry(path, lambda: path.open("rb")))])


def _open_plain(path: Path) -> IO[bytes]:
    # A link in a student's folder could point at a classmate's work, or at the reference.
    if path.is_symlink() or not path.is_file():
        raise Unreadable("This is a link or a device, not an ordinary file.")
    return path.open("rb")


def _from_archive(path: Path) -> Batch:
    budget = Budget()
    with open_archive(lambda: path.open("rb"), budget) as members:
        batch = _from_entries(path, (_Entry(name, opener) for name, opener in members), budget)
    if all(submission.error for submission in batch.submissions):
        first = batch.submissions[0]
        raise Unreadable(f"No file in the archive can be read. {first.file}: {first.error}")
    return batch


def _from_entries(container: Path, found: Iterable[_Entry], budget: Budget) -> Batch:
    entries = _in_order(found)
    beside_code = {entry.path.parent for entry in entries if entry.is_code}
    files: list[tuple[PurePath, Submission | None]] = []
    for entry in entries:
        # A zip that lies beside plain answers is nobody's own: it may be the download that they came from.
        if entry.path.suffix.lower() == ".zip" and (
            student_of(entry.path) or entry.path.parent not in beside_code
        ):
            files += _from_own_zip(container, entry, budget)
        else:
            files.append((entry.path, _read(str(container / entry.path), entry) if entry.is_code else None))
    have_a_row = {None, *(submission.student for _, submission in files if submission)}
    batch = Batch()
    for path, submission in files:
        name, student = str(container / path), student_of(path)
        if submission:
            batch.submissions.append(submission)
        elif student in have_a_row:
            batch.ignored.append(name)
        else:
            # Someone who handed in only a PDF must not vanish from the marks.
            have_a_row.add(student)
            batch.submissions.append(Submission(name, student, error="No .py or .ipynb file was handed in."))
    if not batch.submissions:
        raise Unreadable("There is no .py or .ipynb file in it.")
    return batch


def _from_own_zip(container: Path, outer: _Entry, budget: Budget) -> list[tuple[PurePath, Submission | None]]:
    """Its code, or else the zip itself as a file that is not code. A zip inside it stays closed."""
    try:
        if len(data := _bytes(outer, MAX_OWN_ZIP + 1)) > MAX_OWN_ZIP:
            raise Unreadable(f"The zip is over the limit of {MAX_OWN_ZIP // MIB} MiB.")
        with open_archive(lambda: io.BytesIO(data), budget) as members:
            inner = _in_order(_Entry(outer.path / name, opener) for name, opener in members)
            code = [(each.path, _read(str(container / each.path), each)) for each in inner if each.is_code]
    except Unreadable as error:
        return [
            (outer.path, Submission(str(container / outer.path), student_of(outer.path), error=str(error)))
        ]
    return [*code] or [(outer.path, None)]


def _in_order(entries: Iterable[_Entry]) -> list[_Entry]:
    return sorted((entry for entry in entries if not _is_clutter(entry.path)), key=lambda entry: entry.path)


def _is_clutter(path: PurePath) -> bool:
    return any(
        part in ("__MACOSX", "__pycache__") or (part.startswith(".") and part != "..") for part in path.parts
    )


def _read(name: str, entry: _Entry) -> Submission:
    student = student_of(entry.path)
    try:
        return Submission(name, student, code=_code(entry))
    except Unreadable as error:
        return Submission(name, student, error=str(error))


def _code(entry: _Entry) -> str:
    """The content decides what is a notebook, as students rename files to get them past a form."""
    data = _bytes(entry, MAX_CODE_BYTES + 1)
    opening = data[:KIB].decode("utf-8-sig", errors="ignore")
    if notebook.is_json(opening) or (entry.path.suffix.lower() == ".ipynb" and not _PYTHON.match(opening)):
        return _notebook_code(data if len(data) <= MAX_CODE_BYTES else _bytes(entry, MAX_NOTEBOOK + 1))
    if len(data) > MAX_CODE_BYTES:
        raise Unreadable(f"The file is over the limit of {MAX_CODE_KIB} KiB.")
    try:
        return decode_source(data)
    except (SyntaxError, ValueError, LookupError) as error:
        raise Unreadable(f"Python cannot read this file as text ({error}). Save it as UTF-8.") from None


def _notebook_code(data: bytes) -> str:
    if len(data) > MAX_NOTEBOOK:
        raise Unreadable(f"The file is over the limit of {MAX_NOTEBOOK // MIB} MiB. Clear its outputs.")
    try:
        code = notebook.as_text(data)
    except ValueError as error:
        raise Unreadable(str(error)) from None
    if len(code.encode(errors="replace")) > MAX_CODE_BYTES:
        raise Unreadable(f"The notebook's code is over the limit of {MAX_CODE_KIB} KiB.")
    return code


def _bytes(entry: _Entry, most: int) -> bytes:
    try:
        with entry.open() as file:
            return file.read(most)
    except OSError as error:
        raise Unreadable(f"The file cannot be read: {error.strerror or error}.") from None
    except ZIP_ERRORS as error:
        raise Unreadable(f"The file is damaged: {error}.") from None
