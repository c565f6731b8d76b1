"""What a pool works out once for each version of a problem, and loads into its hosts."""

import json
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from grader.course import CourseError, Problem
from grader.course.packages import find_packages
from grader.judge.report import TestInfo, plain
from grader.judge.spec import HIDDEN, REFERENCE, Profile
from grader.problem_spec import browser_archive, spec_of
from grader.provided_folders import ProvidedFolders
from grader.runtimes.native import disk_cache
from grader.runtimes.native.forkserver_protocol import Libraries
from grader.runtimes.native.host_client import HostClient, JudgeFault

WithHost = Callable[[Problem, Callable[[HostClient], Any]], Any]
"""Does some work on a free host."""


@dataclass(frozen=True)
class Collected:
    version: str
    tests: list[TestInfo]
    examples: dict[str, str | None]


@dataclass(frozen=True)
class Advice:
    key: str
    problem: Problem
    mistakes: list[dict[str, Any]]


class ProblemCache:
    def __init__(self, with_host: WithHost) -> None:
        self._with_host = with_host
        self.folders = ProvidedFolders()
        self._collected: dict[str, Collected] = {}
        self._broken: dict[str, tuple[str, list[str]]] = {}
        self._profiles: dict[str, tuple[str, Profile]] = {}
        self._advice: dict[str, Advice] = {}
        self._locks: dict[tuple[str, str], threading.Lock] = defaultdict(threading.Lock)

    def judge(
        self,
        problem: Problem,
        code: str,
        advice: Advice | None,
        patience: float | None = None,
        **options: bool,
    ) -> dict[str, Any]:
        options["diagnose"] = advice is not None
        return self._run(
            problem,
            advice,
            {"code": code, "profile": self.profile(problem), "options": options, "patience": patience},
        )

    def load(self, host: HostClient, problem: Problem, advice: Advice | None) -> None:
        if host.loaded.get(problem.slug) != problem.version:
            self._load_tests(host, problem)
        if advice and host.advised.get(problem.slug) != advice.key:
            host.load({"slug": problem.slug, "mistakes": advice.mistakes})
            host.advised[problem.slug] = advice.key

    def collected(self, problem: Problem) -> Collected:
        """Tests that never end hold up only one host, and only once."""
        with self._locks["collected", problem.slug]:
            known = self._collected.get(problem.slug)
            if not (known and known.version == problem.version):
                with self._remembering_errors(problem):
                    known = self._with_host(problem, lambda host: self._load_tests(host, problem))
            assert known
            return known

    def profile(self, problem: Problem) -> Profile:
        with self._locks["profile", problem.slug]:
            known = self._profiles.get(problem.slug)
            if known and known[0] == problem.version:
                return known[1]
            name = disk_cache.key("profile", _cache_key(problem))
            profile: Profile | None = disk_cache.read(name)
            if profile is None:
                with self._remembering_errors(problem):
                    answer = self._run(problem, None, {})
                profile = answer["profile"]
                if answer["is_stable"]:
                    disk_cache.write(name, profile)
            assert profile
            self._profiles[problem.slug] = problem.version, profile
            return profile

    def advice(self, problem: Problem) -> Advice:
        """Each known mistake's behaviour on the hidden tests, with its advice."""
        with self._locks["advice", problem.slug]:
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
            self._advice[problem.slug] = advice = Advice(disk_cache.key(mistakes), problem, mistakes)
            return advice

    def browser_payload(self, problem: Problem) -> str:
        collected, profile = self.collected(problem), self.profile(problem)
        tests = [test for test in collected.tests if not test.secret]
        hidden = {test.id for test in tests}
        payload = {
            "spec": spec_of(problem, {name: text for name, text in problem.tests.items() if name == HIDDEN}),
            "tests": plain(tests),
            "examples": {
                key: value for key, value in collected.examples.items() if not key.startswith("secret/")
            },
            "profile": {
                **profile,
                "warnings": [],
                "failed": [test for test in profile["failed"] if test in hidden],
                "faults": {test: fault for test, fault in profile["faults"].items() if test in hidden},
            },
            "mistakes": self.advice(problem).mistakes,
        }
        if archive := browser_archive(problem):
            payload["archive"] = archive
        return json.dumps(payload, separators=(",", ":"))

    def _run(self, problem: Problem, advice: Advice | None, job: dict[str, Any]) -> dict[str, Any]:
        """A job with no code is the run of the reference."""

        def run(host: HostClient) -> dict[str, Any]:
            self.load(host, problem, advice)
            # Only a test that never ends, or a machine that has stalled, meets this limit.
            seconds = 120 + 40 * problem.limits.cpu_seconds
            with nullcontext() if job else self._blaming_author(problem):
                return host.judge({"slug": problem.slug, **job}, seconds)

        self.collected(problem)
        answer: dict[str, Any] = self._with_host(problem, run)
        return answer

    @contextmanager
    def _remembering_errors(self, problem: Problem) -> Iterator[None]:
        version, findings = self._broken.get(problem.slug, ("", []))
        if version == problem.version:
            raise CourseError(*findings)
        try:
            yield
        except CourseError as error:
            self._broken[problem.slug] = problem.version, error.findings
            raise

    @contextmanager
    def _blaming_author(self, problem: Problem) -> Iterator[None]:
        """A judge that dies in the author's own code, with no submission at work, is the course's error."""
        try:
            yield
        except JudgeFault as fault:
            paths = {name: problem.folder / name for name in problem.tests}
            paths[REFERENCE] = problem.reference_folder / REFERENCE
            for file, line in fault.stack:
                if path := paths.get(Path(file).name):
                    raise CourseError(f"{path}:{line}: this never ends, or it crashes Python") from None
            raise

    def _load_tests(self, host: HostClient, problem: Problem) -> Collected:
        name = disk_cache.key("examples", _cache_key(problem))
        known = self._collected.get(problem.slug)
        examples = known.examples if known and known.version == problem.version else disk_cache.read(name)
        spec = spec_of(problem, {**problem.tests, REFERENCE: problem.reference})
        if problem.provided or not problem.isolated:
            spec["rules"]["folder"] = str(self.folders.folder_of(problem))
        request = {"slug": problem.slug, "spec": spec, "examples": examples, "libraries": _libraries(problem)}
        # Listing shared tests runs the reference, and an empty file.
        with self._blaming_author(problem):
            answer = host.load(request, 0 if problem.isolated else 16 * problem.limits.cpu_seconds)
        if "broken" in answer:
            folder = problem.reference_folder if answer["file"] == REFERENCE else problem.folder
            raise CourseError(f"{folder}/{answer['broken']}")
        if examples is None:
            disk_cache.write(name, answer["examples"])
        host.loaded[problem.slug] = problem.version
        host.advised.pop(problem.slug, None)
        collected = Collected(
            problem.version, [TestInfo(**test) for test in answer["tests"]], answer["examples"]
        )
        self._collected[problem.slug] = collected
        return collected

    def _behaviour(self, problem: Problem, code: str) -> Any:
        name = disk_cache.key("behaviour", _cache_key(problem), code)
        if (behaviour := disk_cache.read(name)) is None:
            behaviour = self.judge(problem, code, None, secret=False, shrink=False)["behaviour"]
            disk_cache.write(name, behaviour)
        return behaviour


def _cache_key(problem: Problem) -> list[str]:
    return [problem.version, *(f"{package.name} {package.version}" for package in problem.packages)]


def _libraries(problem: Problem) -> Libraries:
    """Shared tests have the test frameworks too."""
    packages = [*problem.packages, *(() if problem.isolated else find_packages(("pytest", "hypothesis")))]
    # A compiled dependency's libraries would otherwise count towards a submission's memory.
    slow = [package for package in problem.packages if package.is_named or package.is_compiled]
    preloaded = {module for package in slow for module in package.modules}
    if not problem.isolated and any("hypothesis" in source for source in problem.tests.values()):
        preloaded.add("hypothesis")
    if problem.writes_files:
        preloaded.add("pyfakefs")
    paths = {str(path) for package in packages for path in package.paths}
    modules = {module for package in problem.packages for module in package.modules}
    return Libraries(
        tuple(sorted(preloaded)), tuple(sorted(modules)), tuple(sorted(paths)), not problem.isolated
    )
