"""Ordinary slips in a course. Each is the course's error: never a pass, and never a student's zero."""

import json

import pytest

from grader.course import load_course
from tests.support.authoring import RIGHT, append, edit, grader, make_course, write

# What becomes of test_hidden.py or problem.toml, and what the error must say.
SLIPS = {
    "no-tests": (None, "problems/no-tests/test_hidden.py: this file is missing"),
    "empty": ("", "problems/empty/test_hidden.py:1: "),
    "only-helpers": ("def helper():\n    pass\n", "problems/only-helpers/test_hidden.py:1: "),
    "bad-import": ("import numpy\n\nimport nope\n", "problems/bad-import/test_hidden.py:3: "),
    "bad-syntax": ("import numpy\ndef test_a(solution)\n", "problems/bad-syntax/test_hidden.py:2: "),
    "bad-key": ('dificulty = "easy"', "unknown key 'dificulty' (the nearest valid key is 'difficulty')"),
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = make_course(tmp_path_factory.mktemp("slips"), "windows", *SLIPS)
    for slug, (content, _) in SLIPS.items():
        if content is None:
            for path in root.glob(f"problems/{slug}/test_*.py"):
                path.unlink()
        else:
            write(
                root / "problems" / slug / ("problem.toml" if slug == "bad-key" else "test_hidden.py"),
                content,
            )
    for path in filter(lambda path: path.is_file(), root.glob("*/windows/**/*")):
        write(path, b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    write(root / "right.py", RIGHT)
    return root


@pytest.mark.parametrize("slug", SLIPS)
def test_grading_gives_the_error_and_no_report(root, slug):
    run = grader("grade", slug, root / "right.py", "--course", root, "--json")
    assert (run.returncode, run.stdout) == (2, "")
    assert SLIPS[slug][1] in run.stderr


def test_verify_reports_each_once_and_goes_on(root):
    run = grader("verify", "--course", root, "--mutate", "--strict")
    assert run.returncode == 2, run.stderr
    assert [run.stdout.count(message) for _, message in SLIPS.values()] == [1] * len(SLIPS), run.stdout
    assert "ok     windows" in run.stdout


def test_one_problem_loads_without_the_others_unless_its_name_is_unknown(root):
    whole = load_course(root, strict=False)
    alone = load_course(root, only="windows")
    assert list(alone.problems) == ["windows"]
    assert alone.problem("windows").version == whole.problem("windows").version
    assert list(load_course(root, strict=False, only="window").problems) == list(whole.problems)


def test_files_saved_on_windows_are_the_same_problem(root, tmp_path):
    windows = load_course(root, strict=False).problem("windows")
    clean = load_course(make_course(tmp_path, "windows")).problem("windows")
    assert (windows.title, windows.statement, windows.starter) == (
        clean.title,
        clean.statement,
        clean.starter,
    )


def test_a_changed_test_runs_next_time_under_a_new_version(tmp_path):
    root = make_course(tmp_path, "p")
    write(root / "right.py", RIGHT)

    def report():
        return json.loads(grader("grade", "p", root / "right.py", "--course", root, "--json").stdout)

    before = report()
    append(root / "problems/p/statement.md", "More prose.\n")
    assert load_course(root).problem("p").version == before["problem_version"]
    edit(root / "problems/p/test_hidden.py", "amounts / sum(amounts)", "amounts")
    after = report()
    assert (before["verdict"], after["verdict"]) == ("passed", "failed")
    assert after["problem_version"] != before["problem_version"]
