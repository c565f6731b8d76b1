"""Runs a problem's tests on its reference, once, to learn how far to trust a submission.

A test that the reference fails through `solution`, but passes as an ordinary module, asks for something that
the boundary does not carry. That is the author's fault, and no submission is marked on it.
"""

import itertools
import sys
from collections.abc import Callable
from contextlib import closing
from functools import cache
from types import ModuleType

from grader.judge.client.channel import Channel
from grader.judge.client.connection import Connection
from grader.judge.client.state import RunState
from grader.judge.client.time_budget import TimeBudget
from grader.judge.client.trust import Habit, Trust
from grader.judge.feedback.failure import Failure
from grader.judge.spec import REFERENCE, Profile
from grader.judge.submission.environment import MODULE_NAME
from grader.judge.suite.faults import fault_at, fault_of, unsupported
from grader.judge.suite.pytest_adapter import Suite, Test
from grader.judge.suite.run_test import run_test
from grader.judge.wire.error_info import Kind

_LIMITS = (Kind.TIMEOUT, Kind.MEMORY, Kind.CRASHED, Kind.NOT_RUN, Kind.SLOW)
_RULES = (*_LIMITS, Kind.CHANGED_ARGUMENT, Kind.REFUSED)
"""A reference that breaks one of these is simply wrong, as a submission would be."""
_DIFFERS = "The reference passes this test as an ordinary module, but not through `solution`."
_LOST_WRITE = (
    "This test changes a container that the submission holds, after the submission has changed it too or "
    "many calls later, so the change is lost. Read the container again just before changing it."
)
_THREADS = "calls from this test's threads run one at a time, so it cannot catch a race"
_NO_FILES = "A submission cannot open files: pass the text, an `io.StringIO`, or the open file."
_REMEDIES = {"PermissionError": _NO_FILES, "FileNotFoundError": _NO_FILES}
_USUAL_REMEDY = (
    "The submission runs in another process, and data crosses as a copy: compare it with `==` and not `is`, "
    "read it again after a call that changes it, and patch only `solution` and its objects. "
    'See "What crosses" in docs/authors.md.'
)


def profile_reference(suite: Suite, open_channel: Callable[[], Channel]) -> tuple[Profile, bool]:
    """The profile, and whether it is sure to be the same another time."""
    trust, faults = Trust(None), {}
    warnings = [fault_of(item, f"{item.name} is skipped, and so left out") for item in suite.left_out]
    failures: dict[str, Failure] = {}
    state = RunState.for_spec(suite.spec, TimeBudget(suite.spec["cpu_seconds"]), trust)
    # As for a submission, the secret tests get a module of their own.
    for _, group in itertools.groupby(suite.tests, key=lambda test: test.info.secret):
        runnable, suspects = [], {}
        with closing(Connection(suite.spec["files"][REFERENCE], open_channel, state)) as connection:
            for test in group:
                failure = run_test(suite, test, connection.start_case, state, shrink=False).first
                lost_write = connection.take_lost_write()
                if Habit.THREADS in trust.habits:
                    trust.habits.remove(Habit.THREADS)
                    warnings.append(fault_at(test, None, _THREADS))
                if failure:
                    failures[test.info.id] = failure
                if fault := unsupported(test, failure) or (
                    lost_write and fault_at(test, failure, _LOST_WRITE)
                ):
                    faults[test.info.id] = fault
                elif failure is None or failure.kind not in _RULES:
                    runnable.append(test)
                    if failure:
                        text = f"{_DIFFERS} {state.remedy or _REMEDIES.get(failure.key, _USUAL_REMEDY)}"
                        suspects[test.info.id] = fault_at(test, failure, text)
        if suspects:
            faults |= {test: suspects[test] for test in _passed_directly(suite, runnable) if test in suspects}
    profile = Profile(
        classes=sorted(trust.classes),
        data_only=sorted(trust.data_only),
        habits=sorted(trust.habits),
        failed=[*failures],
        faults=faults,
        warnings=warnings,
    )
    return profile, not any(failure.kind in _LIMITS for failure in failures.values())


def _passed_directly(suite: Suite, tests: list[Test]) -> list[str]:
    """The ids of those that the reference passes in this process, with no proxy."""

    @cache
    def load() -> ModuleType:
        module = sys.modules[MODULE_NAME] = ModuleType(MODULE_NAME)
        exec(compile(suite.spec["files"][REFERENCE], REFERENCE, "exec", dont_inherit=True), vars(module))
        return module

    state = RunState(TimeBudget(), Trust(None))
    return [test.info.id for test in tests if not run_test(suite, test, load, state, shrink=False).first]
