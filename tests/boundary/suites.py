"""Reads the suites of this folder, and runs them on a real module or through the boundary.

A suite is a folder. `cases.py` holds ordinary tests, which become a problem's hidden tests; `solution.py` is
its reference; `settings.toml`, if there is one, is added to its problem.toml. `mistakes.toml` makes wrong
solutions, each by replacing one piece of the reference.
"""

import ast
import re
import sys
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path
from types import ModuleType

import pytest

from tests.support.problems import IMPORTS, write_problem

HERE = Path(__file__).parent
# How many lines `write_problem` puts before the cases.
OFFSET = IMPORTS.count("\n")


@dataclass(frozen=True)
class Suite:
    name: str
    cases: str
    reference: str
    settings: str = ""
    # Generous, since Pyodide has only the wall clock and the machine may be busy.
    cpu_seconds: int = 30

    def __str__(self):
        return self.name

    def functions(self):
        """The syntax of each test, whether function or method, by name."""
        nodes = []
        for node in ast.parse(self.cases).body:
            nodes += node.body if isinstance(node, ast.ClassDef) else [node]
        tests = [node for node in nodes if isinstance(node, ast.FunctionDef) and node.name.startswith("test")]
        assert len({node.name for node in tests}) == len(tests), f"{self}: two tests have one name"
        return {node.name: node for node in tests}

    def names(self):
        """The tests that a Report should list."""
        return [
            name
            for name, node in self.functions().items()
            if not any(ast.unparse(mark).startswith("unittest.skip(") for mark in node.decorator_list)
        ]

    def only(self, name):
        """The suite with one test left in it, at the same lines."""
        lines = self.cases.split("\n")
        for other, node in self.functions().items():
            if other != name:
                lines[node.lineno - 1] = lines[node.lineno - 1].replace("def test", "def omit", 1)
        return replace(self, name=f"{self}/{name}", cases="\n".join(lines))


def read(path):
    return (HERE / path).read_text(encoding="utf-8")


def load(folder):
    settings = f"{folder}/settings.toml"
    return Suite(
        name=folder.rpartition("/")[2],
        cases=read(f"{folder}/cases.py"),
        reference=read(f"{folder}/solution.py"),
        settings=read(settings) if (HERE / settings).exists() else "",
    )


def load_all(folder):
    return [load(f"{folder}/{path.parent.name}") for path in sorted((HERE / folder).glob("*/cases.py"))]


def load_mistakes(folder, reference):
    """The code of each wrong solution, by name."""
    mistakes = {}
    for name, change in tomllib.loads(read(f"{folder}/mistakes.toml")).items():
        assert reference.count(change["right"]) == 1, f"{folder}: {name} must change one place"
        mistakes[name] = reference.replace(change["right"], change["wrong"])
    return mistakes


def each_case(*suites):
    """Parameters `suite, name` for every test of the suites."""
    return [pytest.param(suite, name, id=f"{suite}-{name}") for suite in suites for name in suite.names()]


def import_code(code):
    module = ModuleType("solution")
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "solution", module)
        exec(compile(code, "solution.py", "exec"), vars(module))
    return module


class RealModule:
    """A pytest plugin whose `solution` is the module itself, made anew for each test."""

    def __init__(self, code):
        self.code = code
        self.failures = {}

    @pytest.fixture(autouse=True)
    def solution(self, request):
        module = import_code(self.code)
        if request.instance is not None:
            request.instance.solution = module
        with pytest.MonkeyPatch.context() as patch:
            patch.setitem(sys.modules, "solution", module)
            yield module

    def pytest_runtest_logreport(self, report):
        name = report.nodeid.partition("[")[0].rpartition("::")[2]
        if report.failed:
            self.failures[name] = report.longreprtext
        elif report.passed and report.when == "call":
            self.failures.setdefault(name, None)


def run_directly(folder, suite, code):
    """Run plain pytest on the real module. Gives each test that ran, with its failure or None."""
    # pytest keeps the file in sys.modules, so each needs a name of its own.
    path = folder / f"test_{folder.name}.py"
    path.write_text(IMPORTS + suite.cases, encoding="utf-8")
    (folder / "pytest.ini").write_text("[pytest]\n")
    plugin = RealModule(code)
    options = "-q --tb=short --capture=sys --import-mode=importlib --disable-plugin-autoload"
    options += " -p no:cacheprovider -p no:faulthandler -p no:unraisableexception"
    status = pytest.main([str(path), f"--basetemp={folder / 'tmp'}", *options.split()], plugins=[plugin])
    assert status in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED), f"{suite}: {status!r}"
    assert sorted(plugin.failures) == sorted(suite.names()), f"{suite}: some tests did not run"
    return plugin.failures


def run_through_boundary(runtime, folder, suite, code):
    limits = f"cpu_seconds = {suite.cpu_seconds}\n{suite.settings}"
    return runtime.grade(write_problem(folder, suite.cases, suite.reference, limits=limits), code)


def results(report):
    """A Report's tests by the name of their function, without that of their class."""
    return {re.split(r"[.:/]", test.id)[-1]: test for test in report.tests}


def passed(report):
    return {name for name, test in results(report).items() if test.status == "passed"}


def explain(report, name=None):
    """What to show when a Report is not as it should be: one test of it, or all that did not pass."""
    lines = [f"{report.runtime}: {report.verdict}"]
    if report.message:
        lines += [report.message, f"(Line N of test_hidden.py is line N - {OFFSET} of the cases.)"]
    for other, test in results(report).items():
        if other == name or (name is None and test.status != "passed"):
            lines.append(f"{other}: {test.status}: {test.message}")
    return "\n".join(lines)


def assert_agrees(report, failures):
    """Each test in the Report has the outcome that it has on the real module."""
    assert report.verdict == ("failed" if any(failures.values()) else "passed"), explain(report)
    outcomes = {name: test.status for name, test in results(report).items()}
    # A Report tells a wrong result from an exception, and pytest does not.
    outcomes = {name: "failed" if status == "error" else status for name, status in outcomes.items()}
    expected = {name: "failed" if failure else "passed" for name, failure in failures.items()}
    assert outcomes == expected, explain(report)


def result_of(grade, suite, name, code=None):
    """One case's Report and result. If another case stopped the suite, this one is graded alone."""
    report = grade(suite, code)
    if report.verdict == "grader_error" or getattr(results(report).get(name), "status", None) == "skipped":
        report = grade(suite.only(name), code)
    assert report.verdict in ("passed", "failed"), f"{name}\n{explain(report, name)}"
    assert name in results(report), f"{name} is not in the Report\n{explain(report, name)}"
    return report, results(report)[name]
