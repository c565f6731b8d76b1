"""The runtimes that a command grades in, and the threads that keep them busy."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

from grader.course import Problem
from grader.judge.find_line.leads import suspect_lines
from grader.judge.report import Report, Runtime
from grader.runtimes.browser.node_pool import PyodidePool
from grader.runtimes.native.host_client import HostClient
from grader.runtimes.native.pool import JudgeFault, JudgePool


@dataclass(frozen=True)
class Judges:
    native: JudgePool
    pyodide: PyodidePool | None = None
    threads: ThreadPoolExecutor = field(default_factory=ThreadPoolExecutor)

    def grade(self, runtime: Runtime, problem: Problem, code: str, *, secret: bool = True) -> Report:
        if runtime == "native":
            return self.native.grade(problem, code, secret=secret)
        assert self.pyodide is not None
        return self.pyodide.grade(problem, code)

    def find_line(self, runtime: Runtime, problem: Problem, code: str, report: Report) -> list[int]:
        """The lines that are probably why the code got this report. Raises JudgeFault."""
        failed = failed_hidden_tests(report)
        if runtime == "native":
            return suspect_lines(self.native.find_line(problem, code, failed).leads)
        assert self.pyodide is not None
        try:
            return self.pyodide.find_line(problem, code, failed)
        except ChildProcessError as error:
            raise JudgeFault(str(error)) from error


def failed_hidden_tests(report: Report) -> list[str]:
    return [test.id for test in report.tests if test.status != "passed" and not test.secret]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def open_judges(
    size: int, *, sandbox: bool, pyodide: bool, warms_up: bool = True, started: HostClient | None = None
) -> Iterator[Judges]:
    """Raises SandboxUnavailable or RuntimeUnavailable if what is asked for cannot be had."""
    with ExitStack() as stack:
        native = stack.enter_context(
            JudgePool(size=size, sandbox=sandbox, warms_up=warms_up, started=started)
        )
        browser = None
        if pyodide:
            browser = stack.enter_context(PyodidePool(size, native.browser_payload))
        threads = ThreadPoolExecutor(size)
        # Ctrl-C must not wait for the rest of the queue.
        stack.callback(threads.shutdown, cancel_futures=True)
        yield Judges(native, browser, threads)
