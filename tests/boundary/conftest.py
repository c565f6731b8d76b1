from functools import cache

import pytest

from grader.runtimes.browser.node_pool import PyodidePool
from tests.boundary.suites import run_directly, run_through_boundary


@pytest.fixture(scope="session")
def pyodide(pool):
    with PyodidePool(1, pool.browser_payload) as pyodide:
        yield pyodide


def remembering(run, tmp_path_factory):
    """Many tests look at one run of a suite, so each run is made once."""

    @cache
    def once(suite, code):
        return run(tmp_path_factory.mktemp("suite"), suite, code)

    return lambda suite, code=None: once(suite, code or suite.reference)


@pytest.fixture(scope="session")
def graders(tmp_path_factory):
    @cache
    def grader(runtime):
        return remembering(lambda *arguments: run_through_boundary(runtime, *arguments), tmp_path_factory)

    return grader


@pytest.fixture(params=["pool", "pyodide"], ids=["native", "pyodide"])
def grade(request, graders):
    """`grade(suite, code)` gives the Report. Without `code`, the suite's reference is graded."""
    return graders(request.getfixturevalue(request.param))


@pytest.fixture(scope="session")
def oracle(tmp_path_factory):
    """`oracle(suite, code)` gives each test's failure on the real module, or None where it passes."""
    return remembering(run_directly, tmp_path_factory)
