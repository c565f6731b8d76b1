"""A real `grader serve` process, for tests and benchmarks."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import httpx

GRADER = [sys.executable, "-m", "grader"]
PATIENCE = 180
"""Seconds. Generous, as the tests share a busy machine with each other."""

T = TypeVar("T")


def eventually(check: Callable[[], T], seconds: float = PATIENCE) -> T:
    """The first true value of `check()`."""
    deadline = time.monotonic() + seconds
    while not (value := check()):
        assert time.monotonic() < deadline, f"still not so after {seconds} s"
        time.sleep(0.05)
    return value


@dataclass
class Command:
    process: subprocess.Popen[bytes]
    folder: Path
    """Has a file for each stream. In one file, their order would differ from run to run."""

    @property
    def stdout(self) -> str:
        return (self.folder / "stdout").read_text(errors="replace")

    @property
    def stderr(self) -> str:
        return (self.folder / "stderr").read_text(errors="replace")

    @property
    def log(self) -> str:
        """All that it has printed."""
        return self.stdout + self.stderr

    def wait_for(self, pattern: str) -> re.Match[str]:
        def printed() -> re.Match[str] | None:
            assert self.process.poll() is None, self.log
            return re.search(pattern, self.log)

        return eventually(printed)

    def kill(self) -> None:
        """With no chance to tidy up."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


@dataclass
class Server(Command):
    url: str
    client: httpx.Client

    def submit(self, slug: str, code: str, *, token: str | None = None) -> dict[str, Any]:
        """The Report."""
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        body = {"problem": slug, "code": code}
        response = self.client.post(f"/api/v1/submissions?wait={PATIENCE}", json=body, headers=headers)
        assert response.status_code == 200, response.text
        return response.json()["report"]

    def health(self) -> dict[str, Any]:
        return self.client.get("/api/v1/health").raise_for_status().json()


@contextmanager
def running(*arguments: object, command: list[str] = GRADER, **popen: Any) -> Iterator[Command]:
    with tempfile.TemporaryDirectory() as name:
        folder, words = Path(name), [*command, *map(str, arguments)]
        with (folder / "stdout").open("ab") as stdout, (folder / "stderr").open("ab") as stderr:
            process = subprocess.Popen(words, stdout=stdout, stderr=stderr, start_new_session=True, **popen)
        started = Command(process, folder)
        try:
            yield started
        finally:
            process.terminate()
            try:
                process.wait(60)
            except subprocess.TimeoutExpired:
                started.kill()
                raise


@contextmanager
def serve(data: Path, course: Path | None = None, *arguments: object, **popen: Any) -> Iterator[Server]:
    """On a free port, unless the arguments name one. `command=` runs another installation's `grader`."""
    chosen = ["--course", course] if course else []
    with running("serve", "--port", 0, "--data", data, *chosen, *arguments, **popen) as started:
        url = f"http://127.0.0.1:{started.wait_for(r'Listening on .*:([0-9]+)/')[1]}"
        with httpx.Client(base_url=url, timeout=PATIENCE + 10, trust_env=False) as client:
            yield Server(started.process, started.folder, url, client)
