"""Advice on slips whose own error does not name the cause, and silence where it would be wrong."""

import sys

import pytest

from grader.judge.submission.explain import explain
from grader.judge.submission.source import Source

OLDER = sys.version_info < (3, 12)


def advice(code):
    text = f"import math, numpy as np\na = np.ones(3)\n{code}"
    with pytest.raises(Exception) as caught:
        exec(Source(text, "solution.py").code, {})
    return explain(caught.value, "solution.py", text).summary.partition("\n")[2]


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("a ^ 2", "a power is `**`"),
        ("0.5 ^ 2", "a power is `**`"),
        ("a > 0 & a < 2", "bind tighter"),
        ("max(a, 0)", "`np.maximum`"),
        ("np.max(a, 0.5)", "`np.maximum` compares"),
        ("np.min(a, a)", "`np.minimum` compares"),
        ("math.exp(a)", "`np.exp`"),
        ("list(a)[2 / 2]", "`//`"),
        ("range(a.sum())", "`//`"),
        ("a[np.zeros(2)]", "`dtype=int`"),
        ("b = np.arange(3)\nb /= 2", "`dtype=float`"),
        ("np.arange(1, 3) ** -1", "a float first"),
        ("np.zeros(3, 4)", "one tuple"),
        ("a / a.max", "not called"),
        ("a(0)", "`a[i]`"),
        ("[1.0] * 0.5", "not of a list"),
        ("true", "`True`"),
        ("deque()", "from collections import deque"),
        ("display(a)", "only in a notebook"),
        ("a²", "a power is `**`"),
        ("if a: pass\nelse if a: pass", "`elif`"),
        ("a && a", "`and`"),
        ("a\0", "Save it as UTF-8"),
        ("a++", "`+= 1`"),
        ("if a:\n\tb = 1\n        b = 2", "both tabs and spaces"),
        ("if a:\n\tb = 1\n    b = 2", "both tabs and spaces"),
        ("if a:\n    b = 1\n  \tb = 2", "both tabs and spaces"),
    ],
)
def test_the_cause_is_named(code, words):
    assert words in advice(code)


@pytest.mark.parametrize(
    "code",
    [
        "{1} ^ [1]",
        "print()()",
        "if a:\n\t\tb = 1\n\tb = 2",
        "if a:\n    b = 1\n\t\n  b = 2",
        "a['x']",
        "range('3')",
        "1 / 0",
        "print('a && b' 1)",
        'print(f"{a["x"}")',
        'print(f"{a +}")',
        'print(f"{a} "x"")',
        "try: pass\nexcept ValueError, e: pass\n1 / 0",  # Python 3.14 accepts the comma.
        "print('don't')",
    ],
)
def test_no_advice_is_given_that_could_be_wrong(code):
    assert advice(code) == ""


@pytest.mark.parametrize(
    "code",
    [
        'f"{ {"k": 1}["k"]:.2f} and {a!r}"',
        "f'{\"\\n\".join([])}'",
        'f"{a +\n a}"',
        "type Vector = list",
        "def first[T](x: T): pass",
        "from itertools import batched",
        "math.sumprod([1], [2])",
    ],
)
def test_what_needs_python_3_12_says_so(code):
    said = advice(f"{code}\n1 / 0")
    assert ("needs Python 3.12. The server's Python is older" in said) == OLDER
