"""Finding the code in files, notebooks, folders and archives."""

import zipfile
from pathlib import PurePath

import pytest

from grader.authoring.batch import archive
from grader.authoring.batch.archive import Unreadable
from grader.authoring.batch.lms import Student, name_as_saved
from grader.authoring.batch.submissions import gather
from tests.support.authoring import RIGHT, notebook, write


def one(path, content):
    [submission] = gather([str(write(path, content))]).submissions
    return submission


def zipped(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as packed:
        for name, content in files.items():
            packed.writestr(name, content)
    return str(path)


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + "é = 1\r\n".encode(),
        "x = 1\ré = 1\n".encode(),
        "# coding: latin-1\né = 1\n".encode("latin-1"),
    ],
)
def test_files_are_read_as_python_reads_them(tmp_path, saved):
    assert one(tmp_path / "a.py", saved).code.endswith("é = 1\n")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.py", RIGHT.encode("utf-16"), "Save it as UTF-8"),
        ("a.py", "x = 'é'".encode("latin-1"), "Save it as UTF-8"),
        ("a.py", "#" * 300_000, "limit of 256 KiB"),
        ("a.ipynb", "\n<!DOCTYPE html>", "it is a web page"),
        ("a.ipynb", '{"cells": "é"}'.encode("cp1252"), "it is not UTF-8"),
        ("a.ipynb", "", "it is empty"),
        ("a.ipynb", notebook(RIGHT)[:-20], "JSON is broken"),
        ("a.ipynb", "[" * 100_000, "not a readable notebook"),
        ("a.ipynb", '{"cells": [{"cell_type": "code", "source": 3}]}', "not a readable notebook"),
        ("a.ipynb", notebook("#" * 300_000), "limit of 256 KiB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_unreadable_file_says_why(tmp_path, name, content, cause):
    assert cause in one(tmp_path / name, content).error


def test_the_content_says_what_is_a_notebook(tmp_path):
    text = f"# %% [cell 2]\n{RIGHT}"
    with_output = notebook(RIGHT).replace('"outputs": []', f'"outputs": ["{"A" * 2_000_000}"]')
    assert one(tmp_path / "a.py", with_output).code == text
    assert one(tmp_path / "a.ipynb", notebook(RIGHT).encode("utf-16")).code == text
    assert one(tmp_path / "a.ipynb", RIGHT).code == RIGHT


def test_an_lms_archive_gives_every_student_a_row(tmp_path):
    batch = gather(
        [
            zipped(
                tmp_path / "lms.zip",
                {
                    "doejane_00123_456_my_answer-1.py": RIGHT,
                    "doejane_00123_457_essay.pdf": "%PDF",
                    "roerick_LATE_7_8_hw.ipynb": notebook(RIGHT),
                    "pdfonly_9_10_hw.pdf": "%PDF",
                    "Zoë Ng_55_assignsubmission_file\\hw.PY": RIGHT,
                    "__MACOSX/._doejane_00123_456_my_answer-1.py": b"\0",
                    "x/.ipynb_checkpoints/hw-checkpoint.ipynb": notebook(""),
                },
            )
        ]
    )
    assert {s.student: s.error or s.code for s in batch.submissions} == {
        Student("doejane", "00123"): RIGHT,
        Student("roerick", "7", late=True): f"# %% [cell 2]\n{RIGHT}",
        Student("pdfonly", "9"): "No .py or .ipynb file was handed in.",
        Student("Zoë Ng", "55"): RIGHT,
    }
    assert len(batch.submissions) == 4 and len(batch.ignored) == 1


def test_blackboards_download_gives_every_student_a_row_and_nobody_a_wrong_id(tmp_path):
    when = "attempt_2030-01-31-10-11-12"
    files = {
        f"HW 1_jdoe_{when}.txt": "Name: Jane Doe",
        f"HW 1_jdoe_{when}_hw_1_100_final.py": RIGHT,
        f"HW 1_rroe_{when}.txt": "Name: Rick Roe",
        f"HW_1_20301234_{when}_hw.py": RIGHT,
    }
    batch = gather([zipped(tmp_path / "lms.zip", files)])
    assert [(s.student, s.error or s.code) for s in batch.submissions] == [
        (Student("jdoe", "jdoe"), RIGHT),
        (Student("rroe", "rroe"), "No .py or .ipynb file was handed in."),
        (Student("HW_1_20301234", ""), RIGHT),
    ]
    assert name_as_saved(PurePath(batch.submissions[0].file)).name == "hw_1_100_final.py"


def test_an_archive_is_never_unpacked(tmp_path):
    (tmp_path / "in").mkdir()
    batch = gather([zipped(tmp_path / "in/a.zip", {"../out.py": RIGHT, f"{tmp_path}/abs.py": RIGHT})])
    assert [submission.code for submission in batch.submissions] == [RIGHT, RIGHT]
    assert [path.name for path in tmp_path.rglob("*.*")] == ["a.zip"]


def test_a_damaged_member_costs_only_its_own_row(tmp_path):
    path = tmp_path / "a.zip"
    zipped(path, {"a.py": "first = 1", "b.py": RIGHT}, zipfile.ZIP_STORED)
    write(path, path.read_bytes().replace(b"first", b"worst"))
    first, second = gather([str(path)]).submissions
    assert "damaged" in first.error and second.code == RIGHT


def test_a_link_in_a_folder_is_not_followed(tmp_path):
    write(tmp_path / "class/a.py", RIGHT)
    (tmp_path / "class/b.py").symlink_to(tmp_path / "class/a.py")
    first, second = gather([str(tmp_path / "class")]).submissions
    assert first.code == RIGHT and "link" in second.error


def test_useless_archives_are_refused(tmp_path, monkeypatch):
    def refusal(path):
        with pytest.raises(Unreadable) as caught:
            gather([str(path)])
        return str(caught.value)

    path = tmp_path / "a.zip"
    zipped(path, {"a.py": RIGHT})
    assert "not a whole zip" in refusal(write(path, path.read_bytes()[:-30]))
    assert "no .py or .ipynb file" in refusal(zipped(path, {"a.pdf": ""}))
    assert "unusual method" in refusal(zipped(path, {"a.py": RIGHT}, zipfile.ZIP_BZIP2))
    assert "limit is 10,000" in refusal(zipped(path, {f"{n}.py": "" for n in range(10_001)}))
    monkeypatch.setattr(archive, "MAX_ENTRIES", 100)
    assert "too many entries" in refusal(path)
    with zipfile.ZipFile(zipped(path, {"a.py": RIGHT}), "a") as bomb:
        bomb.writestr("bomb", "")
        bomb.getinfo("bomb").file_size = 2**30
    assert "over the limit of 1024 MiB" in refusal(path)
