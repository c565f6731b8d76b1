"""A problem's tests, collected by pytest once and then run on any number of submissions."""

import inspect
import math
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unittest import TestCase

import pytest
from _pytest.config import _prepareconfig
from hypothesis.configuration import set_hypothesis_home_dir

from grader.judge.report import TestInfo
from grader.judge.spec import HIDDEN, REFERENCE, SECRET, Spec
from grader.judge.suite import collection, unittest_adapter
from grader.judge.suite.fixtures import Fixtures
from grader.judge.suite.hypothesis_adapter import Property, set_defaults

_UNUSED_PLUGINS = (
    "cacheprovider capture debugging doctest faulthandler junitxml legacypath logging pastebin stepwise "
    "subtests terminal threadexception unraisableexception warnings"
)


class SuiteError(Exception):
    """The tests themselves are broken."""

    def __init__(self, file: str, line: int | None, text: str) -> None:
        super().__init__(f"{file}:{line or 1}: {text}")
        self.file = file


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
        self._plugin = _Plugin()
        set_defaults()
        # The files are gone again before any submission runs.
        with tempfile.TemporaryDirectory(prefix="grader-") as folder:
            items = self._collect(Path(folder).resolve())
        self.left_out = [item for item in items if unittest_adapter.is_left_out(item)]
        items = [item for item in items if item not in self.left_out]
        by_id: dict[str, Test] = {}
        for item in items:
            info = _describe(item)
            with _blaming(item.path.name, item.location[1]):
                case = Case(item, collection.property_of(item), self._is_plain(item))
            by_id.setdefault(info.id, Test(info)).cases.append(case)
        self.tests = list(by_id.values())
        for name in {HIDDEN, SECRET} & spec["files"].keys() - {item.path.name for item in items}:
            raise SuiteError(name, 1, "this file has no tests; name each test function test_something")
        if not any(test.info.max_points for test in self.tests):
            raise SuiteError(items[0].path.name, 1, "no test is worth any points")

    def record(self) -> dict[str, str | None]:
        """Draw every property's examples, for `restore`."""
        recordings = {}
        with tempfile.TemporaryDirectory(prefix="grader-") as folder:
            set_hypothesis_home_dir(folder)  # Hypothesis keeps its table of characters in a file.
            for key, item, found in self._properties():
                with _blaming(item.path.name, item.location[1]):
                    recordings[key] = found.record()
        return recordings

    def restore(self, recordings: dict[str, str | None]) -> None:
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
        files = self.spec["files"]
        if REFERENCE in files:
            with _blaming(REFERENCE):
                self._plugin.reference_module = collection.reference_module(files[REFERENCE], REFERENCE)
        paths = [folder / name for name in (HIDDEN, SECRET) if name in files]
        for path in paths:
            path.write_text(files[path.name], encoding="utf-8")
        (folder / "pytest.ini").write_text("[pytest]\nmarkers = points\n")
        options = ["-c", str(folder / "pytest.ini"), "--disable-plugin-autoload", "--noconftest"]
        options += [f"-pno:{name}" for name in _UNUSED_PLUGINS.split()]
        finders = list(sys.meta_path)
        try:
            config = _prepareconfig([*options, "--strict-markers", *map(str, paths)], [self._plugin])
            session = pytest.Session.from_config(config)
            config._do_configure()
            config.hook.pytest_sessionstart(session=session)
            try:
                items = session.perform_collect()
            finally:
                if self._plugin.errors:
                    raise self._plugin.errors[0]
        finally:
            sys.meta_path[:] = finders  # Less the hook that rewrites assertions.
        return [item for item in items if isinstance(item, pytest.Function)]


class _Plugin(Fixtures):
    def __init__(self) -> None:
        super().__init__()
        self.errors: list[SuiteError] = []

    def pytest_pycollect_makemodule(self, module_path: Path, parent: pytest.Collector) -> pytest.Module:
        return collection.ProblemModule.from_parent(parent, path=module_path)

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> pytest.CollectReport | None:
        if not isinstance(collector, pytest.Module | pytest.Class):
            return None
        found: list[Any] = []
        try:
            with _blaming(collector.path.name):
                found = list(collector.collect())
            if isinstance(collector, pytest.Class) and issubclass(collector.obj, TestCase):
                found = unittest_adapter.in_source_order(found, collector.obj)
        except SuiteError as error:
            self.errors.append(error)
        return pytest.CollectReport(collector.nodeid, "passed", None, found)


@contextmanager
def _blaming(file: str, index: int | None = None) -> Iterator[None]:
    """Turn any exception into a SuiteError at the author's own line, or else at the line of this index."""
    try:
        yield
    except (KeyboardInterrupt, MemoryError):
        raise
    except BaseException as error:
        line = (index or 0) + 1
        places = [(frame.f_code.co_filename, at) for frame, at in traceback.walk_tb(error.__traceback__)]
        text = str(error)
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno or 1))
            text = error.msg
        for filename, at in places:
            if Path(filename).name in (HIDDEN, SECRET, REFERENCE):
                file, line = Path(filename).name, at
        raise SuiteError(file, line, f"{type(error).__name__}: {text}") from None


def _describe(item: pytest.Function) -> TestInfo:
    secret = item.path.name == SECRET
    if flaw := _flaw(item, secret):
        raise SuiteError(item.path.name, (item.location[1] or 0) + 1, f"{item.originalname} {flaw}")
    name = f"{item.cls.__name__}::{item.originalname}" if item.cls else item.originalname
    summary = " ".join((inspect.getdoc(item.obj) or "").split("\n\n")[0].split())
    title = summary or item.originalname.removeprefix("test").replace("_", " ").strip().capitalize()
    mark = item.get_closest_marker("points")
    return TestInfo(f"secret/{name}" if secret else name, title, mark.args[0] if mark else 1, secret)


def _flaw(item: pytest.Function, secret: bool) -> str | None:
    mark = item.get_closest_marker("points")
    if mark and not (
        len(mark.args) == 1 and type(mark.args[0]) in (int, float) and 0 <= mark.args[0] < math.inf
    ):
        return "needs one number, 0 or more, in its points mark"
    if any(
        item.get_closest_marker(name) for name in ("skip", "skipif", "xfail")
    ) or unittest_adapter.is_expected_to_fail(item):
        return "is marked to be skipped or to fail, so no submission could pass"
    if inspect.iscoroutinefunction(item.obj) or inspect.isasyncgenfunction(item.obj):
        return "is asynchronous; write it as a plain function"
    if "reference" in item.fixturenames and not secret:
        return "uses the reference, which only secret tests may: students download this file"
    for name in item.fixturenames:
        if name != "request" and name not in item._fixtureinfo.name2fixturedefs:
            return f"takes `{name}`, which is neither a fixture nor a parameter"
    return None
