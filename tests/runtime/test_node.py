"""The browser's bundle under Node."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from grader.runtimes.browser.node_pool import PyodidePool, RuntimeUnavailable
from tests.faults.cases import CASES, RIGHT, body
from tests.support.processes import descendants_with

pytestmark = pytest.mark.slow

BY_NAME = {case.name: case for case in CASES}


@pytest.fixture(scope="module")
def pyodide(pool):
    with PyodidePool(1, pool.browser_payload) as pyodide:
        yield pyodide


@pytest.mark.parametrize("name", ["long sleep", "the real os._exit", "cached recursion", "huge array", "NaN"])
def test_fault(pyodide, sample, name):
    BY_NAME[name].verify(pyodide.grade(sample, BY_NAME[name].code).to_dict())


def test_the_watchdog_ends_what_python_cannot(pyodide, sample):
    assert "top level" in pyodide.grade(sample, "sum(iter(int, 1))").message


def test_each_thread_gets_its_own_report(pyodide, sample):
    codes = [RIGHT + f"print({number})" for number in range(6)]
    with ThreadPoolExecutor(3) as threads:
        reports = list(threads.map(lambda code: pyodide.grade(sample, code), codes))
    assert [(report.verdict, report.output) for report in reports] == [("passed", f"{n}\n") for n in range(6)]


def test_examples_are_drawn_alike_in_both_runtimes(pyodide, pool, sample):
    code = body("print(weights.tolist())\nreturn weights / weights.sum()")
    native, browser = pool.grade(sample, code, secret=False), pyodide.grade(sample, code)
    assert browser.output.count("\n") == 7
    assert browser.to_dict() == native.to_dict() | {"runtime": "pyodide"}


def test_a_killed_process_is_no_mark_and_is_replaced(pool, sample):
    of_other_pools = set(descendants_with("node.mjs"))
    with PyodidePool(1, pool.browser_payload) as pyodide:
        pyodide.grade(sample, RIGHT)
        (node,) = set(descendants_with("node.mjs")) - of_other_pools
        node.suspend()
        with ThreadPoolExecutor(1) as thread:
            pending = thread.submit(pyodide.grade, sample, RIGHT)
            with pytest.raises(TimeoutError):
                pending.result(0.5)
            node.kill()
        assert (pending.result().verdict, pending.result().score) == ("grader_error", None)
        assert pyodide.grade(sample, RIGHT).verdict == "passed"


def test_without_node_it_says_so(pool, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(RuntimeUnavailable, match=r"Node\.js"):
        PyodidePool(1, pool.browser_payload)
