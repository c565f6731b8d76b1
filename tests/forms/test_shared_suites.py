"""Existing pytest and unittest files, unchanged, with `isolated = false`. The suites are model-written."""

import subprocess
import sys
from textwrap import dedent

import pytest

from grader.course import CourseError
from tests.forms.reports import failures, only_failure
from tests.forms.shared_problem import shared
from tests.support.problems import write_problem

CLOCK = dedent("""
    class Clock:
        def __init__(self, hour, minute):
            self.minutes = (hour * 60 + minute) % 1440

        def __eq__(self, other):
            return self.minutes == other.minutes

        def __str__(self):
            return "%02d:%02d" % divmod(self.minutes, 60)

        def __add__(self, minutes):
            return Clock(0, self.minutes + minutes)

    def parse(text):
        if ":" not in text:
            raise ValueError("no colon")
        return Clock(*map(int, text.split(":")))
""")
CLOCK_TESTS = """
    import unittest
    from clock import Clock, parse

    class ClockTest(unittest.TestCase):
        def test_on_the_hour(self):
            self.assertEqual(str(Clock(8, 0)), "08:00")

        def test_adding(self):
            for minutes, text in [(1, "00:01"), (61, "01:01"), (1441, "00:01")]:
                with self.subTest(minutes=minutes):
                    self.assertEqual(str(Clock(0, 0) + minutes), text)

        def test_a_subclass(self):
            class Alarm(Clock):
                pass
            self.assertEqual(Alarm(1, 2), Clock(1, 2))

        def test_bad_text(self):
            with self.assertRaises(ValueError) as caught:
                parse("noon")
            self.assertEqual(caught.exception.args[0], "no colon")

        @unittest.skip("extra credit")
        def test_seconds(self):
            self.fail()

    if __name__ == "__main__":
        unittest.main()
"""


@pytest.fixture(scope="module")
def clock(tmp_path_factory):
    mistake = '"""Midnight wraps round."""\n' + CLOCK.replace(" % 1440", "")
    return shared(
        tmp_path_factory.mktemp("clock"),
        CLOCK_TESTS,
        CLOCK,
        "clock",
        limits="cpu_seconds = 0.5",
        mistakes={"no_wrap": mistake},
    )


def test_the_reference_passes_with_the_tests_in_the_files_order(judge, clock):
    report = judge.grade(clock, CLOCK)
    assert failures(report) == {}
    assert [test.title for test in report.tests] == ["On the hour", "Adding", "A subclass", "Bad text"]


def test_a_skipped_test_is_left_out_with_a_warning(pool, clock):
    assert [(w["line"], w["text"]) for w in pool.warnings(clock)] == [
        (24, "ClockTest::test_seconds is skipped, and so left out")
    ]


def test_a_failed_subtest_is_named_with_the_tests_lines_and_gets_its_advice(judge, clock):
    report = judge.grade(clock, CLOCK.replace("% 1440", "+ 0"))
    detail = only_failure(report).detail
    assert detail.summary.startswith("'24:01' != '00:01'")
    assert detail.note == "In the subtest (minutes=1441)."
    assert detail.call.startswith("for minutes, text in") and detail.call.endswith("+ minutes), text)")
    assert (report.score, report.hint) == (3, "Midnight wraps round.")


def test_an_exception_is_shown_at_the_students_line(judge, clock):
    test = only_failure(judge.grade(clock, CLOCK.replace('raise ValueError("no colon")', "text[9]")))
    assert (test.status, test.detail.summary) == ("error", "IndexError: string index out of range")
    assert [(frame.line, frame.function) for frame in test.detail.frames] == [(17, "parse")]


def test_an_empty_file_is_told_what_it_lacks(judge, clock):
    report = judge.grade(clock, "")
    assert (report.verdict, report.score) == ("failed", 0)
    assert set(failures(report).values()) == {"Your code has no function or class named `Clock`."}


@pytest.mark.parametrize(
    ("addition", "text"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("import requests", "`requests` is not available"),
        ("input()", "no input()"),
        ("exit()", "tried to end the program"),
        ("import unittest; raise unittest.SkipTest('all')", "SkipTest"),
    ],
)
def test_a_statement_that_fails_is_skipped(judge, clock, addition, text):
    report = judge.grade(clock, CLOCK + addition)
    (notice,) = report.notices
    assert (report.verdict, notice.line) == ("passed", 19)
    assert text in notice.message


@pytest.mark.parametrize(
    ("addition", "text"), [("def (", "SyntaxError"), ("while True: pass", "more than 0.5 s")]
)
def test_a_file_that_does_not_parse_or_end_is_invalid(judge, clock, addition, text):
    report = judge.grade(clock, CLOCK + addition)
    assert (report.verdict, report.line) == ("invalid", 19)
    assert text in report.message


FALSY = "raise type('Empty', (Exception,), {'__len__': lambda self: 0})()"


@pytest.mark.parametrize(
    ("statement", "status"),
    [
        ("while True: pass", "timeout"),
        ("bytearray(2**30)", "memory"),
        ("import os; os._exit(0)", "error"),
        ("import sys; sys.exit(0)", "error"),
        ("raise KeyboardInterrupt", "error"),
        ("import unittest; raise unittest.SkipTest('later')", "error"),
        ("import pytest; pytest.xfail()", "error"),
        ("import pytest; pytest.exit('done', 0)", "error"),
        (FALSY, "error"),
    ],
)
def test_a_test_that_does_not_finish_is_not_passed_and_spares_the_others(judge, clock, statement, status):
    test = only_failure(judge.grade(clock, CLOCK.replace('raise ValueError("no colon")', statement)))
    assert (test.id, test.status) == ("ClockTest::test_bad_text", status)


SHOP = dedent("""
    import logging, time, warnings
    from prices import PRICES

    def total(items):
        return sum(PRICES[item] for item in items)

    def stamp():
        return int(time.time())

    def ask():
        logging.getLogger("shop").warning("asking")
        print("Hello,", input("Name: "))

    def first_line(path):
        with open(path) as file:
            return file.readline().strip()

    def old():
        warnings.warn("gone", DeprecationWarning)
""")
SHOP_TESTS = """
    import inspect
    from pathlib import Path
    from unittest import mock

    import pytest
    from hypothesis import given, strategies as st

    import shop
    from test_utils import cheapest

    pytestmark = pytest.mark.task(number=1)
    opened = []

    @pytest.fixture(scope="module")
    def till():
        opened.append(1)
        yield len(opened)

    @pytest.mark.parametrize("items, price", [
        ([], 0), (["tea"], 2), pytest.param(["gold"], 9, marks=pytest.mark.skip), (["tea", "jam"], 5),
    ])
    def test_total(items, price, till):
        assert shop.total(items) == price

    @pytest.mark.points(3)
    def test_basket(basket, till):
        '''A basket from conftest.py.'''
        assert (shop.total(basket), till, cheapest()) == (4, 1, "tea")

    @mock.patch("shop.time.time", return_value=7.5)
    def test_patch(clock):
        assert shop.stamp() == 7

    def test_patched_prices(monkeypatch):
        monkeypatch.setitem(shop.PRICES, "tea", 10)
        assert shop.total(["tea"]) == 10

    def test_input(capsys, caplog):
        with mock.patch("builtins.input", return_value="Bo"):
            shop.ask()
        assert capsys.readouterr().out == "Hello, Bo\\n"
        assert caplog.messages == ["asking"]

    class TestFiles:
        def test_mocked(self):
            with mock.patch("shop.open", mock.mock_open(read_data="a\\nb"), create=True):
                assert shop.first_line("nowhere") == "a"

        def test_real(self):
            assert shop.first_line(Path(__file__).parent / "data" / "notes.txt") == "café"

    def test_source():
        assert "def total" in inspect.getsource(shop.total)
        assert "shop" in shop.total.__code__.co_filename

    def test_warning(subtests):
        with subtests.test(step=1), pytest.warns(DeprecationWarning):
            shop.old()

    @given(st.lists(st.sampled_from(["tea", "jam"])), st.text())
    def test_property(items, unused):
        assert shop.total(items) == 2 * len(items) + items.count("jam")

    @pytest.mark.xfail
    def test_discount():
        assert shop.total(["tea"] * 10) == 18

    def test_skips_itself():
        pytest.importorskip("torch")
"""
SHOP_FILES = {
    "prices.py": "PRICES = {'tea': 2, 'jam': 3}",
    "test_utils.py": "from prices import PRICES\ndef cheapest(): return min(PRICES, key=PRICES.get)",
    "conftest.py": "import pytest\n@pytest.fixture\ndef basket(): return ['tea', 'tea']",
    "data/notes.txt": "café\n",
}
SHOP_SECRET = """
    from .test_hidden import till
    import shop

    def test_many(till):
        print("the secret input is 40 jams")
        assert shop.total(["jam"] * 40) == 120
"""


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return shared(tmp_path_factory.mktemp("shop"), SHOP_TESTS, SHOP, provided=SHOP_FILES, secret=SHOP_SECRET)


def test_a_pytest_suite_with_fixtures_patches_and_helpers(judge, shop):
    report = judge.grade(shop, SHOP)
    assert failures(report) == {}
    assert sum(test.max_points for test in report.tests if not test.secret) == 12


def test_a_suites_own_marks_are_not_reported_to_the_student(judge, shop):
    assert "pytest.mark.task" not in judge.grade(shop, SHOP).output


def test_plain_pytest_finds_data_beside_the_test_file_too(shop):
    command = [sys.executable, "-m", "pytest", "-q", "-k", "test_real", "test_hidden.py"]
    run = subprocess.run(command, cwd=shop.folder, capture_output=True, text=True)
    assert "1 passed" in run.stdout, run.stdout


def test_skipped_cases_and_expected_failures_are_left_out(pool, shop):
    assert [warning["text"].removesuffix(" skipped, and so left out") for warning in pool.warnings(shop)] == [
        "1 of the 4 cases of test_total is",
        "test_discount is",
        "test_skips_itself is",
    ]


def test_a_failed_case_shows_its_parameters(judge, shop):
    found = failures(judge.grade(shop, SHOP.replace("sum(PRICES[item] for", "sum(2 for")))
    assert found["test_total"].startswith("assert 4 == 5\n +  where 4 = ")
    assert "With items = ['tea', 'jam'], price = 5." in found["test_total"]
    assert "test_property" in found


def test_secret_tests_show_nothing_and_stay_off_the_browser(pool, shop):
    report = pool.grade(shop, SHOP.replace("in items)", "in items[:30])"))
    assert failures(report)["secret/test_many"] is None
    assert "secret input" not in str(report.to_dict())
    assert "test_many" not in pool.browser_payload(shop)


def test_the_hidden_tests_process_has_no_secret_test(pool, shop):
    report = pool.grade(shop, SHOP + "import linecache\nprint(sorted(linecache.cache))")
    assert "test_hidden.py" in report.output and "test_secret" not in report.output


def test_class_fixtures_run_once_and_tests_keep_unittests_order(judge, tmp_path):
    tests = """
        import unittest, shop

        def setUpModule():
            shop.log.append("module")

        class Steps(unittest.TestCase):
            @classmethod
            def setUpClass(cls):
                shop.log.append("class")

            def test_b(self):
                self.assertEqual(shop.log, ["module", "class", "a"])

            def test_a(self):
                self.addCleanup(shop.log.append, "a")
    """
    assert failures(judge.grade(shared(tmp_path, tests, "log = []"), "log = []")) == {}


@pytest.mark.parametrize("module", ["queue", "src.shop", "solution"])
def test_the_module_may_have_any_name(judge, tmp_path, module):
    tests = f"from {module} import price\ndef test_price(): assert price() == 3"
    problem = shared(tmp_path, tests, "price = lambda: 3", module)
    assert judge.grade(problem, "price = lambda: 3").verdict == "passed"
    assert judge.grade(problem, "price = lambda: 4").verdict == "failed"


def test_a_submission_cannot_lose_a_test_or_a_case(judge, tmp_path):
    tests = """
        import unittest, pytest, shop

        @pytest.mark.parametrize("size", shop.SIZES)
        def test_sizes(size):
            assert size

        @pytest.mark.skipif(not hasattr(shop, "bonus"), reason="not written")
        def test_bonus():
            pass

        if shop.SIZES[1:]:
            def test_second():
                pass

        class Parts(unittest.TestCase):
            def test_parts(self):
                with self.subTest():
                    if not hasattr(shop, "bonus"):
                        self.skipTest("not written")
    """
    report = judge.grade(shared(tmp_path, tests, "SIZES = [1, 2]\nbonus = 1"), "SIZES = [1]")
    assert (report.verdict, report.score, report.max_score) == ("failed", 0, 4)


def test_tests_that_do_not_write_get_no_pyfakefs(clock, shop):
    assert [[package.name for package in problem.packages] for problem in (clock, shop)] == [[], []]


def test_explaining_hundreds_of_failures_does_not_use_up_the_time(pool, tmp_path):
    tests = "import shop\n" + "".join(
        f"def test_{n}():\n    assert shop.f({n}) == [{n}]\n" for n in range(600)
    )
    report = pool.grade(shared(tmp_path, tests, "def f(n): return [n]", limits="cpu_seconds = 1"), "f = str")
    assert {test.status for test in report.tests} == {"failed"}


def test_a_packages_pytest_plugin_is_loaded(judge, tmp_path):
    tests = """
        import shop
        def test_it(mocker):
            mocker.patch("shop.base", return_value=5)
            assert shop.price() == 6
    """
    code = "def base(): return 1\ndef price(): return base() + 1"
    assert failures(judge.grade(shared(tmp_path, tests, code, more='packages = ["pytest-mock"]'), code)) == {}


def test_forbid_holds(judge, tmp_path):
    tests = "from shop import order\ndef test_it(): assert order([2, 1]) == [1, 2]"
    problem = shared(tmp_path, tests, "order = lambda x: x[::-1]", more='forbid = ["sorted"]')
    report = judge.grade(problem, "\norder = sorted")
    assert (report.verdict, report.line) == ("invalid", 2)


@pytest.mark.parametrize(
    ("tests", "complaint"),
    [
        ("import shop\ndef test_it(): pass", r"test_hidden.py:1: an empty file passes every test"),
        ("\nimport store\ndef test_it(): pass", r"test_hidden.py:2: .*`store` is not available"),
        ("\n\nfrom shop import cost", r"test_hidden.py:3: .*named `cost`"),
        ("import shop", r"test_hidden.py:1: this file has no tests"),
        ("\ndef test_it(:", r"test_hidden.py:2: SyntaxError"),
        ("def test_it(reference): pass", r"takes `reference`, which shared tests cannot have"),
        ("def test_it(basket): pass", r"takes `basket`, which is neither a fixture"),
        ("import pytest\n@pytest.mark.skip\ndef test_it(): pass", r"every test in this file is skipped"),
        ("while True: pass", r"test_hidden.py:1: .*more than 0.3 s"),
    ],
)
def test_a_broken_suite_is_the_authors_error(pool, tmp_path, tests, complaint):
    with pytest.raises(CourseError, match=complaint):
        pool.describe(shared(tmp_path, tests, "price = 1", limits="cpu_seconds = 0.3"))


def test_a_test_that_starts_a_process_is_the_authors_fault_and_no_mark(pool, tmp_path):
    tests = (
        "import shop, subprocess, sys\ndef test_it():\n    subprocess.run([sys.executable, '-c', shop.text])"
    )
    report = pool.grade(shared(tmp_path, tests, "text = '1'"), "text = '1'")
    assert report.verdict == "grader_error"
    assert "test_hidden.py:3: Shared tests run in the sandbox" in report.message


def test_an_isolated_test_that_imports_the_submission_is_told_the_setting(pool, tmp_path):
    with pytest.raises(CourseError, match=r'module = "shop".*isolated = false'):
        pool.describe(write_problem(tmp_path, "import shop", "price = 1"))
