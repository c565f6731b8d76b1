"""Checks that the statement's examples give their printed values."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from grader.authoring.verify.findings import Finding
from grader.authoring.verify.prose import statement_of
from grader.course import Problem

SECONDS = 60
RUNNER = Path(__file__).with_name("run_examples.py")


def wrong_examples(problem: Problem) -> Iterator[Finding]:
    statement = statement_of(problem)
    blocks = [
        (code, line)
        for code, line in statement.code_blocks("pycon", "python", "py", "python3", "")
        if code.lstrip().startswith(">>>")
    ]
    if not blocks:
        return
    # A process of their own keeps the examples from hanging or changing this one.
    with tempfile.TemporaryDirectory() as scratch:
        results = Path(scratch, "results.json")
        try:
            run = subprocess.run(
                [sys.executable, "-P", RUNNER, results],
                input=json.dumps({"reference": problem.reference, "blocks": blocks}).encode(),
                capture_output=True,
                cwd=scratch,
                env={**os.environ, "OPENBLAS_NUM_THREADS": "1", "PYTHONHASHSEED": "0"},
                timeout=SECONDS,
            )
        except subprocess.TimeoutExpired:
            yield Finding(statement.path, f"the examples did not finish within {SECONDS} s")
            return
        if not results.exists():
            reason = run.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            yield Finding(statement.path, "the examples could not be run", detail=reason)
            return
        for line, detail in json.loads(results.read_text()):
            yield Finding(statement.path, "this example does not give its printed value", line, detail)
