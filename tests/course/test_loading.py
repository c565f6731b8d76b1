import pytest

from grader.course import CourseError, load_course
from tests.support.problems import write_problem

HIDDEN = "def test_f(solution):\n    expect(solution.f(), 1)\n"


@pytest.fixture
def problem(tmp_path):
    return write_problem(tmp_path, HIDDEN, "def f():\n    return 1\n")


def reloaded(problem):
    return load_course(problem.folder.parents[1]).problem(problem.slug)


def test_the_version_follows_tests_reference_and_limits_but_not_prose(problem):
    def version_after(path, text):
        path.write_text(path.read_text() + text)
        return reloaded(problem).version

    assert version_after(problem.folder / "statement.md", "More prose.") == problem.version
    assert version_after(problem.folder / "starter.py", "# A comment") == problem.version
    versions = [
        version_after(problem.folder / "test_hidden.py", "\n# A change"),
        version_after(problem.reference_folder / "solution.py", "\n# A change"),
        version_after(problem.folder / "problem.toml", "cpu_seconds = 3"),
    ]
    assert len({problem.version, *versions}) == 4


def test_files_saved_on_windows_load_the_same(problem):
    for path in problem.folder.parents[1].rglob("*.*"):
        path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert reloaded(problem) == problem


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("problem.toml", b'dificulty = "easy"', "'dificulty'.*'difficulty'"),
        ("problem.toml", b"[limits]\ncpu_second = 1", "'cpu_second'.*'cpu_seconds'"),
        ("problem.toml", b"hints = [", "problem.toml"),
        ("problem.toml", b'track = "none"', "no track 'none'"),
        ("statement.md", b"# Title\n\xe9", "statement.md:2: not UTF-8"),
        ("test_hidden.py", None, "needs a test file"),
        ("starter.py", None, "starter.py: this file is missing"),
    ],
)
def test_a_broken_problem_names_the_cause(problem, name, content, words):
    path = problem.folder / name
    path.unlink() if content is None else path.write_bytes(content)
    with pytest.raises(CourseError, match=words):
        reloaded(problem)


def test_a_misspelt_slug_gets_the_nearest(course):
    with pytest.raises(CourseError, match="the nearest is 'sum-tree'"):
        course.problem("sumtree")
