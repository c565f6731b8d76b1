"""Runs a script of this package among a problem's files, in a process that the author's code may spoil."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from grader.course import Problem

SECONDS = 60
Files = tuple[tuple[str, bytes], ...]


class ScriptFailed(Exception):
    """The text says why there is no result."""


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
        if not results.exists():
            reason = run.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise ScriptFailed(reason or f"Python ended with status {run.returncode}.")
        return json.loads(results.read_text())
