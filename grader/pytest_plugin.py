"""Makes `pytest problems/<slug> [--solution FILE]` work in any course, for editors and debuggers.

The tests meet the code through the judge's own proxy, on the judge's own examples, but in this process
and with no limits. pytest loads this plugin everywhere, so it imports the judge only inside a course.
"""

from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest import TestCase

import pytest

_CONNECTION = pytest.StashKey[Any]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("grader").addoption(
        "--solution",
        type=Path,
        metavar="FILE",
        help="the file that a problem's tests run on (default: its reference)",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "points(n): what a problem's test is worth; 1 by default")


def _reference_path(test_file: Path) -> Path | None:
    """The reference solution, if this is a test file of a course's problem."""
    problem = test_file.parent
    root = problem.parent.parent
    if problem.parent.name == "problems" and (root / "course.toml").is_file():
        return root / "reference" / problem.name / "solution.py"
    return None


def pytest_pycollect_makemodule(module_path: Path, parent: pytest.Collector) -> pytest.Module | None:
    if _reference_path(module_path) is None:
        return None
    from grader.judge.suite.collection import ProblemModule

    return ProblemModule.from_parent(parent, path=module_path)


def pytest_itemcollected(item: pytest.Item) -> None:
    if (
        isinstance(item, pytest.Function)
        and isinstance(item.instance, TestCase)
        and _reference_path(item.path)
    ):
        item.fixturenames.insert(0, "solution")
    function: Any = getattr(item, "obj", None)
    if hasattr(function, "_hypothesis_internal_use_settings") and _reference_path(item.path):
        from hypothesis import HealthCheck, settings

        # Hypothesis's own plugin would object that `solution` is not made anew for each example.
        function = getattr(function, "__func__", function)
        chosen = function._hypothesis_internal_use_settings
        function._hypothesis_internal_use_settings = settings(chosen, suppress_health_check=list(HealthCheck))


def _read(request: pytest.FixtureRequest, chosen: Path | None) -> tuple[str, str]:
    from grader.course.files import CourseError, read_text

    path = chosen or _reference_path(request.path)
    if path is None:
        pytest.fail(
            f"The fixture `{request.fixturename}` is for the tests of a course's problems", pytrace=False
        )
    path = request.config.invocation_params.dir / path
    try:
        return read_text(path), str(path)
    except CourseError as error:
        pytest.exit(str(error), pytest.ExitCode.USAGE_ERROR)


def _may_change_arguments(test_file: Path) -> bool:
    from grader.course.files import CourseError
    from grader.course.problem import read_settings

    try:
        return read_settings(test_file.parent).submission.may_change_arguments
    except CourseError as error:
        pytest.exit(str(error), pytest.ExitCode.USAGE_ERROR)


@pytest.fixture
def solution(request: pytest.FixtureRequest) -> Iterator[Any]:
    """The code under test: the reference, or the file given with --solution."""
    from grader.judge.client.channel import LocalChannel
    from grader.judge.client.connection import Connection
    from grader.judge.client.state import RunState
    from grader.judge.client.time_budget import TimeBudget
    from grader.judge.client.trust import Trust
    from grader.judge.submission.executor import Executor

    code, filename = _read(request, request.config.getoption("solution"))
    state = RunState(TimeBudget(), Trust(None), may_change_arguments=_may_change_arguments(request.path))
    connection = Connection(code, lambda: LocalChannel(Executor(None, filename)), state)
    request.node.stash[_CONNECTION] = connection
    module = connection.start_case()
    if isinstance(request.instance, TestCase):
        vars(request.instance)["solution"] = module
    yield module
    connection.close()


@pytest.fixture
def reference(request: pytest.FixtureRequest) -> ModuleType:
    """The problem's reference solution, for secret tests."""
    from grader.judge.suite.collection import reference_module

    return reference_module(*_read(request, None))


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem: pytest.Function) -> bool | None:
    __tracebackhide__ = True
    if _CONNECTION not in pyfuncitem.stash or _reference_path(pyfuncitem.path) is None:
        return None
    from grader.judge.feedback import render
    from grader.judge.suite import collection
    from grader.judge.suite.run_case import CaseRun

    connection = pyfuncitem.stash[_CONNECTION]
    if found := collection.property_of(pyfuncitem):
        found.restore(found.record())
    case_run = CaseRun(collection.bound_test(pyfuncitem, found), found, connection.state)
    case_run.run()
    case_run.shrink()
    if case_run.smallest is None:
        return True
    error = case_run.smallest.error
    error.args = (render.message_of(render.detail_of(case_run.smallest, connection.code)),)
    raise error
