"""A bounded pool of warm judges. Every method blocks, and may be called from any thread."""

import logging
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, Self, TypeVar

from grader.course import Problem
from grader.judge.feedback.behaviour import Behaviour
from grader.judge.find_line.budget import SECONDS
from grader.judge.find_line.leads import Evidence, Lead
from grader.judge.report import Report, TestInfo
from grader.judge.spec import Fault
from grader.runtimes.native.host_client import Confinement, HostClient, JudgeFault, SandboxUnavailable
from grader.runtimes.native.problem_cache import ProblemCache

__all__ = ["JudgeFault", "JudgePool", "SandboxUnavailable"]

T = TypeVar("T")

_SEARCH_GRACE_SECONDS = 1.5


class Search(NamedTuple):
    leads: list[Lead]
    runs: int
    processor_seconds: float


class TooSlow(Exception):
    """Grading was given up, with no verdict, as one call outlasted the `patience` that was asked for."""


class JudgePool:
    """`sandbox="user"` is for root on a kernel without Landlock: submissions run as an unprivileged user.

    Warming up makes each submission quicker, and a pool slower to give its first verdict.
    A host that is already `started` takes the first place.
    """

    def __init__(
        self,
        size: int,
        sandbox: Confinement = True,
        *,
        warms_up: bool = True,
        started: HostClient | None = None,
    ) -> None:
        self.size = size
        self._hosts = [HostClient(sandbox, core, warms_up=warms_up) for core in _cores(size)]
        if started:
            self._hosts[0] = started
        self._free = list(self._hosts)
        self._changed = threading.Condition()
        self._closed = False
        self._busy: dict[HostClient, Problem] = {}
        self._versions: set[str] | None = None
        self._problems = ProblemCache(self._with_host)
        try:
            for host in self._hosts:
                host.start()
            self._hosts[0].wait_until_ready()
            if warning := self._hosts[0].warning:
                logging.getLogger(__name__).warning(warning)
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
        self._problems.folders.close()

    def keep_only(self, problems: Iterable[Problem]) -> None:
        """Stop all work on any other problem or version, and refuse more: it meets a JudgeFault."""
        with self._changed:
            self._versions = {problem.version for problem in problems}
            for host, problem in self._busy.items():
                if self._refusal(problem):
                    host.kill()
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
        patience: float | None = None,
        on_behaviour: Callable[[Behaviour], None] = lambda behaviour: None,
    ) -> Report:
        """Raises CourseError if the problem's tests are broken."""
        try:
            advice = self._problems.advice(problem) if diagnose else None
            answer = self._problems.judge(
                problem, code, advice, patience, secret=secret, shrink=shrink, fail_fast=fail_fast
            )
        except (JudgeFault, SandboxUnavailable) as fault:
            message = f"The grader failed, through no fault of your code ({fault}). This is not a mark."
            return Report.grader_error(problem.slug, problem.version, "native", message)
        if "too_slow" in answer:
            raise TooSlow
        on_behaviour(answer["behaviour"])
        return Report.from_dict(answer["report"])

    def find_line(
        self, problem: Problem, code: str, failed: list[str], real_seconds: float = SECONDS
    ) -> Search:
        """Search for the line that makes these hidden tests fail. Raises JudgeFault."""
        job = {
            "slug": problem.slug,
            "code": code,
            "failed": failed,
            "real_seconds": real_seconds,
            "profile": self._problems.profile(problem),
            "options": {"secret": False},
        }
        # A second try would take as long again.
        with self._taken(problem, None) as host:
            self._problems.load(host, problem, None)
            answer = host.judge(job, real_seconds + _SEARCH_GRACE_SECONDS)
        leads = [Lead(Evidence(evidence), tuple(lines), cost) for evidence, lines, cost in answer["leads"]]
        return Search(leads, answer["runs"], answer["seconds"])

    def cpu_seconds(self, problem: Problem, code: str) -> dict[str, float]:
        """The time that counts against each test's limit, by test id."""
        seconds: dict[str, float] = self._problems.judge(problem, code, None, shrink=False)["seconds"]
        return seconds

    def describe(self, problem: Problem) -> list[TestInfo]:
        return self._problems.collected(problem).tests

    def faults(self, problem: Problem) -> list[Fault]:
        """What the problem's tests do that cannot cross the boundary."""
        return list(self._problems.profile(problem)["faults"].values())

    def warnings(self, problem: Problem) -> list[Fault]:
        """The problem's tests that check less than they seem to."""
        return self._problems.profile(problem)["warnings"]

    def prepare(self, problem: Problem) -> None:
        """Do now all that the problem's first submissions would wait for."""
        self._problems.profile(problem)
        advice = self._problems.advice(problem)
        for host in self._hosts:
            self._with_host(problem, lambda taken: self._problems.load(taken, problem, advice), host)

    def browser_payload(self, problem: Problem) -> str:
        """What the browser's judge needs. It holds no secret test, and no solution's source."""
        return self._problems.browser_payload(problem)

    def _with_host(
        self, problem: Problem, work: Callable[[HostClient], T], wanted: HostClient | None = None
    ) -> T:
        """A judge may have died while it waited, so work that meets a fault gets one more try."""
        with self._taken(problem, wanted) as host:
            try:
                return work(host)
            except JudgeFault:
                if refusal := self._refusal(problem):
                    raise JudgeFault(refusal) from None
                return work(host)

    def _refusal(self, problem: Problem) -> str | None:
        if self._closed:
            return "the pool is closed"
        is_current = self._versions is None or problem.version in self._versions
        return None if is_current else "the problem has changed"

    @contextmanager
    def _taken(self, problem: Problem, wanted: HostClient | None) -> Iterator[HostClient]:
        with self._changed:
            self._changed.wait_for(
                lambda: self._refusal(problem) or (wanted in self._free if wanted else self._free)
            )
            if refusal := self._refusal(problem):
                raise JudgeFault(refusal)
            # The longest idle has had the most time to fork its next judge.
            host = wanted or self._free[0]
            self._free.remove(host)
            self._busy[host] = problem
        try:
            yield host
        finally:
            with self._changed:
                if self._closed:
                    host.stop()
                del self._busy[host]
                self._free.append(host)
                self._changed.notify_all()


def _cores(hosts: int) -> Sequence[int | None]:
    """A core for each host, if the pool has exactly one for each. Otherwise the kernel chooses."""
    cores = sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else []
    return cores if len(cores) == hosts else [None] * hosts
