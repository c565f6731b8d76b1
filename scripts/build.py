"""Builds grader/static: `python -m scripts.build`. It needs the npm packages in web/node_modules."""

import shutil
import subprocess
from pathlib import Path

from scripts.packages import ROOT, WEB
from scripts.runtime import build_runtime


def npm(*arguments: str | Path) -> None:
    program = shutil.which("npm")
    if program is None:
        raise SystemExit(
            "Building Replay Lab needs Node.js 20.19 or later, with npm. A built wheel does not."
        )
    subprocess.run([program, *arguments], cwd=WEB, check=True)


def build_static(folder: Path) -> None:
    build_runtime(folder / "runtime")
    npm("run", "--silent", "build", "--", "--logLevel", "warn", "--outDir", folder / "app")
    # `grader verify` checks statements with the very KaTeX that typesets them.
    shutil.copy(WEB / "node_modules" / "katex" / "dist" / "katex.min.js", folder)


if __name__ == "__main__":
    build_static(ROOT / "grader" / "static")
