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
