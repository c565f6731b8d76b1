"""Writes a site into a folder, which may hold an earlier deployment and files of its owner's."""

import json
from pathlib import Path

from grader.site.resource import Resource

RECORD = ".replay-lab-site.json"
"""Lists what we wrote, so that a later deployment replaces or removes those files and no others."""


class UnfitFolder(Exception):
    """The site should not go there. The message says why."""


def check_folder(folder: Path, course: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise UnfitFolder(f"{folder} is a file; name a folder")
    if course.is_relative_to(folder.resolve()) or (folder / "course.toml").exists():
        raise UnfitFolder(f"{folder} holds a course, and to publish it would publish its secret tests")


def write_site(resources: dict[str, Resource], folder: Path) -> dict[str, bytes]:
    """Returns the files that were written, by path within the folder."""
    files = {".nojekyll": b""}  # Or GitHub Pages leaves out names that start with an underscore.
    for path, resource in resources.items():
        files[path + "index.html" if path == "" or path.endswith("/") else path] = resource.body
    earlier = _read_record(folder)
    for name, body in files.items():
        target = folder / name
        if name not in earlier and target.exists() and target.read_bytes() != body:
            raise UnfitFolder(f"{target} is not from `grader site`; move it, or name another folder")

    folder.mkdir(parents=True, exist_ok=True)
    _write_record(folder, earlier | set(files))  # First, so that an interrupted run can be repeated.
    for name, body in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(body)
    for name in earlier - set(files):
        _remove(folder.resolve(), name)
    _write_record(folder, set(files))
    return files


def _read_record(folder: Path) -> set[str]:
    try:
        return set(json.loads((folder / RECORD).read_bytes())["files"])
    except FileNotFoundError:
        return set()
    except (ValueError, KeyError, TypeError):
        raise UnfitFolder(f"{folder / RECORD} is damaged; empty the folder, or name another") from None


def _write_record(folder: Path, names: set[str]) -> None:
    (folder / RECORD).write_text(
        json.dumps({"format": 1, "files": sorted(names)}, indent=1), encoding="utf-8"
    )


def _remove(folder: Path, name: str) -> None:
    path = (folder / name).resolve()
    if not path.is_relative_to(folder):
        return
    path.unlink(missing_ok=True)
    for parent in path.parents:
        if parent == folder or not parent.is_dir() or any(parent.iterdir()):
            break
        parent.rmdir()
