"""Puts the built front end, the browser's runtime and the built-in course into the wheel."""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

COURSE = ("problems", "reference", "labs")


class BuildHook(BuildHookInterface):  # type: ignore[type-arg]
    def dependencies(self) -> list[str]:
        return ["pip", "zstandard"]  # They download the browser's wheels, and compress them.

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # Not in the checkout's grader/static, which a running server may be reading.
        self._work = TemporaryDirectory()
        if version == "editable":
            return
        sys.path.insert(0, self.root)
        from scripts.build import build_static, npm

        root, static, course = (
            Path(self.root),
            Path(self._work.name, "static"),
            Path(self._work.name, "course"),
        )
        if not (root / "web" / "node_modules").exists():
            npm("ci", "--no-audit", "--no-fund")
        build_static(static)
        for name in COURSE:
            shutil.copytree(root / name, course / name, ignore=shutil.ignore_patterns(".*", "__pycache__"))
        shutil.copy(root / "course.toml", course)
        build_data["force_include"] |= {str(static): "grader/static", str(course): "grader/builtin"}

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._work.cleanup()
