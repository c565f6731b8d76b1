"""`grader grade` on problems with provided files, packages, a program or an existing suite."""

import json
import shutil
from pathlib import Path

import pytest

from grader.authoring.batch.archive import Unreadable
from grader.authoring.batch.choice import Chooser
from grader.authoring.batch.submissions import gather
from grader.course import load_course
from tests.support.authoring import grader, write
from tests.support.forms import CHEAPEST, CLOCK, GAMMA, SUM_PROGRAM, write_forms

OWN_TESTS = "from clock import Clock\n\ndef test_mine():\n    assert Clock(0)\n"


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return write_forms(tmp_path_factory.mktemp("forms"))


def chosen(root, slug, folder, files):
    for name, content in files.items():
        write(folder / name, content)
    batch = gather([str(folder)], Chooser(load_course(root).problem(slug)).choose)
    return {Path(file.file).relative_to(folder).as_posix(): file.error for file in batch.submissions}


def test_the_file_named_after_the_module_is_picked_from_a_folder(root, tmp_path):
    tests = (root / "problems/clock/test_hidden.py").read_text().replace("\n", "\r\n")
    files = {
        "ann/clock.py": CLOCK,
        "ann/clock_test.py": OWN_TESTS,
        "ann/scratch.py": "print(1)\n",
        "ann/tests/checks.py": tests,
        "bo/answer.py": CLOCK,
        "bo/test_hidden.py": OWN_TESTS,
    }
    assert chosen(root, "clock", tmp_path, files) == {"ann/clock.py": None, "bo/answer.py": None}


@pytest.mark.parametrize(("slug", "code"), [("clock", CLOCK), ("total", SUM_PROGRAM)])
def test_a_flat_folder_of_many_students_loses_none(root, tmp_path, slug, code):
    names = ["ann.py", "clock.py", "solution.py", "test_student.py"]
    assert list(chosen(root, slug, tmp_path, dict.fromkeys(names, code))) == names


def test_each_student_of_an_lms_download_gets_one_row(root, tmp_path):
    starter = (root / "problems/clock/starter.py").read_text()
    files = {
        "ann_1_10_Clock-2.py": CLOCK,
        "ann_1_11_old_try.py": CLOCK,
        "ann_1_12_test_hidden-1.py": OWN_TESTS,
        "bo_LATE_2_20_clock_test.py": OWN_TESTS,
        "Cy Ng_3_assignsubmission_file/hw/clock.py": CLOCK,
        "Cy Ng_3_assignsubmission_file/draft.py": CLOCK,
        "di_4_40_clock.py": starter,
        "di_4_41_mine.py": CLOCK,
    }
    rows = chosen(root, "clock", tmp_path, files)
    assert "and no clock.py" in rows.pop("bo_LATE_2_20_clock_test.py")
    assert set(rows) == {
        "ann_1_10_Clock-2.py",
        "Cy Ng_3_assignsubmission_file/hw/clock.py",
        "di_4_41_mine.py",
    }


def test_a_folder_of_nothing_but_provided_files_is_refused(root, tmp_path):
    with pytest.raises(Unreadable, match="Only copies of provided files"):
        chosen(root, "cheapest", tmp_path, {"prices.py": "PRICES = {}\n"})


def test_a_students_copies_of_provided_files_are_never_used(root, tmp_path):
    write(tmp_path / "work/solution.py", CHEAPEST)
    write(tmp_path / "work/prices.py", "def price_of(name):\n    return 0\n")
    write(tmp_path / "work/prices.csv", "jam,0\n")
    archive = shutil.make_archive(tmp_path / "work", "zip", tmp_path / "work")
    run = grader(
        "grade", "cheapest", archive, "solution.py", "--json", "--course", root, cwd=tmp_path / "work"
    )
    assert [json.loads(line)["verdict"] for line in run.stdout.splitlines()] == ["passed", "passed"]
    assert "not the answer" in run.stderr and "work.zip/prices.py" in run.stderr


def test_a_programs_input_and_differing_lines_are_shown(root, tmp_path):
    program = write(tmp_path / "a.py", SUM_PROGRAM.replace("Total:", "Total;"))
    lines = [
        line.rstrip() for line in grader("grade", "total", program, "--course", root).stdout.splitlines()
    ]
    assert lines[1:9] == [
        "    Line 1 of the output is wrong.",
        "    input     2",
        "              30",
        "              12",
        "    got       1 | Total; 42",
        "                       ^",
        "    expected  1 | Total: 42",
        "                       ^",
    ]


def test_pyodide_refuses_a_compiled_package(root, tmp_path):
    answer = write(tmp_path / "a.py", GAMMA)
    run = grader("grade", "gamma", answer, "--runtime", "pyodide", "--no-sandbox", "--course", root)
    assert run.returncode == 2 and "lacks scipy" in run.stderr and not run.stdout
