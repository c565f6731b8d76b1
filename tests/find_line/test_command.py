"""`grader grade --find-line`, and the instructor's switch."""

import json

import pytest

from grader.course import load_course
from tests.support.authoring import append, grader, notebook, write
from tests.support.site import BY_MAXIMUM, RIGHT, write_course

pytestmark = pytest.mark.slow

WRONG = "def shares(x):\n    total = sum(x)\n    print('tried', total)\n    return x * total\n"
ONLY_SECRET = "def shares(x):\n    return x / sum(x) if len(x) != 2 else x\n"
OFF, ON = "\n[feedback]\nfind_line = false\n", "\n[feedback]\nfind_line = true\n"


@pytest.fixture
def folder(tmp_path):
    return write_course(tmp_path / "course")


def grade(folder, codes, *flags):
    files = [write(folder.parent / f"{number}.py", code) for number, code in enumerate(codes)]
    return grader("grade", "shares", *files, "--course", folder, *flags)


@pytest.mark.parametrize("runtime", [[], ["--runtime", "pyodide", "--no-sandbox"]], ids=["native", "pyodide"])
def test_only_an_unexplained_failure_gets_lines_and_nothing_else_changes(folder, runtime):
    codes = [WRONG, RIGHT, BY_MAXIMUM, "def shares(:"]
    plain, searched = (grade(folder, codes, "--json", *runtime, *flag) for flag in ([], ["--find-line"]))
    assert (searched.returncode, searched.stderr) == (1, "")
    reports = [json.loads(line) for line in searched.stdout.splitlines()]
    assert [report["suspect_lines"] for report in reports] == [[4], [], [], []]
    assert [{**report, "suspect_lines": []} for report in reports] == [
        *map(json.loads, plain.stdout.splitlines())
    ]


def test_a_notebooks_line_is_given_in_its_cell(folder):
    cells = ["%pip install torch\nimport torch", "not Python at all", WRONG, "shares(1) / 0"]
    path = write(folder.parent / "work.ipynb", notebook(*cells))
    printed = grader("grade", "shares", path, "--course", folder, "--find-line").stdout
    assert "Look at cell 4, line 4." in printed


def test_verdicts_come_first_and_a_file_with_no_line_is_told_why(folder):
    printed = grade(folder, [ONLY_SECRET, RIGHT], "--find-line").stdout
    assert printed.index("1.py") < printed.index("Only secret tests fail")


def test_a_course_switches_it_off_and_a_problem_on_again_with_the_same_version(folder):
    version = load_course(folder).problem("shares").version
    append(folder / "course.toml", OFF)
    append(folder / "problems/double/problem.toml", ON)
    problems = load_course(folder).problems
    assert (problems["shares"].find_line, problems["double"].find_line) == (False, True)
    assert problems["shares"].version == version
    done = grade(folder, [WRONG], "--json", "--find-line")
    assert json.loads(done.stdout)["suspect_lines"] == []
    assert "switched it off" in done.stderr
