"""Makes `pytest problems/<slug> [--solution FILE]` work in any course, for editors and debuggers.

The tests meet the code through the judge's own proxy, on the judge's own examples, but in this process
and with no limits. pytest loads this plugin everywhere, so it imports the judge only inside a course.
"""

import importlib
from collections.abc import Generator, Iterator
from contextlib import nullcontext
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any
from unittest import TestCase

import pytest

if TYPE_CHECKING:
    from grader.local_problem import LocalProblem

_CONNECTION = pytest.StashKey[Any]()
_PROBLEMS = pytest.StashKey[dict[Path, "LocalProblem"]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("grader").addoption(
        "--solution",
        type=Path,
        metavar="FILE",
        help="the file that a problem's tests run on (default: its reference)",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "points(n): what a problem's test is worth; 1 by default")


def _is_problem_file(test_file: Path) -> bool:
    problems = test_file.parent.parent
    return problems.name == "problems" and (problems.parent / "course.toml").is_file()


def pytest_ignore_collect(collection_path: Path) -> bool | None:
    """A helper may be named like a test file."""
    is_course = (collection_path.parent / "course.toml").is_file()
    return (collection_path.name == "provided" and (is_course or _is_problem_file(collection_path))) or None


def pytest_pycollect_makemodule(module_path: Path, parent: pytest.Collector) -> pytest.Module | None:
    if not _is_problem_file(module_path):
        return None
    from grader.judge.suite.collection import ProblemModule

    return ProblemModule.from_parent(parent, path=module_path)


def pytest_itemcollected(item: pytest.Item) -> None:
    if (
        isinstance(item, pytest.Function)
        and isinstance(item.instance, TestCase)
        and _is_problem_file(item.path)
        and _problem_of(item).problem.isolated
    ):
        item.fixturenames.insert(0, "solution")
    function: Any = getattr(item, "obj", None)
    if hasattr(function, "_hypothesis_internal_use_settings") and _is_problem_file(item.path):
        from hypothesis import HealthCheck, settings

        # Hypothesis's own plugin would object that `solution` is not made anew for each example.
        function = getattr(function, "__func__", function)
        chosen = function._hypothesis_internal_use_settings
        function._hypothesis_internal_use_settings = settings(chosen, suppress_health_check=list(HealthCheck))


def _problem_of(node: pytest.Item | pytest.Collector) -> "LocalProblem":
    from grader.course.files import CourseError
    from grader.local_problem import LocalProblem

    config, folder = node.config, node.path.parent
    problems = config.stash.setdefault(_PROBLEMS, {})
    if folder not in problems:
        chosen = config.getoption("solution")
        try:
            problems[folder] = LocalProblem(folder, chosen and config.invocation_params.dir / chosen)
        except CourseError as error:
            pytest.exit(str(error), pytest.ExitCode.USAGE_ERROR)
        config.add_cleanup(problems[folder].close)
    return problems[folder]


def _problem_for(request: pytest.FixtureRequest) -> "LocalProblem":
    if not _is_problem_file(request.path):
        pytest.fail(
            f"The fixture `{request.fixturename}` is for the tests of a course's problems", pytrace=False
        )
    return _problem_of(request.node)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector: pytest.Collector) -> Generator[None, Any, Any]:
    if not (isinstance(collector, pytest.Module) and _is_problem_file(collector.path)):
        return (yield)
    local = _problem_of(collector)
    if not local.problem.isolated:
        vars(collector)["apparent_folder"] = local.rules.get("folder")
    with local.in_use():
        if "conftest" in local.rules.get("provided_modules", ()):
            fixtures = collector.session._fixturemanager
            fixtures.parsefactories(holder=importlib.import_module("conftest"), node=collector)
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item: pytest.Item) -> Generator[None, Any, Any]:
    with _problem_of(item).in_use() if _is_problem_file(item.path) else nullcontext():
        return (yield)


@pytest.fixture
def solution(request: pytest.FixtureRequest) -> Iterator[Any]:
    """The code under test: the reference, or the file given with --solution."""
    from grader.judge.client.channel import LocalChannel
    from grader.judge.client.connection import Connection
    from grader.judge.client.state import RunState
    from grader.judge.client.time_budget import TimeBudget
    from grader.judge.client.trust import Trust
    from grader.judge.submission.executor import Executor

    local = _problem_for(request)
    if not local.problem.isolated:
        yield local.shared_module()
        return
    may_change = local.problem.submission.may_change_arguments
    state = RunState(TimeBudget(), Trust(None), may_change_arguments=may_change, rules=local.rules)
    connection = Connection(
        local.code, lambda: LocalChannel(Executor(None, str(local.path), local.rules)), state
    )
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

    local = _problem_for(request)
    problem = local.problem
    return reference_module(problem.reference, str(local.reference_path), is_program=problem.is_program)


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem: pytest.Function) -> bool | None:
    __tracebackhide__ = True
    if _CONNECTION not in pyfuncitem.stash:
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
