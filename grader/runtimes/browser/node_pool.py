"""Grades with the browser's own bundle and driver, under Node. This is no sandbox."""

import json
import queue
import shutil
import subprocess
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any, Self

from grader.course import Problem
from grader.judge.report import Report
from grader.runtimes.browser import bundle
from grader.runtimes.browser.bundle import RuntimeUnavailable

__all__ = ["PyodidePool", "RuntimeUnavailable"]


class PyodidePool:
    """At most `size` Node processes, started as they are needed. `grade` blocks and is thread-safe."""

    def __init__(self, size: int, payload: Callable[[Problem], str]) -> None:
        node = shutil.which("node")
        if node is None:
            raise RuntimeUnavailable("Pyodide needs Node.js 20 or later outside a browser; none is on PATH.")
        files = bundle.runtime_files()
        self._payload = payload
        self._folder = TemporaryDirectory(prefix="grader-pyodide-")
        for name, content in files.items():
            body = content.read_bytes() if isinstance(content, Path) else content
            Path(self._folder.name, name).write_bytes(body)
        manifest = Path(self._folder.name, bundle.manifest_name())
        self._runners = [_Runner([node, bundle.BUILT / bundle.NODE_RUNNER, manifest]) for _ in range(size)]
        # Last in, first out, so that a process that is already warm gets the next submission.
        self._idle: queue.LifoQueue[_Runner] = queue.LifoQueue()
        for runner in self._runners:
            self._idle.put(runner)

    def grade(self, problem: Problem, code: str) -> Report:
        """Raises RuntimeUnavailable if the problem needs a package that Pyodide lacks."""
        try:
            return Report.from_dict(self._ask(problem, code=code))
        except ChildProcessError as error:
            return Report.grader_error(problem.slug, problem.version, "pyodide", str(error))

    def find_line(self, problem: Problem, code: str, failed: list[str]) -> list[int]:
        """The lines that probably make these hidden tests fail. Raises ChildProcessError."""
        return list(self._ask(problem, code=code, failed=failed))

    def _ask(self, problem: Problem, **request: object) -> Any:
        if lacking := ", ".join(problem.server_only_packages):
            raise RuntimeUnavailable(f"{problem.slug} cannot run in Pyodide, which lacks {lacking}.")
        line = json.dumps({"payload": self._payload(problem), **request})
        runner = self._idle.get()
        try:
            return json.loads(runner.ask(line))
        finally:
            self._idle.put(runner)

    def close(self) -> None:
        for runner in self._runners:
            runner.close()
        self._folder.cleanup()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()


class _Runner:
    """One process of web/src/runtime/node/main.ts, which keeps the time limits itself."""

    def __init__(self, command: list[str | Path]) -> None:
        self._command = command
        self._process: subprocess.Popen[bytes] | None = None
        self._errors = TemporaryFile()  # noqa: SIM115

    def ask(self, request: str) -> bytes:
        if self._process is None or self._process.poll() is not None:
            self._stop()
            self._errors.seek(0)
            self._errors.truncate()
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(self._command, stdin=pipe, stdout=pipe, stderr=self._errors)
        process = self._process
        assert process.stdin and process.stdout
        with suppress(BrokenPipeError):
            process.stdin.write(request.encode() + b"\n")
            process.stdin.flush()
        answer: bytes = process.stdout.readline()
        if not answer.endswith(b"\n"):
            self._stop()
            self._errors.seek(0)
            said = self._errors.read()[-1000:].decode(errors="replace").strip()
            raise ChildProcessError(f"Node ended with status {process.returncode}. {said}".strip())
        return answer

    def close(self) -> None:
        self._stop()
        self._errors.close()

    def _stop(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            with suppress(BrokenPipeError), process:
                process.kill()
