"""The table of faults in real Chromium, one after another in one page."""

from textwrap import dedent

import pytest

from tests.faults.cases import CASES, RIGHT, Case, body, invalid, shares_get
from tests.support.problems import write_problem

pytestmark = pytest.mark.slow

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
    Case("writes a file", body("open('/tmp/kept', 'w')"), shares_get("error", "It cannot write")),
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


MANY_CALLS = """
    def test_before(solution):
        for n in range(50): solution.f(n)
    def test_unlucky(solution):
        for n in range(100, 150): solution.f(n)
    def test_after(solution):
        for n in range(200, 250): solution.f(n)
"""


@pytest.mark.parametrize(
    ("statement", "status"),
    [("sum(iter(int, 1))", "timeout"), ("__import__('posix')._exit(0)", "crashed")],
    ids=["hang", "exit"],
)
def test_a_death_among_quick_calls_is_traced_to_its_call(python, pool, tmp_path, statement, status):
    problem = write_problem(tmp_path, MANY_CALLS, "f = int", limits="cpu_seconds = 0.5")
    code = f"def f(n):\n    if n == 130:\n        print('at', n)\n        {statement}\n"
    report = python.grade(pool.browser_payload(problem), code)
    assert [test["status"] for test in report["tests"]] == ["passed", status, "passed"]
    assert (report["tests"][1]["detail"]["call"], report["output"]) == ("f(130)", "at 130\n")


def test_growth_in_a_call_that_python_cannot_stop_is_called_memory(python, pool, tmp_path):
    problem = write_problem(
        tmp_path, "def test_it(solution): solution.f()", "f = int", limits="cpu_seconds = 1"
    )
    code = """
        import time
        def f():
            kept = []
            while True:
                try:
                    while True:
                        kept.append(bytes(500_000))
                        time.sleep(0.005)
                except BaseException: pass
    """
    assert python.grade(pool.browser_payload(problem), dedent(code))["tests"][0]["status"] == "memory"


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
