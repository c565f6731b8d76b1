"""The first line that made a NaN or an infinity, in real Pyodide. The code is model-written.

In each case, a comment marks every line that must be named. No other may be.
"""

import re

import pytest

from tests.support.debugger import Recording

pytestmark = pytest.mark.slow

HEAD = "import math, heapq, collections, numpy as np\n"
ZEROS, SOME_ZERO = "np.zeros(2)", "np.array([0.0, 2.0])"
MADE = {
    "stored": ("q = p / p.sum()  # NaN\n    return q * 2", ZEROS),
    "returned": ("q = p + 0\n    return np.log(q)  # infinity", SOME_ZERO),
    "attribute": ("class A: pass\n    a = A()\n    a.w = p / len([])  # infinity", "np.ones(2)"),
    "element": ("t = np.zeros(200_000)\n    t[77_777] = np.sqrt(p)  # NaN", "-1.0"),
    "element among sentinels": ("t = np.full(4, np.inf)\n    t[1] = p * 1e308  # infinity", "100.0"),
    "appended": ("out = []\n    out.append(np.mean(p))  # NaN", "[]"),
    "in place": ("p /= p.sum()  # NaN", ZEROS),
    "into out": ("q = np.ones(2)\n    np.divide(q, p, out=q)  # infinity", ZEROS),
    "comprehension": ("return [np.log(x) for x in p]  # NaN", "[1.0, -1.0]"),
    "generator expression": ("return sum(np.log(x) for x in p)  # NaN", "[1.0, -1.0]"),
    "from sentinels": ("low, high = -math.inf, math.inf\n    return (low + high) / 2  # NaN", "0"),
    "beside a NaN argument": ("return 1 / p  # infinity", "np.array([np.nan, 0.0])"),
    "conversion": ("return np.array(p, dtype=float)  # NaN", "[1, None]"),
    "statement of several lines": ("w = (\n        1\n        + np.log(p)  # infinity\n    )", ZEROS),
    "one from the other": ("e = np.exp(p)  # infinity\n    return e / e.sum()  # NaN", "np.array([1e3])"),
    "in a helper": ("def g(x):\n        return np.log(x)  # infinity\n    return 2 * g(p)", ZEROS),
    "as an argument": ("def g(x):\n        return x + 1\n    return g(1 / p)  # infinity", ZEROS),
    "never stored": ("return np.random.default_rng().choice(len([3, 4]), p=p / p.sum())  # NaN", ZEROS),
    "in a condition": ("if p[0] / p[1] > 1:  # NaN\n        return 1", ZEROS),
    "printed": ("print(f'{p / p:.2f}')  # NaN", "np.float64(0)"),
    "property": (
        "class A:\n        n = property(lambda _: 0)\n    a = A()\n    q = p / a.n  # NaN",
        ZEROS,
    ),
    "only the first": ("for _ in range(2):\n        a = p / p  # NaN\n        b = p / p", ZEROS),
}
NOT_MADE = {
    "argument": ("q = p * 2\n    return q.sum()", "np.array([np.inf, np.nan])"),
    "sentinel": ("best = float('inf')\n    for x in p:\n        best = min(best, x)\n    return -best", "[]"),
    "filled": ("t = np.full(8, -np.inf)\n    u = [math.nan] * 2\n    return max(t[1], t[2]) * 2", "0"),
    "default": ("def g(cap=np.inf):\n        return cap\n    return g() + 1", "0"),
    "constructor": ("class A:\n        def __init__(s):\n            s.t = [np.inf]\n    a = A()", "0"),
    "written by a helper": ("def g(x):\n        x[0] = np.inf\n    g(p)", ZEROS),
    "taken out": ("h = [np.inf]\n    x = heapq.heappop(h) + 1", "0"),
    "iterator": ("it = iter(p)\n    x = next(it) * 2", "[np.nan]"),
    "factory": ("d = collections.defaultdict(lambda: math.inf)\n    x = d[1] + 1", "0"),
    "text": ("return float(p)", "'-Infinity'"),
    "guarded": ("return np.where(p > 0, 1 / p, 0)", SOME_ZERO),
    "branch not taken": ("return p / p.sum() if p.any() else p", ZEROS),
    "branch on one line": ("if p.any(): p = 1 / p\n    p = p + 1; q = 1 / p", ZEROS),
    "changed by an earlier call": (
        "def g():\n        p[:] = 1\n        return 0\n    return g() + 1 / p",
        ZEROS,
    ),
    "class constant": ("class A:\n        BIG = np.inf\n    a = A()\n    return type(a).BIG + 1", "0"),
    "integers": ("return np.arange(3) // p", "0"),
    "far down a long list": ("return max(p) + 1", "[0.0] * 5000 + [np.inf]"),
}


@pytest.mark.parametrize("name", [*MADE, *NOT_MADE])
def test_names_the_line_that_made_it_and_no_other(python, name):
    body, argument = (MADE | NOT_MADE)[name]
    code = f"{HEAD}def f(p):\n    {body}\n"
    marked = {
        (mark[1], number)
        for number, line in enumerate(code.split("\n"), 1)
        if (mark := re.search(r"# (\w+)$", line))
    }
    assert bool(marked) == (name in MADE)
    recording = Recording(python, code, f"f({argument})")
    assert recording.index("call", 2)
    assert {(found["what"], found["line"]) for found in recording.ending["non_finite"]} == marked


def test_gives_the_operation_and_the_step_before_it(python):
    code = f"{HEAD}def f(p):\n    return 2 * (p / p.sum())"
    recording = Recording(python, code, f"f(np.ones(2))\nf({ZEROS})")
    (found,) = recording.ending["non_finite"]
    assert (found["operation"], found["step"]) == ("p / p.sum()", recording.index("line", 3, nth=1))


def test_says_when_the_run_is_too_long_to_search(python):
    code = f"{HEAD}def f(p):\n    for _ in range(20_000):\n        p[0] = max(p[:2] * p.size)"
    assert not Recording(python, code.replace("20_000", "2"), "f(np.zeros(10**6))").ending["search_cut"]
    assert Recording(python, code, "f(np.zeros(10**6))").ending["search_cut"]


def test_a_programs_input_is_not_blamed(python):
    recording = Recording(python, "x = float(input())\ny = x * 2\nz = y - y", stdin="inf\n")
    assert [(found["what"], found["line"]) for found in recording.ending["non_finite"]] == [("NaN", 3)]
