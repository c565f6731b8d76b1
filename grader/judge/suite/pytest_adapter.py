"""A problem's tests, collected by pytest once and then run on any number of submissions."""

import importlib
import inspect
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unittest import TestCase

import pytest
from hypothesis.configuration import set_hypothesis_home_dir

from grader.judge.provided import Provided
from grader.judge.report import TestInfo
from grader.judge.spec import HIDDEN, REFERENCE, SECRET, Rules, Spec
from grader.judge.suite import collection, gradescope_decorators, unittest_adapter
from grader.judge.suite.description import describe, fixture_flaw, points_flaw
from grader.judge.suite.errors import NO_TESTS, WORTHLESS, SuiteError, blaming
from grader.judge.suite.fixtures import Fixtures
from grader.judge.suite.hypothesis_adapter import Property, set_defaults
from grader.judge.suite.pytest_session import collect_files, start_session


@dataclass
class Case:
    """One set of a test's parameters."""

    item: pytest.Function
    property: Property | None
    plain: bool
    """Whether it needs no fixtures but the judge's own, and so none of pytest's costly set-up."""


@dataclass
class Test:
    __test__ = False

    info: TestInfo
    cases: list[Case] = field(default_factory=list)


class Suite:
    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self.provided = Provided(spec.get("rules", {}))
        self._plugin = _Plugin(spec.get("rules", {}))
        set_defaults()
        # The files are gone again before any submission runs.
        with tempfile.TemporaryDirectory(prefix="grader-") as folder, self.provided.in_use():
            items = self._collect(Path(folder).resolve())
        self.left_out = [item for item in items if unittest_adapter.is_left_out(item)]
        items = [item for item in items if item not in self.left_out]
        by_id: dict[str, Test] = {}
        for item in items:
            info = _checked_info(item)
            with blaming(item.path.name, item.location[1]):
                case = Case(item, collection.property_of(item), self._is_plain(item))
            by_id.setdefault(info.id, Test(info)).cases.append(case)
        self.tests = list(by_id.values())
        for name in {HIDDEN, SECRET} & spec["files"].keys() - {item.path.name for item in items}:
            raise SuiteError(name, 1, NO_TESTS)
        if not any(test.info.max_points for test in self.tests):
            raise SuiteError(items[0].path.name, 1, WORTHLESS)

    def record(self) -> dict[str, str | None]:
        """Draw every property's examples, for `restore`."""
        recordings = {}
        with tempfile.TemporaryDirectory(prefix="grader-") as folder, self.provided.in_use():
            set_hypothesis_home_dir(folder)  # Hypothesis keeps its table of characters in a file.
            for key, item, found in self._properties():
                with blaming(item.path.name, item.location[1]):
                    recordings[key] = found.record()
        return recordings

    def restore(self, recordings: dict[str, str | None]) -> None:
        with self.provided.in_use():
            for key, _, found in self._properties():
                found.restore(recordings[key])

    @contextmanager
    def prepared(self, case: Case, solution: Any) -> Iterator[Callable[..., Any]]:
        """Set up a case's fixtures, and give its function: a property's takes an example's keywords."""
        item, state = case.item, case.item.session._setupstate
        if case.plain:
            item.funcargs = {"solution": solution, "reference": self._plugin.reference_module}
            yield collection.bound_test(item, case.property)
            return
        self._plugin.submission = solution
        item._initrequest()
        try:
            if isinstance(item.instance, TestCase):
                vars(item.instance)["solution"] = solution
            state.setup(item)
            with unittest_adapter.set_up(item.instance):
                yield collection.bound_test(item, case.property)
            gradescope_decorators.check_score(item)
        finally:
            state.teardown_exact(None)
            item.funcargs = {}
            self._plugin.submission = None

    def _is_plain(self, item: pytest.Function) -> bool:
        definitions = item._fixtureinfo.name2fixturedefs
        return item.cls is None and all(
            name in ("solution", "reference")
            and getattr(definitions[name][-1].func, "__self__", None) is self._plugin
            for name in item.fixturenames
        )

    def _properties(self) -> Iterator[tuple[str, pytest.Function, Property]]:
        for test in self.tests:
            for number, case in enumerate(test.cases):
                if case.property:
                    yield f"{test.info.id}:{number}", case.item, case.property

    def _collect(self, folder: Path) -> list[pytest.Function]:
        files, rules = self.spec["files"], self.spec.get("rules", {})
        if REFERENCE in files:
            with blaming(REFERENCE):
                self._plugin.reference_module = collection.reference_module(
                    files[REFERENCE], REFERENCE, is_program=rules.get("is_program", False)
                )
        paths = [folder / name for name in (HIDDEN, SECRET) if name in files]
        for path in paths:
            path.write_text(files[path.name], encoding="utf-8")
        (folder / "pytest.ini").write_text("[pytest]\nmarkers = points\n")
        options = ["-c", str(folder / "pytest.ini"), "--strict-markers", *map(str, paths)]
        session = start_session(options, self._plugin)
        if "conftest" in rules.get("provided_modules", ()):
            with blaming(paths[0].name):
                session.config.pluginmanager.register(importlib.import_module("conftest"), "provided")
        try:
            items = collect_files(session)
        finally:
            if self._plugin.errors:
                raise self._plugin.errors[0]
        return [item for item in items if isinstance(item, pytest.Function)]


class _Plugin(Fixtures):
    def __init__(self, rules: Rules) -> None:
        super().__init__()
        self._module = rules.get("module", "solution")
        self._folder = rules.get("folder")
        self.errors: list[SuiteError] = []

    def pytest_pycollect_makemodule(self, module_path: Path, parent: pytest.Collector) -> pytest.Module:
        module = collection.ProblemModule.from_parent(parent, path=module_path)
        module.apparent_folder = self._folder and str(Path(self._folder).parent)
        return module

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> pytest.CollectReport | None:
        if not isinstance(collector, pytest.Module | pytest.Class):
            return None
        found: list[Any] = []
        try:
            with blaming(collector.path.name, module=self._module):
                found = list(collector.collect())
            if isinstance(collector, pytest.Class) and issubclass(collector.obj, TestCase):
                found = unittest_adapter.in_source_order(found, collector.obj)
        except SuiteError as error:
            self.errors.append(error)
        return pytest.CollectReport(collector.nodeid, "passed", None, found)


def _checked_info(item: pytest.Function) -> TestInfo:
    if flaw := points_flaw(item) or _flaw(item) or fixture_flaw(item):
        raise SuiteError(item.path.name, (item.location[1] or 0) + 1, f"{item.originalname} {flaw}")
    return describe(item)


def _flaw(item: pytest.Function) -> str | None:
    if any(
        item.get_closest_marker(name) for name in ("skip", "skipif", "xfail")
    ) or unittest_adapter.is_expected_to_fail(item):
        return "is marked to be skipped or to fail, so no submission could pass"
    if inspect.iscoroutinefunction(item.obj) or inspect.isasyncgenfunction(item.obj):
        return "is asynchronous; write it as a plain function"
    if "reference" in item.fixturenames and item.path.name != SECRET:
        return "uses the reference, which only secret tests may: students download this file"
    return None
