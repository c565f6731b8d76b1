"""Finds the user's own solutions among files and folders."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from grader.cli.common import refuse

if TYPE_CHECKING:
    from grader.authoring.batch.submissions import Submission


def find_solutions(paths: Sequence[Path], slugs: Sequence[str]) -> "dict[str, Submission]":
    """By slug. A file solves the problem that it, or the folder of a `solution.py`, is named after."""
    found: dict[str, Path] = {}
    for path in paths:
        if not path.exists():
            refuse(f"{path}: there is no such file or folder")
        files = sorted([*path.glob("*.*"), *path.glob("*/solution.*")]) if path.is_dir() else [path]
        matches = [(slug, file) for file in files for slug in slugs if _solves(file, slug)]
        if not matches:
            names = ", ".join(f"{slug}.py" for slug in slugs) or "none"
            refuse(f"{path}: no file here is named after a problem of this lab ({names})")
        for slug, file in matches:
            if not found.setdefault(slug, file).samefile(file):
                refuse(f"{found[slug]} and {file} both solve {slug}; give one of them")
    return {slug: _read(file) for slug, file in found.items()}


def _solves(file: Path, slug: str) -> bool:
    name = file.absolute().parent.name if file.stem == "solution" else file.stem
    same_name = name.lower().replace("_", "-") == slug.replace("_", "-")
    return same_name and file.suffix.lower() in (".py", ".ipynb") and file.is_file()


def _read(file: Path) -> "Submission":
    from grader.authoring.batch.submissions import gather_one

    (submission,) = gather_one(str(file)).submissions
    if submission.error:
        refuse(f"{file}: {submission.error}")
    return submission
