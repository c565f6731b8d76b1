"""Shared suites that lean on libraries of their own. The suites are model-written."""

from tests.forms.reports import failures, only_failure
from tests.support.problems import write_problem


def shared(root, tests, reference, packages=()):
    rules = f'[submission]\nmodule = "shop"\npackages = {list(packages)}\n[tests]\nisolated = false\n'
    return write_problem(root, tests, reference, rules=rules, imports="")


GRADESCOPE = """
    import unittest
    from gradescope_utils.autograder_utils.decorators import number, partial_credit, visibility, weight
    from shop import double

    class Doubling(unittest.TestCase):
        @weight(2.5)
        @number("1.1")
        def test_zero(self):
            self.assertEqual(double(0), 0)

        @visibility("after_published")
        @partial_credit(4)
        def test_several(self, set_score=None):
            set_score(sum(double(n) == 2 * n for n in range(4)))
"""


def test_gradescopes_weights_and_scores_count(judge, tmp_path):
    right = "def double(n): return 2 * n"
    problem = shared(tmp_path, GRADESCOPE, right, ["gradescope-utils"])
    report = judge.grade(problem, "def double(n): return n * n")
    assert (report.score, report.max_score) == (2.5, 6.5)
    assert "gave 2 of 4" in only_failure(report).message
    assert judge.grade(problem, right).score == 6.5


def test_the_author_is_told_that_visibility_hides_nothing(pool, tmp_path):
    problem = shared(tmp_path, GRADESCOPE, "def double(n): return 2 * n", ["gradescope-utils"])
    (warning,) = pool.warnings(problem)
    assert "students see Doubling::test_several" in warning["text"]


def test_numpy_reads_and_writes_files_in_memory(judge, tmp_path):
    tests = """
        import numpy as np
        from shop import total

        def test_text(tmp_path):
            np.savetxt(tmp_path / "a.txt", [1, 2])
            assert total(tmp_path / "a.txt") == np.genfromtxt(str(tmp_path / "a.txt")).sum() == 3

        def test_binary(tmp_path):
            np.savez(tmp_path / "a.npz", x=[1, 2])
            assert np.load(tmp_path / "a.npz")["x"].sum() == 3
    """
    right = "import numpy as np\ndef total(path): return np.loadtxt(path).sum()"
    assert failures(judge.grade(shared(tmp_path, tests, right), right)) == {}


def test_mistakes_with_input_are_named(judge, tmp_path):
    tests = """
        from unittest import mock
        from shop import ask

        def test_ask():
            with mock.patch("builtins.input", side_effect=["a"]):
                assert ask() == "a"
    """
    right = "def ask():\n    return input()\n"
    problem = shared(tmp_path, tests, right)
    assert (
        "once too often"
        in only_failure(judge.grade(problem, right.replace("()\n", "() + input()\n"))).message
    )
    assert "__main__" in judge.grade(problem, right + "ask()\n").notices[0].message
