"""Reads provided files: the modules and data that a problem's tests and submissions may use."""

import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from grader.course.files import CourseError
from grader.course.rules import RESERVED_MODULES, is_dotted_name

FOLDER = "provided"
MAX_FILES = 1000
MAX_MIB = 20
"""For one problem. Every student's browser downloads it all."""
_LITTER = ("__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini")


def read_provided(root: Path, folder: Path, module: str) -> dict[str, bytes]:
    """The course's files and the problem's, by relative name. Of two with one name, the problem's counts."""
    paths: dict[str, Path] = {}
    for top in (root / FOLDER, folder / FOLDER):
        for path in _files_under(top, root):
            paths[path.relative_to(top).as_posix()] = path
            if len(paths) > MAX_FILES:
                raise CourseError(f"{top}: a problem may have at most {MAX_FILES:,} provided files")
    if findings := [
        f"{path}: {flaw}" for name, path in paths.items() if (flaw := _flaw(name, paths, module))
    ]:
        raise CourseError(*findings)
    try:
        sizes = {path: path.stat().st_size for path in paths.values()}
        if sum(sizes.values()) > MAX_MIB << 20:
            raise CourseError(
                f"{max(sizes, key=sizes.__getitem__)}: with this file, the files provided to {folder.name} "
                f"come to {sum(sizes.values()) / 2**20:.1f} MiB; the limit is {MAX_MIB} MiB"
            )
        return {name: paths[name].read_bytes() for name in sorted(paths)}
    except OSError as error:
        raise CourseError(f"{error.filename}: {error.strerror}") from None


def module_names(files: Iterable[str]) -> list[str]:
    """Every module and package that these files let code import."""
    names: set[str] = set()
    for path in map(PurePosixPath, files):
        parts = [*path.parent.parts, *[path.stem] * (path.stem != "__init__")]
        if path.suffix == ".py" and all(map(str.isidentifier, parts)) and is_dotted_name(".".join(parts)):
            names.update(".".join(parts[: end + 1]) for end in range(len(parts)))
    return sorted(names)


def _files_under(top: Path, root: Path, inside: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Links are followed, as far as they stay in the course and away from what students must not read."""
    if not os.path.lexists(top):
        return
    real = Path(os.path.realpath(top))
    if not real.is_relative_to(root) or real.is_relative_to(root / "reference") or real in inside:
        raise CourseError(f"{top}: this link leads out of the course, into reference/ or in a circle")
    if real.name == "test_secret.py":
        raise CourseError(f"{top}: students can read provided files, so this cannot be one")
    if not top.is_dir():
        if not (inside and top.is_file()):
            raise CourseError(f"{top}: this is not a {'file' if inside else 'folder'}")
        yield top
        return
    for entry in sorted(top.iterdir()):
        if not (entry.name.startswith((".", "~$")) or entry.name in _LITTER):
            yield from _files_under(entry, root, (*inside, real))


def _flaw(name: str, others: Iterable[str], module: str) -> str | None:
    if any(str(parent) in others for parent in PurePosixPath(name).parents):
        return "the course and the problem provide a file and a folder of the same name"
    if not name.isprintable() or "\\" in name:
        return "rename this file, with no backslash or control character"
    if not (names := module_names([name])):
        return None
    if module in names:
        return f"`{module}` is the submission's own name; students would read this file, so take it out"
    if names[0] in RESERVED_MODULES or names[0] in sys.stdlib_module_names:
        return f"this would hide the module `{names[0]}`; rename it"
    return None
