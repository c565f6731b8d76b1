"""The search for a wrong line, in both runtimes and in each form of exercise."""

from textwrap import dedent

import pytest

from grader.authoring.judges import Judges, failed_hidden_tests
from grader.judge.find_line.budget import SECONDS
from grader.judge.find_line.leads import Evidence, suspect_lines
from tests.support.problems import write_problem

TESTS = """
    def test_total(solution):
        expect(solution.total([3, 4, 5]), 12)
        expect(solution.total([-7]), -7)

    def test_empty(solution):
        expect(solution.total([]), 0)

    @example(xs=[])
    @given(st.lists(st.integers(-9, 9), max_size=5))
    def test_evens(solution, xs):
        expect(solution.evens(xs), [x for x in xs if x % 2 == 0])
"""
RIGHT = """\
def total(xs):
    result, i = 0, 0
    while i < len(xs):
        result += xs[i]
        i += 1
    return result

def evens(xs):
    found = []
    for x in xs:
        if x % 2 == 0:
            found.append(x)
    return found
"""
SHARED_TESTS = """
    import unittest
    from sums import total

    class Totals(unittest.TestCase):
        @classmethod
        def setUpClass(cls):
            cls.twelve = total([3, 4, 5])

        def test_empty(self):
            self.assertEqual(total([]), 0)

        def test_three(self):
            self.assertEqual(self.twelve, 12)
"""
SHARED = '[submission]\nmodule = "sums"\n[tests]\nisolated = false'
# A busy machine must not cut a search short here.
PATIENT = 300


@pytest.fixture(scope="module")
def problem(tmp_path_factory):
    return write_problem(tmp_path_factory.mktemp("course"), TESTS, RIGHT)


def search(pool, problem, code):
    report = pool.grade(problem, code, secret=False, shrink=False)
    assert report.verdict == "failed"
    return pool.find_line(problem, code, failed_hidden_tests(report), PATIENT)


def lines_of(pool, problem, code):
    return suspect_lines(search(pool, problem, code).leads)


@pytest.fixture(params=["native", "pyodide"])
def find(request, pool):
    if request.param == "native":
        return lambda problem, code: lines_of(pool, problem, code)
    judges = Judges(pool, request.getfixturevalue("pyodide"))
    return lambda problem, code: judges.find_line(
        "pyodide", problem, code, judges.grade("pyodide", problem, code)
    )


@pytest.mark.parametrize(
    ("right", "wrong", "lines"),
    [
        ("result += xs", "result -= xs", [4]),
        ("% 2 == 0", "% 2 == 1", [11]),
        ("    return found", "    return xs", [13]),
        ("    return result", "    result", [6]),
        ("    return found", "        return found", [13]),
        ("append(x)", "extend(x)", [12]),
        ("        i += 1\n", "", [4]),
        ("found = []", "found = xs", [9]),
        ("0, 0", "0, 1", [2]),
    ],
)
def test_one_fault_is_found_at_its_line(pool, problem, right, wrong, lines):
    assert lines_of(pool, problem, RIGHT.replace(right, wrong)) == lines


def test_the_line_is_the_cause_and_not_where_it_raised(find, problem):
    assert find(problem, "\ufeff# Mine\r\n\r\n" + RIGHT.replace("i < len", "i <= len")) == [5]


def test_faults_in_two_functions_are_both_found(pool, problem):
    code = RIGHT.replace("i < len", "i <= len").replace("2 == 0", "2 != 0")
    assert lines_of(pool, problem, code) == [3, 11]


def test_two_faults_that_spoil_the_same_example(pool, tmp_path):
    right = "def f(a, b):\n    low = min(a, b)\n    half = a // 2\n    return [low, half]\n"
    tests = "def test(solution): expect([solution.f(31, 90), solution.f(71, 8)], [[31, 15], [8, 35]])"
    problem = write_problem(tmp_path, tests, right)
    assert lines_of(pool, problem, right.replace("min", "max").replace("//", "/")) == [2, 3]


def test_the_same_fault_at_two_places(pool, tmp_path):
    right = "def middle(a, b):\n    x = a // 2\n    y = b // 2\n    return [x, y]\n"
    problem = write_problem(tmp_path, "def test(solution): expect(solution.middle(3, 9), [1, 4])", right)
    assert lines_of(pool, problem, right.replace("//", "/")) == [2, 3]


def test_with_no_edit_a_line_that_is_left_unfinished_is_given(pool, tmp_path):
    tests = "def test(solution): expect(solution.f(), [4, 8, 15, 16])"
    problem = write_problem(tmp_path, tests, "def f(): return [4, 8, 15, 16]")
    leads = search(pool, problem, "def f():\n    a = 1\n    b = 2\n    raise NotImplementedError\n").leads
    assert suspect_lines(leads) == [4]
    assert Evidence.ONE_EDIT not in [lead.evidence for lead in leads]


def test_a_fault_that_shows_only_after_an_earlier_test(pool, tmp_path):
    tests = """
        def test_first(solution): expect(solution.wrap(1), [1])
        def test_second(solution): expect(solution.wrap(2), [2])
    """
    problem = write_problem(tmp_path, tests, "def wrap(x): return [x]")
    assert lines_of(pool, problem, "def wrap(x, box=[]):\n    box.append(x)\n    return box\n") == [1]


def test_each_candidate_gets_the_tests_data_as_it_was(pool, tmp_path):
    tests = """
        @pytest.mark.parametrize("rows", [[[1, 2], [3]]])
        def test(solution, rows):
            solution.double(rows)
            expect(rows, [[2, 4], [6]])
    """
    right = "def double(rows):\n for row in rows:\n  for i in range(len(row)):\n   row[i] *= 2\n"
    problem = write_problem(tmp_path, tests, right, rules="[submission]\nmay_change_arguments = true")
    leads = search(pool, problem, right.replace("*=", "+=")).leads
    assert [lead.lines for lead in leads if lead.evidence is Evidence.ONE_EDIT] == [(4,)]


def test_no_line_is_blamed_for_a_function_that_is_missing(pool, problem):
    assert lines_of(pool, problem, "LIMIT = 3\n") == []


def test_shared_tests_meet_each_candidate_afresh(find, tmp_path):
    problem = write_problem(tmp_path, SHARED_TESTS, RIGHT, rules=SHARED, imports="")
    assert find(problem, RIGHT.replace("result += xs", "result -= xs")) == [4]


def test_shared_tests_with_a_conftest_and_files_in_memory(pool, tmp_path):
    tests = """
        from sums import total

        def test_file(numbers, tmp_path):
            (tmp_path / "sum").write_text(str(total(numbers)))
            assert (tmp_path / "sum").read_text() == "12"
    """
    conftest = "import pytest\n@pytest.fixture\ndef numbers(): return [3, 4, 5]\n"
    problem = write_problem(tmp_path, tests, RIGHT, rules=SHARED, provided={"conftest.py": conftest})
    assert lines_of(pool, problem, RIGHT.replace("i < len", "i <= len")) == [3]


def test_a_program_with_provided_files(find, tmp_path):
    right = 'import tariff\n\nunits = int(input())\nprint("To pay:", units * tariff.RATE)\n'
    tests = 'def test(solution): expect(run_program(solution, stdin="4\\n"), "To pay: 12\\n")'
    problem = write_problem(tmp_path, tests, right, provided={"tariff.py": "RATE = 3"})
    assert find(problem, right.replace("To pay", "to pay")) == [4]


def test_a_class_under_rules_that_forbid_what_the_search_might_add(pool, tmp_path):
    right = """\
        class Counter:
            def __init__(self, start):
                self.count = start

            def reach(self, goal):
                while self.count < goal:
                    self.count += 1
                return self.count
    """
    tests = "def test(solution): expect(solution.Counter(2).reach(5), 5)"
    rules = '[submission]\nforbid = ["if", "raise", "import", "assert", "sys"]'
    problem = write_problem(tmp_path, tests, right, rules=rules)
    assert lines_of(pool, problem, dedent(right).replace("self.count = start", "count = start")) == [3]


def test_secret_tests_are_never_run(pool, tmp_path):
    marker = tmp_path / "secret-test-ran"
    secret = f"def test_secret(solution): open({str(marker)!r}, 'w').close()"
    problem = write_problem(tmp_path / "course", TESTS, RIGHT, secret=secret)
    pool.grade(problem, RIGHT)
    marker.unlink()
    found = pool.find_line(
        problem,
        RIGHT.replace("i < len", "i <= len"),
        ["test_total", "test_empty", "secret/test_secret"],
        PATIENT,
    )
    assert suspect_lines(found.leads) == [3]
    assert not marker.exists()


def test_candidates_are_confined(pool, problem, tmp_path):
    marker = tmp_path / "written"
    writes = (
        f"    try:\n        open({str(marker)!r}, 'w')\n    except OSError:\n        pass\n    found = []"
    )
    assert lines_of(pool, problem, RIGHT.replace("    found = []", writes).replace("2 == 0", "2 != 0")) == [
        15
    ]
    assert not marker.exists()


def test_a_students_trial_calls_are_not_run_for_each_candidate(pool, problem):
    code = RIGHT.replace("2 == 0", "2 != 0") + "import time\nprint(evens([1]), time.sleep(0.3))\n"
    found = search(pool, problem, code)
    assert suspect_lines(found.leads) == [11]
    assert found.processor_seconds < 0.3 * found.runs / 2


def test_a_search_that_is_out_of_time_gives_what_it_has(pool, problem):
    code = RIGHT.replace("    return result", "    return sum(iter(int, 1))")
    found = pool.find_line(problem, code, ["test_total", "test_empty"], real_seconds=0.5)
    assert found.processor_seconds < SECONDS / 4
    assert pool.grade(problem, RIGHT).verdict == "passed"


def test_code_that_passes_or_does_not_parse_gets_no_line(pool, problem):
    for code in (RIGHT, "def total(:", "x = " + "-" * 5000 + "1"):
        assert pool.find_line(problem, code, ["test_total"]).leads == []


def test_pyodide_goes_on_after_a_candidate_that_ends_it(pyodide, tmp_path):
    right = """\
        import posix

        def sign(x):
            if x == 99 and x > 0: posix._exit(1)
            return x - 1
    """
    tests = "def test(solution): expect([solution.sign(2), solution.sign(7)], [1, 6])"
    problem = write_problem(tmp_path, tests, right)
    assert pyodide.find_line(problem, dedent(right).replace("- 1", "+ 1"), ["test"]) == [5]
