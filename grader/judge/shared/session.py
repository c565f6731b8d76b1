"""Collects and runs shared tests with pytest, in the submission's process."""

import importlib
import os
import sys
import unittest
import warnings
from itertools import pairwise
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest
from _pytest.skipping import xfailed_key
from hypothesis import HealthCheck, settings

from grader.judge.shared.fixtures import REFUSED, SharedFixtures, SubTests
from grader.judge.shared.importer import PACKAGE
from grader.judge.shared.records import Collected
from grader.judge.suite import gradescope_decorators, hypothesis_adapter, unittest_adapter
from grader.judge.suite.description import describe, fixture_flaw, points_flaw
from grader.judge.suite.pytest_session import start_session

_EXPECTED_TO_FAIL = "it is expected to fail"
_spare: list["Session"] = []


class Flaw(Exception):
    """A test cannot be part of a problem."""

    def __init__(self, item: pytest.Function, text: str) -> None:
        super().__init__(f"{item.originalname} {text}")
        self.line = _line_of(item)


class _TestModule(pytest.Module):
    def _getobj(self) -> ModuleType:
        return importlib.import_module(f"{PACKAGE}.{self.path.stem}")


class _Result(unittest.TestResult):
    """Keeps the exceptions, and the first subtest that raised one."""

    def __init__(self, subtests: SubTests) -> None:
        super().__init__()
        self.failfast = True
        self.raised: list[BaseException] = []
        self.succeeded = False
        self._subtests = subtests

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        self.raised.append(err[1])

    addFailure = addError

    def addSubTest(self, test: unittest.TestCase, subtest: Any, err: Any) -> None:
        if err:
            self.raised.append(err[1])
            self._subtests.failed = self._subtests.failed or subtest._subDescription()

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        if hasattr(test, "test_case"):
            self._subtests.skipped += 1
        else:
            error = sys.exception()
            self.raised.append(unittest.SkipTest(reason) if error is None else error)

    def addSuccess(self, test: unittest.TestCase) -> None:
        self.succeeded = True


class Session(SharedFixtures):
    """It is also the plugin through which pytest is steered."""

    def __init__(self) -> None:
        super().__init__()
        self.cases: dict[str, list[pytest.Function]] = {}
        self._raised: list[BaseException] = []
        self._following: dict[pytest.Item, pytest.Item] = {}
        options = ["-c", os.devnull, "--rootdir", os.sep, "-o", "markers=points", "-pno:tmpdir"]
        self._session = start_session(options, self, keep=["warnings"])

    @staticmethod
    def prepare() -> None:
        """Starting pytest is slow, so a runtime does it before it has a submission."""
        _spare[:] = _spare or [Session()]

    @staticmethod
    def take() -> "Session":
        return _spare.pop() if _spare else Session()

    def add_plugin(self, plugin: object, name: str | None = None) -> None:
        self._session.config.pluginmanager.register(plugin, name)

    def collect(self, filename: str, plugins: list[str]) -> list[Collected]:
        """Raises whatever importing the file does."""
        hypothesis_adapter.set_defaults()
        unlimited = settings(deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
        settings.register_profile("shared", unlimited, database=None, print_blob=False)
        settings.load_profile("shared")
        # A suite registers its own marks in a pytest.ini, which does not come with it.
        warnings.simplefilter("ignore", pytest.PytestUnknownMarkWarning)
        session, config = self._session, self._session.config
        for name in plugins:
            self.add_plugin(importlib.import_module(name), f"plugin {name}")
        module = _TestModule.from_parent(session, path=Path(os.sep, filename))
        items = list(session.genitems(module))
        if self._raised:
            raise self._raised[0]
        config.hook.pytest_collection_modifyitems(session=session, config=config, items=items)
        self._following = dict(pairwise(items))
        functions = [item for item in items if isinstance(item, pytest.Function)]
        for item in functions:
            if flaw := _flaw(item):
                raise Flaw(item, flaw)
            self.cases.setdefault(describe(item).id, []).append(item)
        firsts = [cases[0] for cases in self.cases.values()]
        places = {item: place for place, item in enumerate(_in_source_order(firsts))}
        return [
            Collected(
                *(info.id, info.title, info.max_points, _line_of(item), places[item]),
                cases=len(self.cases[info.id]),
                wants_secrecy=gradescope_decorators.is_kept_from_students(item),
            )
            for item, info in zip(firsts, map(describe, firsts), strict=True)
        ]

    def run(self, item: pytest.Function) -> BaseException | None:
        """The first exception of its set-up, its body or its teardown."""
        self._raised, self.current_subtests = [], SubTests()
        item.ihook.pytest_runtest_protocol(item=item, nextitem=self._following.get(item))
        return next(iter(self._raised), None)

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> pytest.CollectReport:
        found: list[Any] = []
        try:
            found = list(collector.collect())
        except BaseException as error:
            self._raised.append(error)
        return pytest.CollectReport(collector.nodeid, "passed", None, found)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Function, nextitem: pytest.Item | None) -> bool:
        """Pytest's own makes a report of each failure, which is slow and reads files."""
        try:
            item.session._setupstate.teardown_exact(item)  # The test before this one may have been left out.
            item.ihook.pytest_runtest_setup(item=item)
            if item.stash.get(xfailed_key, None) or unittest_adapter.is_expected_to_fail(item):
                pytest.skip(_EXPECTED_TO_FAIL)
            self._call(item)
            gradescope_decorators.check_score(item)
        except BaseException as error:
            self._raised.append(error)
        try:
            item.ihook.pytest_runtest_teardown(item=item, nextitem=nextitem)
        except BaseException as error:
            self._raised.append(error)
        return True

    def _call(self, item: pytest.Function) -> None:
        if not isinstance(item.instance, unittest.TestCase):
            item.ihook.pytest_runtest_call(item=item)
            return
        result = _Result(self.current_subtests)
        item.instance(result)
        if result.raised:
            raise result.raised[0]
        if not (result.succeeded or self.current_subtests.skipped):
            raise AssertionError("The test did not run to its end.")


def _flaw(item: pytest.Function) -> str | None:
    if any(item.get_closest_marker(name) for name in ("skip", "xfail")) or unittest_adapter.is_left_out(item):
        return None
    for name in item.fixturenames:
        if name in REFUSED and name not in item._fixtureinfo.name2fixturedefs:
            return f"takes `{name}`, {REFUSED[name]}"
    return points_flaw(item) or fixture_flaw(item)


def _in_source_order(items: list[pytest.Function]) -> list[pytest.Function]:
    groups: dict[object, list[pytest.Function]] = {}
    for item in items:
        groups.setdefault(item.parent if item.cls else item, []).append(item)
    ordered: list[pytest.Function] = []
    for group in groups.values():
        kind = group[0].cls
        is_sorted = kind and issubclass(kind, unittest.TestCase)
        ordered += unittest_adapter.in_source_order(group, kind) if is_sorted else group
    return ordered


def _line_of(item: pytest.Function) -> int:
    function = item.function
    while hasattr(function, "__wrapped__"):
        function = function.__wrapped__
    return getattr(getattr(function, "__code__", None), "co_firstlineno", 1)
