"""Modules and data that a problem, or its course, gives to tests and submissions."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest

from grader.course import CourseError, load_course, provided
from tests.forms.reports import failures, only_failure
from tests.support.problems import write_problem

TESTS = """
    import units
    from tools.text import words

    COUNT = len(open("data/rain.csv").readlines())

    def test_total(solution):
        expect(solution.total("data/rain.csv"), 3 * units.MM)
        assert COUNT == len(words("a b")) == 2

    def test_weights(solution):
        expect(solution.weights(), [0, 255])
"""
RIGHT = """
import numpy as np
from pathlib import Path
from units import MM
from tools import text

def total(name):
    return np.loadtxt(name).sum() * MM

def weights():
    return list((Path(__file__).parent / "weights.bin").read_bytes())
"""
FILES = {
    "units.py": "MM = 0.001",
    "tools/__init__.py": "",
    "tools/text.py": "from . import __name__ as package\nwords = str.split",
    "data/rain.csv": "1\r\n2\r\n",
    "weights.bin": b"\0\xff",
}


@pytest.fixture(scope="module")
def rain(tmp_path_factory):
    return write_problem(tmp_path_factory.mktemp("rain"), TESTS, RIGHT, provided=FILES)


def test_tests_and_submissions_import_the_modules_and_open_the_data(judge, rain):
    assert failures(judge.grade(rain, RIGHT)) == {}


def test_the_usual_ways_to_read_a_file_work(judge, tmp_path):
    with closing(sqlite3.connect(tmp_path / "one.db")) as database, database:
        database.execute("create table numbers as select 1")
    np.save(tmp_path / "one.npy", [1])
    files = {name: (tmp_path / name).read_bytes() for name in ("one.db", "one.npy")} | {"é b.txt": "1"}
    tests = """
        from pathlib import Path

        ONE = int((Path(__file__).parent / "provided" / "é b.txt").read_text())

        def test_it(solution):
            assert solution.ones == [ONE] * 4
    """
    code = """if True:
        import glob, os, sqlite3, numpy as np
        os.chdir(os.path.dirname(__file__))
        ones = [
            *sqlite3.connect("one.db").execute("select * from numbers").fetchone(),
            np.load("one.npy", mmap_mode="r")[0],
            int(open(os.path.dirname(__file__) + "/é b.txt").read()),
            len(glob.glob("*.txt")),
        ]
    """
    assert failures(judge.grade(write_problem(tmp_path, tests, code, provided=files), code)) == {}


@pytest.mark.parametrize(
    "attempt",
    [
        "open('weights.bin', 'w')",
        "open('new.txt', 'a')",
        "os.remove('weights.bin')",
        "os.rename('data', 'old')",
    ],
)
def test_they_are_read_only(judge, rain, attempt):
    code = RIGHT.replace("def weights():", f"def weights():\n    import os; {attempt}")
    assert "PermissionError" in only_failure(judge.grade(rain, code)).message
    assert failures(judge.grade(rain, RIGHT)) == {}


def test_a_submissions_change_to_a_module_does_not_reach_the_tests(judge, rain):
    code = "import units\nunits.MM = 0\n" + RIGHT
    assert only_failure(judge.grade(rain, code)).id == "test_total"


def test_an_import_that_is_refused_lists_the_provided_modules(judge, rain):
    assert "You may import `tools`, `units`, NumPy and" in judge.grade(rain, "import unit").notices[0].message


def test_two_problems_keep_modules_of_one_name_apart(judge, tmp_path):
    code = "from units import MM\ndef size(): return MM"
    problems = [
        write_problem(
            tmp_path,
            f"def test_it(solution):\n    import units\n    assert solution.size() == units.MM == {size}",
            code,
            slug=f"size-{size}",
            provided={"units.py": f"MM = {size}"},
        )
        for size in (1, 2)
    ]
    assert [judge.grade(problem, code).verdict for problem in problems * 2] == ["passed"] * 4


def test_a_submission_cannot_read_another_problems_files(pool, rain, tmp_path):
    pool.describe(rain)
    tests = "def test_it(solution): assert solution.read() == 'a'"
    problem = write_problem(
        tmp_path, tests, "read = open('a.txt').read", provided={"a.txt": "a"}, slug="other"
    )
    report = pool.grade(problem, f"open('../../{rain.version}/provided/units.py')")
    assert "PermissionError" in report.notices[0].message


def test_the_courses_files_go_to_every_problem_unless_it_has_its_own(tmp_path):
    (tmp_path / "provided" / "__pycache__").mkdir(parents=True)
    for name in ("units.py", "shared.txt", ".DS_Store", "__pycache__/units.pyc"):
        (tmp_path / "provided" / name).write_text("course")
    problem = write_problem(tmp_path, "", "", provided={"units.py": "own"})
    assert problem.provided == {"shared.txt": b"course", "units.py": b"own"}


def test_the_version_follows_their_names_and_content(tmp_path):
    files = [None, {"a.txt": "1"}, {"a.txt": "2"}, {"b.txt": "2"}]
    versions = [write_problem(tmp_path / str(n), "", "", provided=one).version for n, one in enumerate(files)]
    assert len(set(versions)) == 4


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("random.py", "would hide the module `random`"),
        ("numpy/extra.py", "would hide the module `numpy`"),
        ("solution.py", "the submission's own name"),
        ("test_secret.py", "students can read provided files"),
    ],
)
def test_a_name_that_would_do_harm_is_refused(tmp_path, name, complaint):
    with pytest.raises(CourseError, match=complaint):
        write_problem(tmp_path, "", "", provided={name: ""})


@pytest.mark.parametrize("target", ["reference/sample/solution.py", "..", "problems/sample/provided"])
def test_a_link_may_not_lead_to_the_reference_or_out_of_the_course(tmp_path, target):
    root = tmp_path / "course"
    problem = write_problem(root, "", "", provided={"a.txt": ""})
    (problem.folder / "provided" / "link").symlink_to(root / target)
    with pytest.raises(CourseError, match="this link leads"):
        load_course(root)


def test_too_much_is_refused(tmp_path):
    with pytest.raises(CourseError, match=r"big\.bin: .* the limit is 20 MiB"):
        write_problem(tmp_path, "", "", provided={"big.bin": bytes((provided.MAX_MIB << 20) + 1)})


def test_plain_pytest_runs_every_form(tmp_path):
    write_problem(tmp_path, TESTS, RIGHT, provided=FILES | {"test_utils.py": "def test_no(): assert 0"})
    program = "def test_it(solution): assert run_program(solution, stdin='a') == 'a\\n'"
    write_problem(tmp_path, program, "print(input())", slug="echo")
    write_problem(
        tmp_path,
        "from shop import price\ndef test_it(tea): assert price == tea",
        "price = 2",
        slug="shop",
        rules='[submission]\nmodule = "shop"\n[tests]\nisolated = false',
        provided={"conftest.py": "import pytest\n@pytest.fixture\ndef tea(): return 2"},
    )
    (tmp_path / "wrong.py").write_text("price = 3")

    def run(*arguments):
        command = [sys.executable, "-m", "pytest", "-q", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout

    assert "4 passed" in run("problems")
    assert "assert 3 == 2" in run("problems/shop", "--solution", "wrong.py")
