"""Unpacks a problem's provided files and pure-Python packages into the worker's file system."""

import base64
import io
import sys
import zipfile
from pathlib import Path
from types import ModuleType
from typing import NoReturn

from grader.judge.preload import preload
from grader.judge.provided import Provided
from grader.judge.spec import Spec

_DOWNLOADED = Path("/archives")
"""Where web/src/runtime/worker/main.ts puts the zip files that a page has fetched apart from the payload."""


def install(spec: Spec, archive: str | None) -> None:
    """`archive` is from `problem_spec.browser_archive`. Tells the spec where its contents now are."""
    root, rules = Path("/problems", spec["version"]), spec["rules"]
    rules["folder"], rules["search_path"] = str(root / "provided"), [str(root / "packages")]
    is_new = not root.exists()
    for name in ("provided", "packages"):
        (root / name).mkdir(parents=True, exist_ok=True)
    for path in list(_DOWNLOADED.glob("*")):
        with zipfile.ZipFile(path) as downloaded:
            downloaded.extractall(root)
        path.unlink()
    if archive and is_new:
        zipfile.ZipFile(io.BytesIO(base64.b64decode(archive))).extractall(root)
    if "packages" in rules:
        _make_multiprocessing_importable()
    with Provided(rules).in_use():
        preload(rules.get("named_packages", ()))


def _make_multiprocessing_importable() -> None:
    """Packages import it for features that an exercise never uses, and Pyodide lacks its compiled parts."""

    class SemLock:
        SEM_VALUE_MAX = 1

        def __new__(cls, *_arguments: object) -> NoReturn:
            raise OSError("A browser has no other processes.")

    for name in ("_multiprocessing", "_posixshmem"):
        sys.modules[name] = ModuleType(name)
        vars(sys.modules[name]).update(SemLock=SemLock, sem_unlink=SemLock, shm_unlink=SemLock)
