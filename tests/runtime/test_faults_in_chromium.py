"""The table of faults in real Chromium, one after another in one page."""

import pytest

from tests.faults.cases import CASES, RIGHT, Case, body, invalid, shares_get
from tests.support.problems import write_problem

SWALLOWS = """
    print("about to spin")
    while True:
        try:
            while True: pass
        except BaseException: pass
"""
# These never hear the worker's signal, or kill the interpreter.
WORSE = [
    Case("loop that catches everything", body(SWALLOWS), shares_get("timeout", "0.5 s")),
    Case("loop outside Python", RIGHT + "sum(iter(int, 1))\n", invalid("top level", "0.5 s")),
    Case("exit at top level", RIGHT + "import posix\nposix._exit(0)\n", invalid("os._exit()")),
    Case("writes a file", body("open('/tmp/kept', 'w')"), shares_get("error", "cannot use files")),
    Case("abort", RIGHT + "import os\nos.abort()\n", invalid("crashed")),
]


@pytest.fixture(scope="module")
def hurried(pool, sample):
    """The table's own time limit, for code that never ends."""
    return pool.browser_payload(sample)


@pytest.mark.parametrize("case", CASES + WORSE, ids=lambda case: case.name)
def test_fault(python, payload, hurried, case):
    endless = any(sign in case.code for sign in ("while True", "sleep(", "iter(int"))
    # This one ends at the memory limit, however slowly the machine hands out pages.
    fills_memory = case.name == "appending arrays for ever"
    report = python.grade(hurried if endless and not fills_memory else payload, case.code)
    case.verify(report)
    assert report["runtime"] == "pyodide"
    if report["verdict"] != "invalid":
        assert [result["id"] for result in python.results] == [test["id"] for test in report["tests"]]
    assert python.grade(payload, RIGHT)["verdict"] == "passed"


def test_an_endless_loop_is_shown_by_its_line(python, hurried):
    report = python.grade(hurried, body("print('before')\nwhile True: pass"))
    assert [frame["line"] for frame in report["tests"][0]["detail"]["frames"]] == [5]
    assert report["output"] == "before\n" * 2


def test_what_a_terminated_worker_printed_is_kept(python, hurried):
    report = python.grade(hurried, RIGHT + "print('last words')\nsum(iter(int, 1))\n")
    assert (report["verdict"], report["output"]) == ("invalid", "last words\n")


def test_a_failing_property_is_shrunk_as_on_the_server(python, pool, tmp_path):
    hidden = """
        @given(st.lists(st.integers(0, 1000), min_size=1))
        def test_largest(solution, values):
            expect(solution.largest(values), max(values))
    """
    problem = write_problem(tmp_path, hidden, "largest = max")
    code = "def largest(values):\n    return min(max(values), 99)\n"
    (test,) = python.grade(pool.browser_payload(problem), code)["tests"]
    assert test["detail"]["call"] == "largest([100])"
    assert test["message"] == pool.grade(problem, code).tests[0].message


def test_a_changed_test_replaces_the_old_one(python, pool, tmp_path):
    for number, verdict in ((1, "passed"), (2, "failed")):
        hidden = f"def test_it(solution): expect(solution.f(), {number})"
        problem = write_problem(tmp_path / str(number), hidden, f"f = lambda: {number}")
        assert python.grade(pool.browser_payload(problem), "f = lambda: 1")["verdict"] == verdict


def test_tests_that_cannot_load_here_are_no_mark(python, pool, payload, tmp_path):
    problem = write_problem(tmp_path, "import rich\ndef test_it(solution): pass", "")
    report = python.grade(pool.browser_payload(problem), "")
    assert (report["verdict"], report["score"]) == ("grader_error", None)
    assert "test_hidden.py:6: ModuleNotFoundError: No module named 'rich'" in report["message"]
    assert python.grade(payload, RIGHT)["verdict"] == "passed"
