import subprocess
import sys

from tests.support.problems import write_problem

HIDDEN = """
    def check(solution, x):
        expect(solution.double(x), 2 * x)

    @given(st.integers(0, 1000))
    def test_double(solution, x):
        check(solution, x)
"""
SECRET = """
    from .test_hidden import check

    @pytest.mark.points(2)
    def test_unseen(solution, reference):
        check(solution, reference.double(50))
"""


def test_plain_pytest_runs_problems_on_the_reference_or_a_file(tmp_path):
    for slug in ("one", "and-two"):
        write_problem(tmp_path, HIDDEN, "def double(x):\n    return 2 * x\n", secret=SECRET, slug=slug)
    (tmp_path / "mine.py").write_text("def double(x):\n    return 2 * min(x, 10)\n", encoding="utf-8-sig")

    def run(*arguments):
        command = [sys.executable, "-m", "pytest", "-q", "--strict-markers", "-pno:schemathesis", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout

    assert "4 passed" in run("problems")
    output = run("problems/one", "--solution", "mine.py")
    assert "2 failed" in output
    assert "double(11)" in output
    assert "grader/judge" not in output


def test_plain_pytest_runs_a_test_case_and_writes_changes_back(tmp_path):
    hidden = """
        import unittest

        class Sorting(unittest.TestCase):
            def test_in_place(self):
                items = [1, 2]
                self.solution.sort(items, lambda item: -item)
                self.assertEqual(items, [2, 1])
    """
    reference = "def sort(items, key):\n    items.sort(key=key)\n"
    write_problem(tmp_path, hidden, reference, limits="[submission]\nmay_change_arguments = true")
    command = [sys.executable, "-m", "pytest", "-q", "-pno:schemathesis", "problems"]
    assert "1 passed" in subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
