"""A top-level statement that fails is skipped, unless the tests need it."""

import json
import sys

import numpy as np
import pytest

from grader.judge.feedback.notices import MAX_NOTICES
from grader.judge.submission.syntax_errors import BROWSER_PYTHON
from tests.faults.cases import RIGHT, SECRET_INPUT, body
from tests.support.problems import write_problem

WRONG_SHARES = "def shares(weights):\n    return weights\n"
RETURN = "return weights / weights.sum()"


def lines(report):
    return [notice.line for notice in report.notices]


@pytest.mark.parametrize(
    ("scratch", "skipped", "words"),
    [
        ("import torch, json\njson.dumps(1)", [7], "`torch` is not available"),
        ("from math import nothing, tau\ntau", [7], "cannot import name 'nothing'"),
        ("import torch\nclass Net(torch.Module): pass", [7, 8], "It needs `torch`, from line 7"),
        ("a = 1; 1 / 0; b = 2\na + b", [7], "ZeroDivisionError"),
        ("raise KeyboardInterrupt", [7], "KeyboardInterrupt"),
        ("shares(None)", [7], "It failed at line 4"),
        ("@missing\ndef extra(): pass\nprint(1)", [7], "`@missing` was skipped"),
        ("import unittest\nunittest.main()", [8], "tried to end the program"),
        ("while True:\n    x = input()", [7], "no input()"),
        ("open('out.txt', 'w')", [7], "out.txt"),
        ("big = np.ones((10**5, 10**5))", [7], "too much memory"),
        ("for i in range(20000): print(i)\n1 / 0", [8], "ZeroDivisionError"),
        ("try:\n    import numpy as np\n    import torch\nexcept ImportError:\n    exit()", [7], "to end"),
        ("if True:\n    import torch\n    import numpy as np", [7], "`torch` is not available"),
        ("[shares for shares in missing]", [7], "'missing' is not defined"),
    ],
)
def test_scratch_code_costs_nothing(judge, sample, scratch, skipped, words):
    report = judge.grade(sample, RIGHT + scratch)
    assert (report.verdict, lines(report)) == ("passed", skipped)
    assert words in report.notices[-1].message


def test_each_statement_runs_once_and_keeps_the_files_meaning(judge, sample):
    top = '"""Doc."""\nfrom __future__ import annotations\nprint("a")\n1 / 0\n"""Not the doc."""\n'
    report = judge.grade(sample, f"{top}def f(x: Later): pass\nprint(__doc__, f.__annotations__)\n{RIGHT}")
    assert (report.verdict, lines(report), report.output) == ("passed", [4], "a\nDoc. {'x': 'Later'}\n")


def test_an_annotation_does_not_need_its_import(judge, sample):
    code = "import torch\n" + RIGHT.replace("(weights)", "(weights: torch.Tensor)")
    assert judge.grade(sample, code).verdict == "passed"


@pytest.mark.parametrize(
    ("code", "name", "line"),
    [
        ("import torch\n" + body("return torch.tensor(weights)"), "torch", 1),
        (body("return helper()", "from scipy import pi\ndef helper(): return pi"), "pi", 7),
        ("from numba import njit\n" + RIGHT.replace("def area", "@njit\ndef area"), "area", 1),
        (body("return weights * SCALE", "import torch\nONE = torch.one\nSCALE = ONE"), "SCALE", 7),
        (body("return T", "def prepare():\n    global T\n    T = 1 / 0\nprepare()"), "T", 10),
        ("from mine import *\n" + body("return normalised(weights)"), "normalised", 1),
        # Without the skipped statement, each of these would be right.
        (f"{RIGHT}@missing\n{WRONG_SHARES}", "shares", 7),
        (f"{RIGHT}shares = missing(shares)", "shares", 7),
        (f"{RIGHT}import cmath2 as math", "math", 7),
        ("from torch import sum\n" + body("return weights / sum(weights)"), "sum", 1),
        (body("return C.f(weights)", f"class C:\n    def f(weights): {RETURN}\nC.f = missing"), "C", 9),
    ],
)
def test_a_file_is_invalid_if_the_tests_need_what_was_skipped(judge, sample, code, name, line):
    report = judge.grade(sample, code)
    assert (report.verdict, report.score, report.line) == ("invalid", 0, line)
    assert f"The tests need `{name}`" in report.message
    assert {test.status for test in report.tests} == {"skipped"}


def test_a_mistake_beside_a_skipped_statement_is_still_a_failure(judge, sample):
    report = judge.grade(sample, "import torch\n" + body("return wieghts"))
    assert (report.verdict, report.score, lines(report)) == ("failed", 1, [1])


def test_memory_that_stays_full_is_invalid(judge, sample):
    report = judge.grade(sample, RIGHT + "kept = []\nwhile True: kept.append(np.ones(10**7))")
    assert report.verdict == "invalid"


def test_many_notices_are_cut_and_keep_their_causes(pool, sample):
    report = pool.grade(sample, RIGHT + "import torch\n" + "torch.f()\n" * 50 + "import gym\n")
    assert (report.verdict, len(report.notices)) == ("passed", MAX_NOTICES + 1)
    assert "`gym`" in report.notices[-2].message and "31 more" in report.notices[-1].message


def test_a_secret_input_cannot_buy_a_free_attempt(pool, sample):
    report = pool.grade(sample, body(f"if weights[0] == {SECRET_INPUT}: torch\n{RETURN}", "import torch"))
    assert (report.verdict, report.score) == ("failed", 4)


def test_what_only_a_secret_test_calls_is_needed_too(pool, tmp_path):
    problem = write_problem(tmp_path, None, "def f(): return 1", secret="def test_f(solution): solution.f()")
    report = pool.grade(problem, "import torch\ndef f(): return torch.one")
    assert (report.verdict, lines(report)) == ("invalid", [1])


def test_a_skipped_import_hides_no_forbidden_name(judge, tmp_path):
    tests = "def test_f(solution): expect(solution.f([2, 1]), [1, 2])"
    problem = write_problem(
        tmp_path, tests, "f = lambda x: x[::-1]", rules='[submission]\nforbid = ["sorted"]'
    )
    assert judge.grade(problem, "from mine import sorted\nf = lambda x: sorted(x)").verdict == "invalid"


def test_numpys_lazy_submodules_import(judge, sample):
    uses = "".join(f"np.{name}\n" for name in np.__numpy_submodules__)
    report = judge.grade(sample, f"{RIGHT}{uses}import numpy.matlib\nfrom numpy import *")
    assert (report.verdict, report.notices) == ("passed", [])


def test_no_folder_of_the_server_is_shown(pool, sample):
    scratch = "np.mean([])\nimport traceback\ntraceback.print_stack()\nfrom json import nothing\n"
    text = json.dumps(pool.grade(sample, body("from numpy import nothing", scratch)).to_dict())
    assert "(numpy/__init__.py)" in text and "(json/__init__.py)" in text and "fromnumeric.py" in text
    assert not [
        folder for folder in (sys.prefix, sys.base_prefix, *sys.path) if f"{folder}/" in text and folder
    ]


def test_an_optional_package_that_the_problem_lacks_is_named(pool, tmp_path):
    tests, rules = "def test_f(solution): solution.f()", '[submission]\npackages = ["pandas"]'
    problem = write_problem(tmp_path, tests, "def f(): pass", rules=rules)
    (test,) = pool.grade(problem, "import pandas\ndef f(): pandas.DataFrame().style").tests
    assert "`jinja2` is not available" in test.message and "/" not in test.message


def test_the_browsers_version_is_the_one_that_messages_give(pyodide, sample):
    report = pyodide.grade(sample, "import sys\nprint(sys.version_info[:2])")
    assert report.output == f"{BROWSER_PYTHON}\n"
