"""Runs a script of this package among a problem's files, in a process that the author's code may spoil."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from grader.course import Problem
from grader.runtimes.native.time_limit import TookTooLong, read_last_stack

SECONDS = 120
"""The scripts have shorter limits of their own, which name the line."""
Files = tuple[tuple[str, bytes], ...]


class ScriptFailed(Exception):
    """The text says why there is no result."""

    def __init__(self, reason: str, stack: Sequence[tuple[str, int]] = ()) -> None:
        super().__init__(reason)
        self.stack = stack
        """Where Python crashed or was stopped, innermost first. The given files have their relative names."""


def files_of(problem: Problem) -> Files:
    """What a student's folder holds, with the reference as the student's file."""
    return (*problem.provided.items(), (problem.filename, problem.reference.encode()))


def run_script(name: str, files: Files, request: object) -> Any:
    """The script reads `request` as JSON, and writes JSON to the path that is its argument."""
    with tempfile.TemporaryDirectory() as scratch:
        results, folder = Path(scratch, "results.json"), Path(scratch, "files")
        folder.mkdir()
        for relative, content in files:
            (folder / relative).parent.mkdir(parents=True, exist_ok=True)
            (folder / relative).write_bytes(content)
        try:
            run = subprocess.run(
                [sys.executable, "-P", Path(__file__).with_name(name), results],
                input=json.dumps(request).encode(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                cwd=folder,
                env={**os.environ, "OPENBLAS_NUM_THREADS": "1", "PYTHONHASHSEED": "0"},
                timeout=SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise ScriptFailed(f"It did not finish within {SECONDS} s.") from None
        said = run.stderr.decode(errors="replace").replace(f"{folder.resolve()}/", "")
        if run.returncode < 0:
            raise ScriptFailed("It never ends, or it crashes Python.", read_last_stack(said))
        if not results.exists():
            reason = said.strip().rpartition("\n")[2].removeprefix(f"{TookTooLong.__module__}.")
            raise ScriptFailed(reason or f"Python ended with status {run.returncode}.")
        return json.loads(results.read_text())
