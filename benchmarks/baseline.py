"""The baseline: a fresh pytest process that imports the solution directly, with no proxy and no sandbox.

It gets every advantage that a careful user could give it: no plugins, no cache, byte-compiled tests,
one BLAS thread, and no more examples than the judge runs.
"""

import itertools
import os
import subprocess
import sys
import time
from pathlib import Path

from grader.course import Problem
from grader.runtimes.native.forkserver_client import ONE_THREAD
from grader.runtimes.native.host_client import NO_PLUGINS

_CONFTEST = """\
import importlib
import os
import signal

import pytest


class TimeIsUp(BaseException):
    pass


def time_is_up(*_):
    raise TimeIsUp


@pytest.fixture(scope="session")
def solution():
    return importlib.import_module(os.environ["SUBMISSION"])


@pytest.fixture(scope="session")
def reference():
    return importlib.import_module("reference_solution")


def pytest_runtest_setup():
    signal.signal(signal.SIGPROF, time_is_up)
    signal.setitimer(signal.ITIMER_PROF, {seconds})


def pytest_runtest_teardown():
    signal.setitimer(signal.ITIMER_PROF, 0)
"""
_PROFILE = """
from hypothesis import settings

settings.register_profile("same", max_examples=50, derandomize=True, database=None, deadline=None)
settings.load_profile("same")
"""
_numbers = itertools.count()


def distinct(code: str) -> str:
    """The same behaviour in a text that nothing has seen before."""
    return f"{code}\nSUBMISSION_NUMBER = {os.getpid()}_{next(_numbers)}\n"


class FreshPytest:
    """`run` may be called from several threads at once."""

    def __init__(self, problem: Problem, folder: Path) -> None:
        self._folder = folder
        package = folder / "checks"
        package.mkdir(parents=True)
        conftest = _CONFTEST.format(seconds=problem.limits.cpu_seconds)
        if any("hypothesis" in source for source in problem.tests.values()):
            conftest += _PROFILE
        for name, source in {**problem.tests, "__init__.py": "", "conftest.py": conftest}.items():
            (package / name).write_text(source, encoding="utf-8")
        (folder / "reference_solution.py").write_text(problem.reference, encoding="utf-8")
        for name, content in problem.provided.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        (folder / "pytest.ini").write_text("[pytest]\nmarkers = points\n")
        if not self.run(problem.reference)[1]:
            raise RuntimeError(f"The reference of {problem.slug} fails under plain pytest")

    def run(self, code: str) -> tuple[float, bool]:
        """The seconds that it took, and whether every test passed."""
        name = f"submission_{next(_numbers)}"
        command = [
            sys.executable,
            "-m",
            "pytest",
            "-q",
            "--disable-plugin-autoload",
            "-pno:cacheprovider",
            "checks",
        ]
        start = time.perf_counter()
        (self._folder / f"{name}.py").write_text(code, encoding="utf-8")
        environment = {
            **os.environ,
            **ONE_THREAD,
            **NO_PLUGINS,
            "PYTHONDONTWRITEBYTECODE": "",
            "SUBMISSION": name,
        }
        done = subprocess.run(command, cwd=self._folder, env=environment, capture_output=True, check=False)
        if done.returncode not in (0, 1):
            raise RuntimeError(done.stdout.decode() + done.stderr.decode())
        return time.perf_counter() - start, done.returncode == 0
