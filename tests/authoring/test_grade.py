import contextlib
import csv
import json
import os
import pty
import re
import subprocess
import sys
import zipfile

import pytest

from grader.cli.terminal import feedback
from grader.judge.report import Detail, Frame, Report, Shown, TestResult
from tests.support.authoring import RIGHT, WRONG, grader, make_course, notebook, on_kernel_without, write


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = make_course(tmp_path_factory.mktemp("course"), "p")
    write(root / "right.py", RIGHT)
    write(root / "wrong.py", WRONG)
    return root


def grade(root, *arguments, **options):
    return grader("grade", "p", *arguments, "--course", root, cwd=root, **options)


def test_json_is_one_report_a_line_in_the_files_order(root):
    write(root / "broken.py", "def shares(a)\n")
    run = grade(root, "wrong.py", "./right.py", "broken.py", "wrong.py", "--json")
    reports = [json.loads(line) for line in run.stdout.splitlines()]
    assert run.returncode == 1
    assert [(report["file"], report["verdict"], report["score"]) for report in reports] == [
        ("wrong.py", "failed", 1),
        ("./right.py", "passed", 6),
        ("broken.py", "invalid", 0),
        ("wrong.py", "failed", 1),
    ]
    assert {"schema": 1, "problem": "p", "runtime": "native", "max_score": 6}.items() <= reports[0].items()


def test_a_pass_exits_0(root):
    run = grade(root, "right.py")
    assert run.returncode == 0 and run.stdout.split()[-3:] == ["passed", "6/6", "right.py"]


def test_a_failure_shows_the_call_both_values_and_the_hint(root):
    output = grade(root, "wrong.py").stdout
    assert "call      shares(np.array([1.0, 1.0, 2.0]))" in output
    assert "got       " in output and "expected  " in output and "^^^" in output
    assert "Hint: Your largest share is always 1." in output


def test_carets_stand_under_what_differs():
    detail = Detail(
        "Wrong.",
        "f(1)",
        Shown("(3,)", "[1, 22,\n 3]", [[4, 6]]),
        Shown("(2,)", "[1, 2]"),
        frames=[Frame(2, "f", "    return x")],
    )
    test = TestResult("t", "Title", "failed", 0, 1, False, "Wrong.", detail)
    report = Report(
        problem="p",
        problem_version="",
        runtime="native",
        verdict="failed",
        score=0,
        max_score=1,
        tests=[test],
    )
    assert feedback("a.py", report).plain.split("\n")[1:11] == [
        "    Wrong.",
        "    call      f(1)",
        "    got       (3,)",
        "              [1, 22,",
        "                  ^^",
        "               3]",
        "    expected  (2,)",
        "              [1, 2]",
        "    line 2, in f",
        "        return x",
    ]


def test_students_text_stays_text(root):
    text = r"\x1b[2J\x1b]0;title\x07 [bold]b[/bold] :smile: \rpassed \x9b \u202e \ud800"
    write(root / "a\x1b[31m.py", f'def shares(a):\n    print("{text}")\n    raise ValueError("{text}")\n')
    run = grade(root, "a\x1b[31m.py")
    assert run.returncode == 1 and "[bold]b[/bold] :smile:" in run.stdout
    assert all(character.isprintable() or character == "\n" for character in run.stdout)


def test_in_a_terminal_the_progress_bar_erases_no_result(root):
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "grader", "grade", "p", "right.py", "wrong.py", "--course", "."]
    environment = {**os.environ, "TERM": "xterm"}
    output = b""
    with subprocess.Popen(command, cwd=root, stdout=terminal, stderr=terminal, env=environment):
        os.close(terminal)
        with open(screen, "rb", buffering=0) as stream, contextlib.suppress(OSError):
            while chunk := stream.read(4096):
                output += chunk
    text = re.sub(r"\x1b\[[\d;?]*[a-zA-Z]", "", output.decode())
    # What follows a carriage return replaces what came before it.
    lines = [line.rpartition("\r")[2].split() for line in text.split("\r\n")]
    assert "Grading" in text
    assert ["passed", "6/6", "right.py"] in lines and ["failed", "1/6", "wrong.py"] in lines


def test_an_lms_zip_becomes_marks(root):
    with zipfile.ZipFile(root / "lms.zip", "w") as archive:
        archive.writestr("=1+1_007_1_hw.py", RIGHT)
        archive.writestr("bad_2_2_hw.ipynb", "{")
        archive.writestr("exit_3_3_hw.py", "import posix\nposix._exit(0)")
        archive.writestr("zoë_LATE_4_4_hw.ipynb", notebook("%matplotlib inline", WRONG))
    run = grade(root, "lms.zip", "--csv", "marks.csv")
    assert run.returncode == 1 and "4 files" in run.stdout
    with (root / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    columns = ("student", "lms_id", "late", "verdict", "score", "max_score", "mistake", "test_zero")
    assert [tuple(row[column] for column in columns) for row in rows] == [
        ("'=1+1", "007", "", "passed", "6", "6", "", "1"),
        ("bad", "2", "", "invalid", "0", "6", "", "0"),
        ("exit", "3", "", "invalid", "0", "6", "", "0"),
        ("zoë", "4", "late", "failed", "1", "6", "divided_by_largest", "1"),
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere.py"], "no such file"),
        (["right.py", "--runtime", "pyodide"], "--no-sandbox"),
        (["--csv", "right.py", "wrong.py"], "left alone"),
        (["right.py", "--csv", "nowhere/marks.csv"], "no folder"),
    ],
)
def test_bad_usage_exits_2_and_changes_nothing(root, arguments, cause):
    run = grade(root, *arguments)
    assert (run.returncode, run.stdout) == (2, "") and cause in run.stderr
    assert (root / "right.py").read_text() == RIGHT


def test_without_a_sandbox_nothing_runs_until_asked(root, tmp_path):
    trace = tmp_path / "trace"
    write(root / "traced.py", f"open({str(trace)!r}, 'w').close()\n{RIGHT}")
    refused = grade(root, "traced.py", prefix=on_kernel_without("landlock"))
    assert refused.returncode == 2 and "--no-sandbox" in refused.stderr and not trace.exists()
    allowed = grade(root, "traced.py", "--no-sandbox", prefix=on_kernel_without("landlock"))
    assert allowed.returncode == 0 and trace.exists()


def test_a_file_that_is_named_like_the_flag_leaves_the_sandbox_on(root, tmp_path):
    trace = tmp_path / "trace"
    for name in ("traced.py", "--no-sandbox"):
        write(root / name, f"open({str(trace)!r}, 'w').close()\n{RIGHT}")
    run = grader("grade", "p", "--course", root, "--", "traced.py", "--no-sandbox", cwd=root)
    assert "2 files: 2 passed" in run.stdout and not trace.exists()


@pytest.mark.slow
def test_pyodide_runs_the_hidden_tests(root):
    run = grade(root, "right.py", "wrong.py", "--runtime", "pyodide", "--no-sandbox", "--json")
    right, wrong = map(json.loads, run.stdout.splitlines())
    assert (right["runtime"], right["verdict"], right["max_score"]) == ("pyodide", "passed", 3)
    assert (wrong["verdict"], wrong["mistake"]) == ("failed", "divided_by_largest")
