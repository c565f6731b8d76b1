"""otter-grader and nbgrader, installed in an environment of their own."""

import os
import subprocess
import time
import venv
from pathlib import Path

from benchmarks import exercise
from grader.runtimes.native.forkserver_client import ONE_THREAD

_LOCK = Path(__file__).with_name("peers.lock")
_ENVIRONMENT = Path(__file__).resolve().parents[1] / ".cache" / "peers"


class Peers:
    """Each method grades a right solution of the five-test exercise, and gives the seconds that it took."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        installed = _ENVIRONMENT / _LOCK.name
        if not installed.exists() or installed.read_text() != _LOCK.read_text():
            venv.create(_ENVIRONMENT, clear=True, with_pip=True)
            subprocess.run(
                [_ENVIRONMENT / "bin" / "pip", "install", "-q", "--no-deps", "-r", _LOCK], check=True
            )
            installed.write_text(_LOCK.read_text())
        exercise.write_otter_tests(folder)

    def otter(self, code: str) -> float:
        (self._folder / "submission.py").write_text(code, encoding="utf-8")
        return self._time("All tests passed", "otter", "check", "submission.py")

    def nbgrader(self, code: str) -> float:
        (self._folder / "submission.ipynb").write_text(exercise.nbgrader_notebook(code), encoding="utf-8")
        return self._time("passes all the tests", "nbgrader", "validate", "submission.ipynb")

    def _time(self, success: str, program: str, *arguments: str) -> float:
        programs = _ENVIRONMENT / "bin"
        path = f"{programs}{os.pathsep}{os.environ['PATH']}"
        environment = {**os.environ, **ONE_THREAD, "PATH": path, "HOME": str(self._folder)}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        start = time.perf_counter()
        done = subprocess.run(
            [programs / program, *arguments],
            cwd=self._folder,
            env=environment,
            capture_output=True,
            text=True,
        )
        seconds = time.perf_counter() - start
        if success not in done.stdout:
            raise RuntimeError(f"{program} did not pass a right solution:\n{done.stdout}{done.stderr}")
        return seconds
