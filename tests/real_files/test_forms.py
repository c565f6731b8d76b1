"""Skipping, in programs and in shared tests."""

import pytest

from tests.forms.shared_problem import shared
from tests.support.authoring import notebook
from tests.support.problems import write_problem

pytestmark = pytest.mark.slow

DOUBLE = "print(2 * int(input()))\n"
PRICE = "def price(): return 6\n"
BY_PATH = """
import importlib.util
spec = importlib.util.spec_from_file_location("shop", "shop.py")
shop = importlib.util.module_from_spec(spec)
spec.loader.exec_module(shop)
def test_price(): assert shop.price() == 6
"""


@pytest.fixture(scope="module", params=["isolated", "shared", "imported"])
def program(request, tmp_path_factory):
    root = tmp_path_factory.mktemp("program")
    tests = "def test_it(solution): assert run_program(solution, stdin='4') == '8\\n'"
    if request.param == "isolated":
        return write_problem(root, tests, DOUBLE)
    if request.param == "shared":
        return shared(root, f"from grader.testing import run_program\n{tests}", DOUBLE)
    tests = """
        def test_it(monkeypatch, capsys):
            monkeypatch.setattr("builtins.input", lambda: "4")
            import shop
            assert capsys.readouterr().out == "8\\n"
    """
    return shared(root, tests, DOUBLE)


def test_a_program_skips_only_its_imports(judge, program):
    for code, verdict, notices in [
        ("import torch\n" + DOUBLE, "passed", 1),
        (f"```python\n{DOUBLE}```", "passed", 1),
        (notebook("!pip install a", "import torch", DOUBLE), "passed", 1),
        (notebook("%%writefile main.py\n" + DOUBLE, "!python main.py"), "passed", 0),
        (DOUBLE + "1 / 0", "failed", 0),
        ("missing\n" + DOUBLE, "failed", 0),
        ("import torch\nprint(torch.eight)", "invalid", 1),
    ]:
        report = judge.grade(program, code)
        assert (report.verdict, len(report.notices)) == (verdict, notices), code


@pytest.mark.parametrize(
    "tests",
    [
        "from shop import price\ndef test_price(): assert price() == 6",
        "from shop import *\ndef test_price(): assert price() == 6",
        "def test_price():\n    import shop\n    assert shop.price() == 6",
        "def test_price(solution): assert solution.price() == 6",
        BY_PATH,
    ],
)
def test_shared_tests_skip_however_they_import(judge, tmp_path, tests):
    problem = shared(tmp_path, tests, PRICE, limits="cpu_seconds = 0.5")
    for code, verdict, notices in [
        (f"import torch\n{PRICE}exit()", "passed", 2),
        (notebook(PRICE, "while True: pass"), "passed", 1),
        (notebook("%%writefile shop.py\n" + PRICE), "passed", 0),
        (f"import torch\n@torch.jit\n{PRICE}", "invalid", 2),
        ("import torch\ndef price(): return torch.six", "invalid", 1),
        ("import torch\ndef price(): return 5", "failed", 1),
    ]:
        report = judge.grade(problem, code)
        assert (report.verdict, len(report.notices)) == (verdict, notices), code


def test_a_shared_suite_that_is_all_secret_still_gives_notices(pool, tmp_path):
    problem = shared(tmp_path, None, PRICE, secret="import shop\ndef test_price(): assert shop.price() == 6")
    report = pool.grade(problem, f"import torch\n{PRICE}")
    assert (report.verdict, [notice.line for notice in report.notices]) == ("passed", [1])


def test_forbid_covers_all_of_a_notebook_that_is_run(judge, tmp_path):
    tests, right = "def test_f(solution): expect(solution.f([2, 1]), [1, 2])", "f = lambda x: x[::-1]"
    problem = write_problem(tmp_path, tests, right, rules='[submission]\nforbid = ["sorted"]')
    for cells in (["%%time\nf = sorted"], ["\n%time f = sorted"], ["%%writefile a.py\nf = sorted"]):
        report = judge.grade(problem, notebook(*cells))
        assert report.verdict == "invalid" and "not allow `sorted`.\nCell 2, line 2" in report.message
    assert judge.grade(problem, "get_ipython().run_line_magic('time', 'f = sorted')").verdict == "invalid"
    assert judge.grade(problem, notebook(right, "%%writefile old.py\nf = sorted")).verdict == "passed"
