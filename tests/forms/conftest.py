"""The forms of an exercise: with provided files, packages or rules, a program, an existing suite."""

import pytest

from grader.runtimes.browser.node_pool import PyodidePool


@pytest.fixture(scope="module")
def pyodide(pool):
    with PyodidePool(1, pool.browser_payload) as pyodide:
        yield pyodide


@pytest.fixture(params=["pool", "pyodide"], ids=["native", "pyodide"])
def judge(request):
    return request.getfixturevalue(request.param)
