"""`forbid`: honest use is found at its line, and nothing else is."""

import ast
import subprocess
import sys

import pytest

from grader.course import CourseError
from grader.judge.submission import forbid
from grader.judge.wire.error_info import JudgeError
from tests.support.problems import write_problem

FORBIDDEN = ["sorted", "sum", ".sort", "numpy.sort", "numpy.linalg", "heapq", "for", "while"]


def breach(code):
    try:
        forbid.check(ast.parse(code), FORBIDDEN)
    except JudgeError as error:
        return error.info.key, error.info.frames[0][0]


@pytest.mark.parametrize(
    ("code", "entry", "line"),
    [
        ("def f(x):\n    return sorted(x)", "sorted", 2),
        ("\norder = sorted", "sorted", 2),
        ("map(sorted, rows)", "sorted", 1),
        ("import builtins as b\nb.sorted(x)", "sorted", 2),
        ("from builtins import sorted as s", "sorted", 1),
        ("sorted = sorted", "sorted", 1),
        ("sum = sum(x)", "sum", 1),
        ("def f(sum=sum): return sum([])", "sum", 1),
        ("def f():\n    sum = 0\ndef g(x):\n    return sum(x)", "sum", 4),
        ("class A:\n    def sum(self):\n        return sum(self.x)", "sum", 3),
        ("f'{sum(x)}'", "sum", 1),
        ("from math import *\nsum(x)", "sum", 2),
        ("(x\n  .copy()\n  .sort())", ".sort", 3),
        ("list.sort(x)", ".sort", 1),
        ("import numpy as np\nnp.ndarray.sort(x)", ".sort", 2),
        ("class A:\n    def sort(self):\n        self.items.sort()", ".sort", 3),
        ("import numpy as np\n\nnp.sort(x)", "numpy.sort", 3),
        ("def f(x):\n    return n.sort(x)\nimport numpy as n", "numpy.sort", 2),
        ("def f(x):\n    import numpy\n    return numpy.sort(x)", "numpy.sort", 3),
        ("from numpy import sort as order", "numpy.sort", 1),
        ("from numpy import *\nsort(x)", "numpy.sort", 2),
        ("import numpy as np\nnp.linalg.inv(x)", "numpy.linalg", 2),
        ("from numpy.linalg import inv", "numpy.linalg", 1),
        ("import numpy.linalg as la", "numpy.linalg", 1),
        ("import os, heapq as h", "heapq", 1),
        ("from heapq import *", "heapq", 1),
        ("x = 1\nfor i in x: pass", "for", 2),
        ("x = [i\n  for i in y]", "for", 2),
        ("def f():\n    while 0: pass\n    sorted(x)", "while", 2),
    ],
)
def test_a_breach_is_found_at_its_line(code, entry, line):
    assert breach(code) == (entry, line)


@pytest.mark.parametrize(
    "code",
    [
        "# sorted(x)\n'''for x in sorted: heapq'''",
        "is_sorted = resorted = 1\nx.sorted()\nf(sorted=True)",
        "def f(x):\n    sum = 0\n    sum += x\n    return sum",
        "sum = 0\nprint(sum)",
        "def f(sum):\n    return lambda: sum",
        "def f(x):\n    return sorted(x)\ndef sorted(x):\n    return x",
        "def start():\n    global sum\n    sum = 0\ndef f():\n    return sum",
        "class A:\n    def sort(self): pass\n    def f(self):\n        self.sort()",
        "def sort(x): pass\nsort(x)",
        "import numpy as np\nnp.sum(x), x.sum(), np.argsort(x), np.sort_complex(x)",
        "from numpy import sum\nsum(x)",
        "from numpy import *\nsum(x)",
        "import helpers\nhelpers.sort(x)",
        "def f(heapq): return heapq.pop()",
        "def f(x: sorted) -> sum: pass",
        "x = " + " + ".join(["1"] * 900),
    ],
)
def test_what_only_looks_like_one_is_none(code):
    assert breach(code) is None


def test_a_submodule_that_is_not_yet_imported_has_no_methods():
    check = "forbid.check(ast.parse('import numpy as np; np.ma.sort(x)'), ['.sort'])"
    script = "import ast, sys, numpy\nfrom grader.judge.submission import forbid\n"
    script += f"print('numpy.ma' in sys.modules)\n{check}"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"


def test_the_report_is_invalid_at_the_line_and_nothing_has_run(judge, tmp_path):
    tests = "def test_it(solution): assert solution.least([2, 1]) == 1"
    problem = write_problem(tmp_path, tests, "least = min", rules='[submission]\nforbid = ["sorted"]')
    report = judge.grade(problem, "print('ran')\ndef least(x):\n    return sorted(x)[0]")
    assert (report.verdict, report.line, report.column, report.output) == ("invalid", 3, 12, "")
    assert report.message.startswith("This problem does not allow `sorted`.\nLine 3, column 12:")
    assert judge.grade(problem, "least = min").verdict == "passed"


@pytest.mark.parametrize(
    ("entry", "advice"),
    [("sorted()", "cannot be forbidden"), ("**", "one of assert"), ("np.sort", "numpy.sort")],
)
def test_an_entry_that_would_forbid_nothing_is_refused(tmp_path, entry, advice):
    with pytest.raises(CourseError, match=advice):
        write_problem(tmp_path, "", "", rules=f'[submission]\nforbid = ["{entry}"]')


def test_a_variable_under_the_main_guard_does_not_hide_a_call():
    guard = "\nif __name__ == '__main__':\n    sum = 0\n    print(sum)"
    assert breach("def f(x):\n    return sum(x)" + guard) == ("sum", 2)
    assert breach("def f(x):\n    return sum + x" + guard) is None


def test_a_function_is_found_under_each_of_its_names_but_a_namesake_is_not():
    import networkx  # noqa: F401
    import numpy.ma  # noqa: F401

    code = "from networkx.algorithms.shortest_paths import shortest_path"
    with pytest.raises(JudgeError, match="shortest_path"):
        forbid.check(ast.parse(code), ["networkx.shortest_path"])
    assert breach("import numpy as np\nnp.ma.sort(x)") is None
