"""The names and the nested zips of an LMS's download."""

import io
import zipfile
from pathlib import PurePath

import pytest

from grader.authoring.batch.archive import MAX_ENTRIES
from grader.authoring.batch.lms import name_as_saved, student_of
from grader.authoring.batch.submissions import gather


@pytest.mark.parametrize(
    ("name", "student", "late", "own"),
    [
        ("anon_Ab3dE_9001_sol.py", "Ab3dE", False, "sol.py"),
        ("LATE_anon_12345_9001_sol.py", "12345", True, "sol.py"),
        ("team_red_106_9007_sol.py", "106", False, "sol.py"),
        ("team_1_101_5001_x.py", "101", False, "x.py"),
        ("group_2_LATE_101_5001_x.py", "101", True, "x.py"),
        ("lab_1_team_12_7_5001_x.py", "7", False, "x.py"),
        ("class_2030_101_5001_x.py", "101", False, "x.py"),
        ("doe_101_5001_20300101_hw.py", "101", False, "20300101_hw.py"),
        ("doe_7_5001_2_hw_300_400_a.py", "7", False, "2_hw_300_400_a.py"),
    ],
)
def test_canvas_names(name, student, late, own):
    found = student_of(PurePath(name))
    assert (found.id, found.late, str(name_as_saved(PurePath(name)))) == (student, late, own)


def test_a_plain_name_with_numbers_is_nobodys():
    assert student_of(PurePath("sum_tree_1_2_final.py")) is None


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def test_a_students_own_zip_is_opened_one_level_deep_within_the_same_limits(tmp_path):
    many = zipped({f"{number}.txt": "" for number in range(MAX_ENTRIES // 2 + 1)} | {"sol.py": "many"})
    files = {
        "a_1_100_hw.zip": zipped({"hw/sol.py": "own", "__MACOSX/._sol.py": "", "b_2_200_notes.txt": ""}),
        "b_2_200_hw.zip": zipped({"deeper.zip": zipped({"sol.py": "deep"})}),
        "c_3_300_hw.zip": b"not a zip",
        "d_4_400_hw.zip": many,
        "e_5_500_hw.zip": many,
        "anon_Qq7wE_600_report.pdf": "",
    }
    (tmp_path / "all.zip").write_bytes(zipped(files))
    found = {
        each.student.id: each.code or each.error for each in gather([str(tmp_path / "all.zip")]).submissions
    }
    assert (found["1"], found["4"]) == ("own", "many")
    assert found["2"] == found["Qq7wE"] == "No .py or .ipynb file was handed in."
    assert "not a whole zip" in found["3"] and "the limit is 10,000" in found["5"]
