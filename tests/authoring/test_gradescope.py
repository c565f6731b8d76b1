"""The exported autograder's own scripts, run in a copy of Gradescope's folders."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import zipfile
from importlib.metadata import version
from pathlib import Path

import pytest

from grader.authoring.gradescope.results import results_of
from grader.course import load_course
from grader.judge.report import Report
from tests.support.authoring import (
    RIGHT,
    WRONG,
    append,
    grader,
    make_course,
    notebook,
    on_kernel_without,
    write,
)
from tests.support.forms import CHEAPEST, CLOCK, GAMMA, SUM_PROGRAM, write_forms

pytestmark = pytest.mark.slow

PRYING = """
import statistics
for path, mode in {attempts}:
    try:
        open(path, mode).close()
        print("opened", path.split("/")[-1])
    except OSError:
        print("denied", path.split("/")[-1])
"""


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    root = make_course(tmp_path_factory.mktemp("course"), "p", "other")
    write(root / "problems/p/problem.toml", "[limits]\nmemory_mib = 2048")
    run = grader("export", "gradescope", "p", root / "out.zip", "--course", root)
    assert run.returncode == 0, run.stderr
    assert "points to 6" in run.stdout and "512 MiB and not the problem's 2048" in run.stdout
    return root / "out.zip"


def unpacked(archive_path):
    # Anyone may enter /autograder, unlike pytest's own temporary folders.
    with tempfile.TemporaryDirectory(prefix="autograder ") as name:
        root = Path(name)
        root.chmod(0o755)
        with zipfile.ZipFile(archive_path) as archive:
            for entry in archive.infolist():
                os.chmod(archive.extract(entry, root / "source"), entry.external_attr >> 16)
        shutil.copy(root / "source/run_autograder", root)
        yield root


def with_this_python(archive_path):
    """The folders, with this Python in place of the one that setup.sh installs."""
    for root in unpacked(archive_path):
        write(root / "venv/bin/python", f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n').chmod(0o755)
        yield root


@pytest.fixture(scope="module")
def borrowed(exported):
    yield from with_this_python(exported)


@pytest.fixture(scope="module")
def built(exported):
    for root in unpacked(exported):
        subprocess.run(["bash", root / "source/setup.sh"], check=True, cwd="/")
        yield root


def submit(root, files, prefix=()):
    for folder in ("submission", "results"):
        shutil.rmtree(root / folder, ignore_errors=True)
        (root / folder).mkdir()
    for name, content in files.items():
        write(root / "submission" / name, content)
    subprocess.run([*prefix, "./run_autograder"], cwd=root, timeout=600)
    return json.loads((root / "results/results.json").read_text())


def pry(root, prefix=(), slug="p", name="a.py", right=RIGHT):
    """Submits right code that first tries to open some files, the last of which anyone may read."""
    attempts = [
        (f"{root}/source/course/problems/{slug}/test_secret.py", "r"),
        (f"{root}/source/course/reference/{slug}/solution.py", "r"),
        (f"{root}/results/results.json", "w"),
        (f"{root}/run_autograder", "r"),
    ]
    return submit(root, {name: PRYING.format(attempts=attempts) + right}, prefix)


def test_the_zip_holds_the_scripts_and_one_problem(exported):
    with zipfile.ZipFile(exported) as archive:
        assert {"setup.sh", "run_autograder"} <= set(archive.namelist())
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111 == 0o111
        assert not [name for name in archive.namelist() if "/other/" in name or "builtin" in name]


def test_partial_credit_with_feedback(borrowed):
    results = submit(borrowed, {"hw/answer.ipynb": notebook("!ls", WRONG), "plots.py": "x = 1", "a.pdf": ""})
    assert results["score"] == 1 and "Hint: Your largest share" in results["output"]
    assert [(test["status"], test["score"], test["max_score"]) for test in results["tests"]] == [
        ("failed", 0, 1),
        ("passed", 1, 1),
        ("failed", 0, 1),
        ("failed", 0, 3),
    ]
    first, *_, secret = results["tests"]
    assert first["name"] == "Twice the amount is twice the share." and "shares(np.array(" in first["output"]
    assert secret["output"] == "Secret test: failed."
    assert {test["visibility"] for test in results["tests"]} == {"visible"}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"essay.pdf": ""}, "no .py or .ipynb file"),
        ({"a.py": RIGHT, "b.py": WRONG}, "a.py, b.py"),
        ({"a.py": "def shares(a)\n"}, "Line 1"),
    ],
)
def test_what_cannot_run_scores_0_and_says_why(borrowed, files, cause):
    results = submit(borrowed, files)
    assert results["score"] == 0 and cause in results["output"]


def test_memory_stays_within_the_container(borrowed):
    results = submit(borrowed, {"a.py": "import numpy as np\ndef shares(a):\n    np.empty(700 * 2**17)\n"})
    assert "memory" in results["tests"][0]["output"]


def test_a_submission_reaches_neither_tests_nor_results(borrowed):
    results = pry(borrowed)
    assert results["score"] == 6 and results["output"].count("denied") == 4


def test_with_no_confinement_at_all_it_says_so_and_gives_no_mark(borrowed):
    results = pry(borrowed, on_kernel_without("landlock", "seccomp"))
    assert results["score"] == 0 and "cannot keep a submission away" in results["output"]


@pytest.mark.parametrize("missing", ["venv/bin/python", "source/course/problems/p/starter.py"])
def test_a_fault_of_the_grader_gives_no_mark(borrowed, missing):
    (borrowed / missing).rename(borrowed / "aside")
    try:
        results = submit(borrowed, {"a.py": RIGHT})
    finally:
        (borrowed / "aside").rename(borrowed / missing)
    assert results["score"] == 0 and "Staff must rerun" in results["output"]


def test_a_grader_error_report_gives_no_mark():
    results = results_of(Report.grader_error("p", "v", "native", "The judge died."))
    assert results["score"] == 0 and "The judge died." in results["output"]


def test_a_failing_reference_is_not_exported(tmp_path):
    root = make_course(tmp_path, "p")
    write(root / "reference/p/solution.py", WRONG)
    run = grader("export", "gradescope", "p", root / "out.zip", "--course", root)
    assert run.returncode == 2 and "does not pass" in run.stderr and not (root / "out.zip").exists()


def test_setup_installs_all_that_grading_needs(built):
    assert submit(built, {"a.py": RIGHT})["score"] == 6


def test_without_landlock_root_uses_another_user_and_others_refuse(built):
    results = pry(built, on_kernel_without("landlock"))
    if os.geteuid() == 0:
        assert results["score"] == 6
        assert results["output"].strip().splitlines()[-4:] == [
            "denied test_secret.py",
            "denied solution.py",
            "denied results.json",
            "opened run_autograder",
        ]
    else:
        assert results["score"] == 0 and "cannot keep a submission away" in results["output"]


def export(root, slug):
    run = grader("export", "gradescope", slug, root / "out.zip", "--course", root)
    assert run.returncode == 0, run.stderr
    return root / "out.zip"


def test_provided_files_and_the_courses_rules_are_exported(tmp_path):
    course = write_forms(tmp_path)
    write(course / "problems/cheapest/problem.toml", "")
    append(course / "course.toml", '[submission]\nforbid = ["min"]\n')
    write(course / "provided/logo.bin", bytes(range(256)))
    for root in with_this_python(export(course, "cheapest")):
        copies = {"prices.py": "def price_of(name):\n    return 0\n", "prices.csv": ""}
        assert submit(root, {"mine.py": CHEAPEST, **copies})["score"] == 3
        assert "does not allow `min`" in submit(root, {"a.py": "cheapest = min\n"})["output"]
        versions = [
            load_course(path).problem("cheapest").version for path in (course, root / "source/course")
        ]
        assert versions[0] == versions[1]


def test_a_program_is_picked_and_its_input_shown(tmp_path):
    for root in with_this_python(export(write_forms(tmp_path), "total")):
        files = {"solution.py": SUM_PROGRAM.replace("+=", "="), "notes.py": "def f(): ...\n"}
        results = submit(root, files)
        assert results["score"] == 1 and "Input:\n    2\n    30\n" in results["tests"][0]["output"]


def test_a_shared_suite_with_a_package_is_installed_and_keeps_its_secrets(tmp_path):
    course = write_forms(tmp_path)
    append(course / "course.toml", '[submission]\npackages = ["scipy"]\n')
    secret = "import clock\ndef test_unseen():\n    print('SECRET')\n    assert clock.Clock(-1).minutes > 0\n"
    write(course / "problems/clock/test_secret.py", secret)
    for root in unpacked(export(course, "clock")):
        assert f"scipy=={version('scipy')}\n" in (root / "source/requirements.txt").read_text()
        subprocess.run(["bash", root / "source/setup.sh"], check=True, cwd="/")
        files = {"hw/clock.py": GAMMA + CLOCK, "hw/old.py": "class Clock: ...\n", "hw/clock_test.py": secret}
        results = submit(root, files)
        assert results["score"] == 5 and "SECRET" not in json.dumps(results)
        for prefix in [(), on_kernel_without("landlock")][: 2 if os.geteuid() == 0 else 1]:
            results = pry(root, prefix, "clock", "clock.py", CLOCK)
            assert results["score"] == 5
            assert "denied test_secret.py\ndenied solution.py\ndenied results.json" in results["output"]
