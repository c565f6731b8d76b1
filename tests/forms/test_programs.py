"""`run_program`: a file that reads standard input and prints. The programs are model-written."""

import pytest

from tests.forms.reports import failures, only_failure
from tests.support.problems import write_problem

TESTS = r"""
    def test_totals(solution):
        expect(run_program(solution, stdin="3\n1\n2\n4\n"), "1\n3\n7\nDone\n")
"""
RIGHT = """\
total = 0
for _ in range(int(input())):
    total += int(input())
    print(total)
print("Done")
"""
BODY = "import itertools\nprint(*itertools.accumulate(map(int, words[1:])), 'Done', sep='\\n')\n"


@pytest.fixture(scope="module")
def totals(tmp_path_factory):
    mistake = '"""Keep a running total."""\n' + RIGHT.replace("+=", "=")
    root = tmp_path_factory.mktemp("totals")
    return write_problem(root, TESTS, RIGHT, limits="cpu_seconds = 1", mistakes={"forgets": mistake})


@pytest.mark.parametrize(
    "code",
    [
        RIGHT,
        RIGHT + "exit()",
        RIGHT + "import sys\nsys.exit(0)\nprint('never')",
        RIGHT + "import sys\nprint('debug', file=sys.stderr)\nsys.stdout.close()",
        "def main():\n    " + RIGHT.replace("\n", "\n    ") + "\nif __name__ == '__main__':\n    main()",
        "import sys\ninput = sys.stdin.readline\n" + RIGHT,
        "import sys\nwords = sys.stdin.read().split()\n" + BODY,
        "import sys\nwords = [line for line in sys.stdin]\n" + BODY,
        "import sys\nwords = sys.stdin.buffer.read().split()\n" + BODY,
        "import fileinput\nwords = list(fileinput.input())\n" + BODY,
        "words = open(0).read().split()\n" + BODY,
        "words = []\ntry:\n    while True:\n        words.append(input())\nexcept EOFError:\n    pass\n"
        + BODY,
        "import sys\nsys.stdout.buffer.write(b'1\\n3\\n')\nsys.stdout.writelines(['7\\n', 'Done\\n'])",
        "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer, 'utf-8')\n" + RIGHT,
        "import argparse\nargparse.ArgumentParser().parse_args()\n" + RIGHT,
        "from dataclasses import dataclass\n@dataclass\nclass A:\n    x: 'int'\n" + RIGHT,
    ],
)
def test_every_usual_way_to_read_and_write_passes(judge, totals, code):
    assert failures(judge.grade(totals, code)) == {}


def test_feedback_shows_the_input_and_the_lines_that_differ(judge, totals):
    report = judge.grade(totals, RIGHT.replace("total +=", "total = 0 +"))
    assert only_failure(report).message.split("\n") == [
        "2 of the output's 4 lines are wrong, the first being line 2.",
        "Input:",
        *["    3", "    1", "    2", "    4"],
        "Got:",
        *["    1 | 1", "    2 | 2", "        ^", "    3 | 4", "        ^", "    4 | Done"],
        "Expected:",
        *["    1 | 1", "    2 | 3", "        ^", "    3 | 7", "        ^", "    4 | Done"],
    ]
    assert report.hint == "Keep a running total."


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("", "Your program printed nothing."),
        (RIGHT.replace('print("Done")', ""), "The output stops after line 3, but should have 4 lines."),
        (RIGHT + "print(7)", "The output should have 4 lines, but goes on to line 5."),
        (RIGHT.replace('"Done"', '"done"'), "Only capital and small letters differ."),
        (RIGHT.replace('"Done"', '"Done "'), "4 | Done·"),
        (RIGHT.replace('"Done"', '"Done", end=""'), "The last line should end with a newline."),
        (RIGHT.replace("(int(input()))", "(int(input('Count: ')))"), "even the prompt"),
        (RIGHT + "input()", "read past the end of the input, which has only 4 lines"),
        (RIGHT + "import sys\nint(sys.stdin.readline())", "read past the end of the input"),
        (RIGHT + "exit(2)", "Your program ended with an error: sys.exit(2)."),
        (RIGHT + "1 / 0", "Line 6, in <module>"),
        ("while True: pass", "ran for more than 1 s"),
        ("while True: print('y' * 10**5)", "printed more than 4 MB"),
    ],
)
def test_a_wrong_program_is_told_why(judge, totals, code, text):
    message = only_failure(judge.grade(totals, code)).message
    assert text in message
    assert "Input:\n    3\n    1" in message


def test_a_program_that_does_not_parse_is_invalid(judge, totals):
    report = judge.grade(totals, RIGHT + "print(")
    assert (report.verdict, report.line) == ("invalid", 6)


def test_plain_assertions_get_the_same_feedback(judge, tmp_path):
    tests = r"""
        import unittest

        def test_equal(solution):
            assert run_program(solution, stdin="a") == "a\nb\n"

        def test_reversed(solution):
            assert "a\nb" == run_program(solution, stdin="a").strip(), "Print b next."

        def test_lines(solution):
            assert run_program(solution, stdin="a").splitlines() == ["a", "b"]

        def test_earlier_run(solution):
            first, _ = run_program(solution, stdin="a"), run_program(solution, stdin="z")
            assert first == "a\nb\n"

        class Case(unittest.TestCase):
            def test_unittest(self):
                self.assertEqual(run_program(self.solution, stdin="a"), "a\nb\n")
    """
    report = judge.grade(
        write_problem(tmp_path, tests, "print(input()); print('b')"), "print(input()); print('c')"
    )
    assert {
        (t.detail.summary, t.detail.stdin, t.detail.got.text, t.detail.expected.text) for t in report.tests
    } == {("Line 2 of the output is wrong.", "a", "1 | a\n2 | c", "1 | a\n2 | b")}
    assert [test.detail.note for test in report.tests] == [None, "Print b next.", None, None, None]


def test_each_run_starts_afresh(judge, tmp_path):
    tests = """
        def test_twice(solution):
            assert run_program(solution) == run_program(solution) == "1\\n"
    """
    code = "import counter\ncounter.runs += 1\nprint(counter.runs)"
    problem = write_problem(tmp_path, tests, code, provided={"counter.py": "runs = 0"})
    assert failures(judge.grade(problem, code)) == {}


def test_functions_and_the_program_of_one_file(judge, tmp_path):
    tests = """
        def test_function(solution):
            assert solution.double(2) == 4

        def test_program(solution):
            assert run_program(solution, stdin="4") == "8\\n"
    """
    function, main = "def double(x): return 2 * x\n", "print(double(int(input())))"
    problem = write_problem(tmp_path, tests, guarded := f"{function}if __name__ == '__main__': {main}")
    assert failures(judge.grade(problem, guarded)) == {}
    unguarded = judge.grade(problem, function + main)
    assert failures(unguarded) == {} and "__main__" in unguarded.notices[0].message


def test_a_secret_test_can_run_the_reference(pool, tmp_path):
    secret = """
        def test_same(solution, reference):
            assert run_program(solution, stdin="2\\n5\\n6") == run_program(reference, stdin="2\\n5\\n6")
    """
    problem = write_problem(tmp_path, TESTS, RIGHT, secret=secret)
    assert failures(pool.grade(problem, RIGHT)) == {}
    report = pool.grade(problem, "print('1\\n3\\n7\\nDone')")
    assert failures(report) == {"secret/test_same": None}


@pytest.mark.parametrize(
    "code",
    [
        "import fileinput\nprint(next(fileinput.input()).strip())",
        "import logging, sys\nlogging.basicConfig(stream=sys.stdout, format='%(message)s')\n"
        "logging.error(input())",
        "from decimal import *\nprint(+Decimal(input()))\ngetcontext().prec = 1",
        "import sys, threading\nsys.setrecursionlimit(10**6)\nthreading.stack_size(2**26)\n"
        "threading.Thread(target=lambda: print(input())).start()",
    ],
)
def test_each_run_starts_as_a_new_process_would(judge, echo, code):
    assert failures(judge.grade(echo, code)) == {}


@pytest.fixture(scope="module")
def echo(tmp_path_factory):
    tests = r"""
        def test_echo(solution):
            for number in ("12", "345"):
                expect(run_program(solution, stdin=f"{number}\nmore\n"), f"{number}\n")
    """
    return write_problem(tmp_path_factory.mktemp("echo"), tests, "print(input())", slug="echo")


def test_an_exception_in_a_thread_is_shown(judge, echo):
    code = "import threading\nthreading.Thread(target=lambda: 1 / 0).start()"
    assert "ZeroDivisionError" in only_failure(judge.grade(echo, code)).message


def test_a_loop_that_swallows_the_end_of_the_input_is_told_of_it(judge, echo):
    code = "while True:\n    try:\n        input()\n    except:\n        print('Try again. ' * 1000)"
    assert "read past the end of the input" in only_failure(judge.grade(echo, code)).message
