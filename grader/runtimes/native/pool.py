"""A bounded pool of warm judges. Every method blocks, and may be called from any thread."""

import json
import os
import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal, Self, TypeVar

from grader.course import CourseError, Problem
from grader.judge.report import Report, TestInfo, plain
from grader.runtimes.native import disk_cache
from grader.runtimes.native.host_client import HostClient, JudgeFault, SandboxUnavailable

__all__ = ["JudgeFault", "JudgePool", "SandboxUnavailable"]

T = TypeVar("T")
_HIDDEN, _REFERENCE = "test_hidden.py", "solution.py"


@dataclass(frozen=True)
class _Collected:
    version: str
    tests: list[TestInfo]
    examples: dict[str, str | None]


@dataclass(frozen=True)
class _Advice:
    key: str
    problem: Problem
    mistakes: list[dict[str, Any]]


class JudgePool:
    """`sandbox="user"` is for root on a kernel without Landlock: submissions run as an unprivileged user."""

    def __init__(self, size: int, sandbox: bool | Literal["user"] = True) -> None:
        self.size = size
        mode = {True: "full", False: "none", "user": "user"}[sandbox]
        self._hosts = [HostClient(mode, core) for core in _cores(size)]
        self._free = list(self._hosts)
        self._changed = threading.Condition()
        self._closed = False
        self._collected: dict[str, _Collected] = {}
        self._advice: dict[str, _Advice] = {}
        self._advice_locks: dict[str, threading.Lock] = defaultdict(threading.Lock)
        try:
            for host in self._hosts:
                host.start()
            self._hosts[0].wait_until_ready()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def close(self) -> None:
        """Submissions that are still running get `grader_error`."""
        with self._changed:
            self._closed = True
            for host in self._hosts:
                host.stop() if host in self._free else host.kill()
            self._changed.notify_all()

    def grade(
        self,
        problem: Problem,
        code: str,
        *,
        secret: bool = True,
        diagnose: bool = True,
        shrink: bool = True,
        fail_fast: bool = False,
    ) -> Report:
        """Raises CourseError if the problem's tests are broken."""
        try:
            advice = self._advice_for(problem) if diagnose else None
            answer = self._judge(problem, code, advice, secret=secret, shrink=shrink, fail_fast=fail_fast)
        except (JudgeFault, SandboxUnavailable) as fault:
            message = f"The grader failed, through no fault of your code ({fault}). This is not a mark."
            return Report.grader_error(problem.slug, problem.version, "native", message)
        return Report.from_dict(answer["report"])

    def cpu_seconds(self, problem: Problem, code: str) -> dict[str, float]:
        """The time that counts against each test's limit, by test id."""
        seconds: dict[str, float] = self._judge(problem, code, None, shrink=False)["seconds"]
        return seconds

    def describe(self, problem: Problem) -> list[TestInfo]:
        return self._collect(problem).tests

    def prepare(self, problem: Problem) -> None:
        """Do now all that the problem's first submissions would wait for."""
        advice = self._advice_for(problem)
        for host in self._hosts:
            self._with_host(lambda taken: self._load(taken, problem, advice), host)

    def browser_payload(self, problem: Problem) -> str:
        """What the browser's judge needs. It holds no secret test, and no solution's source."""
        collected = self._collect(problem)
        files = {name: source for name, source in problem.tests.items() if name == _HIDDEN}
        payload = {
            "spec": _spec(problem, files),
            "tests": plain([test for test in collected.tests if not test.secret]),
            "examples": {
                key: value for key, value in collected.examples.items() if not key.startswith("secret/")
            },
            "mistakes": self._advice_for(problem).mistakes,
        }
        return json.dumps(payload, separators=(",", ":"))

    def _judge(self, problem: Problem, code: str, advice: _Advice | None, **options: bool) -> dict[str, Any]:
        job = {"slug": problem.slug, "code": code, "options": {**options, "diagnose": advice is not None}}

        def run(host: HostClient) -> dict[str, Any]:
            self._load(host, problem, advice)
            # Only a test that never ends, or a machine that has stalled, meets this limit.
            return host.judge(job, seconds=120 + 40 * problem.limits.cpu_seconds)

        return self._with_host(run)

    def _collect(self, problem: Problem) -> _Collected:
        known = self._collected.get(problem.slug)
        if known and known.version == problem.version:
            return known
        return self._with_host(lambda host: self._load_tests(host, problem))

    def _load(self, host: HostClient, problem: Problem, advice: _Advice | None) -> None:
        if host.loaded.get(problem.slug) != problem.version:
            self._load_tests(host, problem)
        if advice and host.advised.get(problem.slug) != advice.key:
            host.load({"slug": problem.slug, "mistakes": advice.mistakes})
            host.advised[problem.slug] = advice.key

    def _load_tests(self, host: HostClient, problem: Problem) -> _Collected:
        name = disk_cache.key("examples", problem.version)
        known = self._collected.get(problem.slug)
        examples = known.examples if known and known.version == problem.version else disk_cache.read(name)
        spec = _spec(problem, {**problem.tests, _REFERENCE: problem.reference})
        answer = host.load({"slug": problem.slug, "spec": spec, "examples": examples})
        if "broken" in answer:
            folder = problem.reference_folder if answer["file"] == _REFERENCE else problem.folder
            raise CourseError(f"{folder}/{answer['broken']}")
        if examples is None:
            disk_cache.write(name, answer["examples"])
        host.loaded[problem.slug] = problem.version
        host.advised.pop(problem.slug, None)
        collected = _Collected(
            problem.version, [TestInfo(**test) for test in answer["tests"]], answer["examples"]
        )
        self._collected[problem.slug] = collected
        return collected

    def _advice_for(self, problem: Problem) -> _Advice:
        """Each known mistake's behaviour on the hidden tests, with its advice."""
        with self._advice_locks[problem.slug]:
            known = self._advice.get(problem.slug)
            if known and known.problem is problem:
                return known
            mistakes = [
                {
                    "name": mistake.name,
                    "advice": mistake.advice,
                    "behaviour": self._behaviour(problem, mistake.source),
                }
                for mistake in problem.mistakes
                if mistake.advice
            ]
            self._advice[problem.slug] = advice = _Advice(disk_cache.key(mistakes), problem, mistakes)
            return advice

    def _behaviour(self, problem: Problem, code: str) -> Any:
        name = disk_cache.key("behaviour", problem.version, code)
        if (behaviour := disk_cache.read(name)) is None:
            behaviour = self._judge(problem, code, None, secret=False, shrink=False)["behaviour"]
            disk_cache.write(name, behaviour)
        return behaviour

    def _with_host(self, work: Callable[[HostClient], T], wanted: HostClient | None = None) -> T:
        """A judge may have died while it waited, so work that meets a fault gets one more try."""
        with self._taken(wanted) as host:
            try:
                return work(host)
            except JudgeFault:
                if self._closed:
                    raise
                return work(host)

    @contextmanager
    def _taken(self, wanted: HostClient | None) -> Iterator[HostClient]:
        with self._changed:
            self._changed.wait_for(lambda: self._closed or (wanted in self._free if wanted else self._free))
            if self._closed:
                raise JudgeFault("the pool is closed")
            # The longest idle has had the most time to fork its next judge.
            host = wanted or self._free[0]
            self._free.remove(host)
        try:
            yield host
        finally:
            with self._changed:
                if self._closed:
                    host.stop()
                self._free.append(host)
                self._changed.notify_all()


def _cores(hosts: int) -> Sequence[int | None]:
    """A core for each host, if the pool has exactly one for each. Otherwise the kernel chooses."""
    cores = sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else []
    return cores if len(cores) == hosts else [None] * hosts


def _spec(problem: Problem, files: dict[str, str]) -> dict[str, Any]:
    return {"slug": problem.slug, "version": problem.version, **problem.limits.model_dump(), "files": files}
