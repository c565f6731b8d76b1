import json
import shlex
from types import SimpleNamespace

import pytest
import yaml

from grader.authoring import scaffold
from grader.course import load_course
from tests.support.authoring import grader, make_course, write

pytestmark = pytest.mark.slow


def test_a_new_course_passes_its_own_workflow(tmp_path, course):
    root = tmp_path / 'my "course"'
    assert grader("init", root, "--include", "is-weights").returncode == 0
    assert grader("new", "first-steps", cwd=root).returncode == 0
    made = load_course(root)
    assert made.settings.title == 'My "course"' and not made.settings.show_solutions
    assert made.problem("is-weights").version == course.problem("is-weights").version
    assert made.problem("first-steps").title == "First steps"

    workflow = yaml.safe_load((root / scaffold.WORKFLOW).read_text())
    [command] = [step["run"] for step in workflow["jobs"]["verify"]["steps"] if step.get("name") == "Verify"]
    run = grader(*shlex.split(command)[1:], "--strict", cwd=root)
    assert run.returncode == 0 and "2 problems: 0 errors, 0 warnings" in run.stdout, run.stdout


def test_a_fresh_course_has_a_sound_example_of_each_form(tmp_path):
    assert grader("init", tmp_path).returncode == 0
    problems = load_course(tmp_path).problems.values()
    forms = [
        (bool(p.provided), bool(p.packages), p.is_program, bool(p.submission.forbid), not p.isolated)
        for p in problems
    ]
    assert forms == [tuple(row == column for column in range(5)) for row in range(5)]
    assert not any(problem.server_only_packages for problem in problems)
    run = grader("verify", "--strict", "--mutate", "--course", tmp_path)
    assert run.returncode == 0 and "5 problems: 0 errors, 0 warnings" in run.stdout, run.stdout


def test_an_included_problem_keeps_its_own_and_its_courses_provided_files(tmp_path):
    source = make_course(tmp_path / "source", "p")
    write(source / "provided/units.py", "METRE = 1")
    write(source / "problems/p/provided/data/rows.csv", "1,2")
    original = load_course(source)
    scaffold.init_course(tmp_path / "copy", original, [original.problem("p")])
    [copy] = load_course(tmp_path / "copy").problems.values()
    assert sorted(copy.provided) == ["data/rows.csv", "units.py"]
    assert copy.version == original.problem("p").version


def test_four_files_are_enough(tmp_path):
    root = make_course(tmp_path)
    write(root / "problems/add/statement.md", "Add two numbers.")
    write(root / "problems/add/starter.py", "def add(a, b):\n    pass\n")
    write(
        root / "problems/add/test_hidden.py", "def test_add(solution):\n    assert solution.add(2, 3) == 5\n"
    )
    write(root / "reference/add/solution.py", "def add(a, b):\n    return a + b\n")
    run = grader("verify", "--mutate", "--course", root)
    assert run.returncode == 0, run.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["init", "."], "exists already"),
        (["init", "course.toml/inside"], "Not a directory"),
        (["init", "other", "--include", "is-weight"], "the nearest is 'is-weights'"),
        (["new", "p"], "exists already"),
        (["new", "../outside"], "cannot name a problem"),
        (["new", "q", "--course", "problems"], "not a course"),
    ],
)
def test_a_refusal_changes_nothing(tmp_path, arguments, cause):
    def contents():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    make_course(tmp_path, "p")
    before = contents()
    run = grader(*arguments, cwd=tmp_path)
    assert run.returncode == 2 and cause in run.stderr
    assert contents() == before


def test_a_fresh_clone_keeps_its_files(tmp_path, course):
    write(tmp_path / "README.md", "Mine")
    write(tmp_path / ".gitignore", "*.log")
    scaffold.init_course(tmp_path, course, [])
    assert (tmp_path / "README.md").read_text() == "Mine"
    assert {"*.log", "replay-lab-data/"} <= set((tmp_path / ".gitignore").read_text().splitlines())


@pytest.mark.parametrize(
    ("url", "source"),
    [
        ("https://example.org/lab.git", "git+https://example.org/lab.git@abc"),
        ("https://token@example.org/lab.git", None),
        ("file:///home/me/lab", None),
    ],
)
def test_ci_installs_from_the_same_place_if_it_can(monkeypatch, url, source):
    record = json.dumps({"url": url, "vcs_info": {"vcs": "git", "commit_id": "abc"}})
    monkeypatch.setattr(scaffold, "distribution", lambda _: SimpleNamespace(read_text=lambda _: record))
    assert scaffold.installed_from() == source
