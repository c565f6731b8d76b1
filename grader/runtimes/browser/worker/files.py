"""Unpacks a problem's provided files and pure-Python packages into the worker's file system."""

import base64
import io
import zipfile
from pathlib import Path

from grader.judge.preload import preload
from grader.judge.provided import Provided
from grader.judge.spec import Spec


def install(spec: Spec, archive: str | None) -> None:
    """`archive` is from `problem_spec.browser_archive`. Tells the spec where its contents now are."""
    root, rules = Path("/problems", spec["version"]), spec["rules"]
    rules["folder"], rules["search_path"] = str(root / "provided"), [str(root / "packages")]
    if root.exists():
        return
    for name in ("provided", "packages"):
        (root / name).mkdir(parents=True)
    if archive:
        zipfile.ZipFile(io.BytesIO(base64.b64decode(archive))).extractall(root)
    with Provided(rules).in_use():
        preload(rules.get("named_packages", ()))
