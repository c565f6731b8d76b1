"""Runs a problem's tests on its reference, to learn how far to trust a submission.

A test that the reference fails through `solution`, but passes as an ordinary module, asks for something that
the boundary does not carry. That is the author's fault, and no submission is marked on it.
"""

import itertools
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache
from time import process_time
from types import ModuleType

from grader.judge.client import watchdog
from grader.judge.client.channel import Channel
from grader.judge.client.connection import Connection
from grader.judge.client.state import RunState
from grader.judge.client.time_budget import TimeBudget
from grader.judge.client.trust import Habit, Trust
from grader.judge.shared.suite import SharedSuite
from grader.judge.spec import REFERENCE, Fault, Profile
from grader.judge.submission.environment import MODULE_NAME
from grader.judge.suite.collection import reference_module
from grader.judge.suite.faults import fault_at, fault_of, unsupported
from grader.judge.suite.pytest_adapter import Suite, Test
from grader.judge.suite.run_test import run_test
from grader.judge.wire.error_info import Kind

_ROUNDS = 8
"""A test that fails by chance could look like a difference, so one must show this many times running."""
_RULES = {
    Kind.TIMEOUT,
    Kind.MEMORY,
    Kind.CRASHED,
    Kind.NOT_RUN,
    Kind.SLOW,
    Kind.CHANGED_ARGUMENT,
    Kind.REFUSED,
}
"""A reference that breaks one of these is simply wrong, as a submission would be."""
_DIFFERS = "The reference passes this test as an ordinary module, but not through `solution`."
_LOST_WRITE = (
    "This test changes a container that the submission holds, after the submission has changed it too or "
    "many calls later, so the change is lost. Read the container again just before changing it."
)
_THREADS = "calls from this test's threads run one at a time, so it cannot catch a race"
_NO_FILES = "A submission can open only provided files: pass the text, an `io.StringIO`, or the open file."
_REMEDIES = {"PermissionError": _NO_FILES, "FileNotFoundError": _NO_FILES}
_USUAL_REMEDY = (
    "The submission runs in another process, and data crosses as a copy: compare it with `==` and not `is`, "
    "read it again after a call that changes it, and patch only `solution` and its objects. "
    "Tests that need more can run beside the submission, with `isolated = false`. "
    'See "What crosses" in docs/authors/reference-tests.md.'
)


@dataclass
class _Round:
    failed: list[str] = field(default_factory=list)
    faults: dict[str, Fault] = field(default_factory=dict)
    differences: dict[str, Fault] = field(default_factory=dict)
    """The tests that failed only through the boundary."""
    warnings: list[Fault] = field(default_factory=list)
    longest_seconds: float = 0
    """The most time that the judge spent on one test."""


def profile_reference(
    suite: Suite | SharedSuite, open_channel: Callable[[], Channel]
) -> tuple[Profile, bool]:
    """The profile, and whether it is sure to be the same another time."""
    if isinstance(suite, SharedSuite):
        return suite.profile, True
    with suite.provided.in_use():
        return _profile(suite, open_channel)


def _profile(suite: Suite, open_channel: Callable[[], Channel]) -> tuple[Profile, bool]:
    trust = Trust(None)
    first = _run(suite, open_channel, trust)
    differences = first.differences
    for _ in range(_ROUNDS - 1):
        again = _run(suite, open_channel, trust).differences if differences else {}
        differences = {test: fault for test, fault in differences.items() if test in again}
    skipped = [fault_of(item, f"{item.name} is skipped, and so left out") for item in suite.left_out]
    profile = Profile(
        classes=sorted(trust.classes),
        data_only=sorted(trust.data_only),
        habits=sorted(trust.habits),
        failed=first.failed,
        faults=first.faults | differences,
        warnings=skipped + first.warnings,
        test_seconds=watchdog.limit_for(first.longest_seconds),
    )
    return profile, profile["faults"].keys() >= set(first.failed)


def _run(suite: Suite, open_channel: Callable[[], Channel], trust: Trust) -> _Round:
    found = _Round()
    state = RunState.for_spec(suite.spec, TimeBudget(suite.spec["cpu_seconds"]), trust)
    # As for a submission, the secret tests get a module of their own.
    for _, group in itertools.groupby(suite.tests, key=lambda test: test.info.secret):
        runnable, suspects = [], {}
        with closing(Connection(suite.spec["files"][REFERENCE], open_channel, state)) as connection:
            for test in group:
                start = process_time()
                failure = run_test(suite, test, connection.start_case, state, shrink=False).first
                found.longest_seconds = max(found.longest_seconds, process_time() - start)
                lost_write = fault_at(test, failure, _LOST_WRITE) if connection.take_lost_write() else None
                if Habit.THREADS in trust.habits:
                    trust.habits.remove(Habit.THREADS)
                    found.warnings.append(fault_at(test, None, _THREADS))
                if failure:
                    found.failed.append(test.info.id)
                if fault := unsupported(test, failure) or lost_write:
                    found.faults[test.info.id] = fault
                elif failure is None or failure.kind not in _RULES:
                    runnable.append(test)
                    if failure:
                        remedy = state.remedy or _REMEDIES.get(failure.key, _USUAL_REMEDY)
                        suspects[test.info.id] = fault_at(test, failure, f"{_DIFFERS} {remedy}")
        if suspects:
            passed = _passed_directly(suite, runnable)
            found.differences |= {test: fault for test, fault in suspects.items() if test in passed}
    return found


def _passed_directly(suite: Suite, tests: list[Test]) -> list[str]:
    """The ids of those that the reference passes in this process, with no proxy."""

    @cache
    def load() -> ModuleType:
        is_program = suite.spec.get("rules", {}).get("is_program", False)
        return reference_module(
            suite.spec["files"][REFERENCE], REFERENCE, is_program=is_program, name=MODULE_NAME
        )

    state = RunState(TimeBudget(), Trust(None))
    return [test.info.id for test in tests if not run_test(suite, test, load, state, shrink=False).first]
