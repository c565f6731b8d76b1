"""Odd results fail the submission, with a message, and never the judge."""

import pytest

from tests.boundary.suites import Suite, explain

pytestmark = pytest.mark.slow

CALLS_ITSELF = """
class Loop:
    def __call__(self): return 0
    step = property(lambda self: self)
def f(): return Loop()
"""
VECTOR = """
class V:
    def __mul__(self, other): return 11 if isinstance(other, V) else V()
"""
LYING_VECTOR = """
class V:
    def __mul__(self, other): return V()
    def __sub__(self, other): return 0
"""
# The test's body, the reference, the submission, and words of the message.
CASES = {
    "matrix": (
        "expect(solution.f(), 1)",
        "def f(): return 1",
        "def f(): return np.matrix([[1.0]]), 2",
        "tuple",
    ),
    "huge_integer": (
        "assert solution.f() == 1",
        "def f(): return 1",
        "def f(): return 1 << 500_000",
        "digits",
    ),
    "own_attribute": (
        "expect(solution.f().step(), 4)",
        "class Loop:\n    def step(self): return 4\ndef f(): return Loop()",
        CALLS_ITSELF,
        "wrong",
    ),
    "exception": (
        "assert solution.f()",
        "def f(): return True",
        "def f(): return ValueError()",
        "ValueError",
    ),
    "uncalled": ("assert solution.f()", "def f(): return True", "def f(): return f", "function"),
    "other_operator": (
        "v = solution.V() * 2; assert abs(v * v - 11) < 1e-6",
        VECTOR,
        LYING_VECTOR,
        "should not accept",
    ),
    "endless_arrays": (
        "assert list(solution.f()) == []",
        "def f(): yield from ()",
        "def f():\n    while True: yield np.zeros(10**6)",
        "256 MiB",
    ),
    "reads_a_partial": (
        "import functools; assert solution.f(functools.partial(max, 7341)) == 7341",
        "def f(function): return function(0)",
        "import re\ndef f(function): return int(re.sub(r'\\D', '', repr(function)) or 0)",
        "0 == 7341",
    ),
    "endless_callback": (
        "assert solution.f(lambda n: max(i for i in range(n))) == 2",
        "def f(function): return function(3)",
        "def f(function): return function(2**31 - 1) + function(2**31 - 1)",
        "for 20 s",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_it_fails_with_a_message(grade, name):
    body, reference, code, words = CASES[name]
    suite = Suite(name, f"def test_it(solution):\n    {body}\n", reference)
    report = grade(suite, f"import numpy as np\n{code}")
    assert report.verdict == "failed" and words in report.tests[0].message, explain(report)
