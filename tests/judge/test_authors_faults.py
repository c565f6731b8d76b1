"""What a test cannot do is its author's fault. What a submission brings about is not."""

import json

import numpy as np
import pytest

from grader.judge.submission import environment
from tests.support.problems import write_problem

SUBCLASS = """
    def test_square(solution):
        class Square(solution.Shape):
            pass
"""
SHAPE = "class Shape:\n    pass\ndef one():\n    return 1\n"
ONE = "def test_one(solution):\n    assert solution.one() == 1\n"


def test_a_fault_in_a_secret_test_stops_only_the_gradings_that_run_it(pool, tmp_path):
    secret = "def test_same(solution):\n    big = 271828\n    assert solution.same(big) is big\n"
    reference = f"{SHAPE}def same(x):\n    return x\n"
    problem = write_problem(tmp_path, ONE, reference, secret=secret)
    report = pool.grade(problem, reference)
    assert (report.verdict, report.score) == ("grader_error", None)
    assert "test_secret.py:8" in report.message and "271828" not in report.message
    assert "271828" in pool.faults(problem)[0]["detail"]
    assert pool.grade(problem, reference, secret=False).verdict == "passed"
    assert "test_same" not in json.dumps(pool.browser_payload(problem))


def test_wrong_code_gets_no_mark_from_a_test_at_fault(grade):
    assert grade(SUBCLASS, "", reference=SHAPE).verdict == "grader_error"


def test_a_limit_that_only_the_submission_meets_is_its_own_failure(grade):
    hidden = (
        "def test_twice(solution):\n    data = solution.make()\n    assert solution.size(data, data + b'.')\n"
    )
    reference = "def make():\n    return b'x'\ndef size(*parts):\n    return len(parts)\n"
    report = grade(hidden, reference.replace("b'x'", "bytes(20 << 20)"), reference=reference)
    assert (report.verdict, report.tests[0].status) == ("failed", "error")


@pytest.mark.parametrize(
    "between", ["log.add('theirs')", "others = [solution.Log().keep([n]) for n in range(70)]"]
)
def test_a_write_that_would_be_lost_is_refused(grade, between):
    hidden = f"""
        def test_write(solution):
            log = solution.Log()
            lines = log.lines
            {between}
            lines.append("mine")
            log.add("last")
    """
    code = """
        class Log:
            def __init__(self): self.lines = []
            def add(self, line): self.lines.append(line)
            def keep(self, lines): self.lines = lines
    """
    report = grade(hidden, code)
    assert report.verdict == "grader_error" and "the change is lost" in report.message


def test_may_change_arguments_is_off_by_default_and_part_of_the_version(pool, tmp_path):
    hidden = (
        "def test_sort(solution):\n    items = [2, 1]\n    solution.sort(items)\n    assert items == [1, 2]\n"
    )
    code = "def sort(items):\n    items.sort()\n"
    default, off, on = (
        write_problem(tmp_path, hidden, code, limits=setting)
        for setting in ("", *(f"[submission]\nmay_change_arguments = {flag}" for flag in ("false", "true")))
    )
    assert default.version == off.version != on.version
    assert "changed its argument `items`" in pool.grade(off, code).tests[0].message
    assert pool.grade(on, code).verdict == "passed"
    assert pool.grade(on, "def sort(items):\n    items.append(0)\n").tests[0].detail.call == "sort([2, 1])"


def test_a_numpy_that_cannot_be_seeded_is_reported(monkeypatch):
    assert environment.seeding_warning() is None
    monkeypatch.setattr(environment, "_NUMPY_SEEDING", {})  # As if NumPy took its seeds from elsewhere.
    assert f"NumPy {np.__version__} does not let" in environment.seeding_warning()
