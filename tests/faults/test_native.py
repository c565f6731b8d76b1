import pytest

from tests.faults.cases import CASES, body, write_sample
from tests.support.problems import write_problem


@pytest.fixture(scope="module")
def problem(tmp_path_factory):
    return write_sample(tmp_path_factory.mktemp("course"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_submission(pool, problem, case):
    case.verify(pool.grade(problem, case.code).to_dict())


def test_time_out_shows_the_line_and_the_prints(pool, problem):
    report = pool.grade(problem, body("print('before')\nwhile True:\n    try: pass\n    except: pass"))
    assert report.tests[0].detail.frames[0].line in (5, 6)
    assert "before" in report.output


def test_third_call_times_out_without_running(pool, problem):
    report = pool.grade(problem, body("print('ran')\nwhile True: pass"))
    assert report.output.count("ran") == 2
    assert "twice" in report.tests[2].message
    assert report.tests[-1].status == "timeout"


def test_code_that_ignores_the_signal_is_still_stopped(pool, problem):
    code = body("import signal\nsignal.signal(signal.SIGUSR1, signal.SIG_IGN)\nwhile True: pass")
    assert pool.grade(problem, code).tests[0].status == "timeout"


def test_stack_overflow_is_called_recursion(pool, problem):
    top = "import sys, functools\nsys.setrecursionlimit(10**8)\ndown = functools.cache(lambda n: down(n + 1))"
    test = pool.grade(problem, body("return down(0)", top)).tests[0]
    assert test.status in ("crashed", "error")
    assert "recursion" in test.message


def test_many_short_sleeps_run_out_of_time(pool, tmp_path):
    hidden = "def test_many(solution):\n    for _ in range(2000):\n        solution.f()\n"
    problem = write_problem(tmp_path, hidden, "f = int", limits="cpu_seconds = 0.5")
    report = pool.grade(problem, "import time\ndef f():\n    time.sleep(0.01)\n")
    assert report.tests[0].status == "timeout"
