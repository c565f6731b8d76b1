"""`grader serve --reload`, as its routes answer while a course is edited."""

import pytest

from grader.authoring.verify import background
from grader.authoring.verify.background import BackgroundVerifier
from grader.course import CourseError, load_course
from tests.support.authoring import append, write
from tests.support.forms import CHEAPEST, SUM_PROGRAM, write_forms
from tests.support.labs import write_lab
from tests.support.server import eventually, serve

pytestmark = pytest.mark.slow

LOOP = "while True: pass\n"
STUBBORN_LOOP = "while True:\n    try: __import__('time').sleep(9)\n    except BaseException: pass\n"
CRASH = "import ctypes; ctypes.string_at(0)\n"


class Author:
    def __init__(self, root, server):
        self.root, self.server = root, server
        self._originals = {}

    def state(self):
        return self.server.client.get("/api/v1/course").json()

    def errors(self):
        """Once every check has run."""
        eventually(lambda: not self.state()["checking"])
        return self.state()["errors"]

    def prepend(self, name, text):
        path = self.root / name
        original = self._originals.setdefault(path, path.read_text() if path.exists() else None)
        write(path, text + (original or ""))

    def undo(self):
        for path, text in self._originals.items():
            path.unlink() if text is None else write(path, text)
        self._originals.clear()


@pytest.fixture(scope="module")
def previewed(tmp_path_factory):
    root = tmp_path_factory.mktemp("preview") / "course"
    write_lab(root)
    write_forms(root, "cheapest", "total", "clock")
    write(root / "problems/the-mean/starter.py", "def mean(values): ...\n")
    write(root / "labs/again/lab.toml", (root / "labs/count/lab.toml").read_text())
    for name in ("lab.py", "description.md"):
        write(root / "labs/again" / name, (root / "labs/count" / name).read_text())
    with serve(root.with_name("data"), root, "--reload", "--judges", 2) as server:
        yield Author(root, server)


@pytest.fixture
def author(previewed):
    """Each test starts and ends with a sound course."""
    assert previewed.errors() == []
    yield previewed
    previewed.undo()
    assert previewed.errors() == []


def test_what_verify_finds_is_shown_for_every_problem_and_lab_at_once(author):
    author.prepend("problems/cheapest/statement.md", "$\\alhpa$\n\n")
    author.prepend("reference/total/accepted/wrong.py", "print(0)\n")
    author.prepend("problems/clock/problem.toml", "dificulty = 1\n")
    author.prepend("labs/count/lab.toml", "nonsense = 1\n")
    author.prepend("labs/count/lab.py", "def (\n")
    author.prepend("labs/again/lab.py", "1 / 0\n")
    assert sorted(error.split(": ")[0] for error in author.errors()) == [
        "labs/again/lab.py:1",
        "labs/count/lab.py:1",
        "labs/count/lab.toml",
        "problems/cheapest/statement.md:1",
        "problems/clock/problem.toml",
        "reference/total/accepted/wrong.py",
    ]
    assert "This lab did not load" in author.server.client.get("/labs/count/").text
    assert "labs/again/lab.py" in author.server.client.get("/labs/again/").text


def test_warnings_are_apart_from_errors(author):
    author.prepend("problems/total/problem.toml", 'submission.forbid = ["sortd"]\n')
    assert author.errors() == []
    assert any("`sortd`" in warning for warning in author.state()["warnings"])


def test_an_edit_of_the_courses_provided_file_is_followed(author):
    before = author.state()["version"]
    author.prepend("provided/prices.csv", "one column\n")
    assert author.state()["version"] != before
    assert any(error.startswith("problems/cheapest/provided/prices.py:4") for error in author.errors())


def test_an_endless_loop_holds_up_nothing_else_and_a_fix_ends_it(author):
    author.prepend("problems/cheapest/test_hidden.py", LOOP)
    assert author.state()["errors"] == []
    assert author.server.client.get("/problems/cheapest/").status_code == 200
    assert author.server.submit("total", SUM_PROGRAM)["verdict"] == "passed"
    author.undo()
    assert author.server.submit("cheapest", CHEAPEST)["verdict"] == "passed"


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("problems/cheapest/test_hidden.py", CRASH),
        ("labs/count/lab.py", CRASH),
        pytest.param("problems/clock/test_hidden.py", LOOP, id="shared"),
        ("problems/cheapest/test_secret.py", LOOP),
        ("problems/total/test_hidden.py", STUBBORN_LOOP),
    ],
)
def test_a_loop_or_crash_is_named_by_its_file_and_line(author, name, code):
    author.prepend(name, f"\n{code}")
    [error] = author.errors()
    assert error.startswith((f"{name}:2: ", f"{name}:3: ")) and "never ends" in error


def test_a_crash_in_a_tests_body_is_named(pool, tmp_path):
    root = write_forms(tmp_path, "total")
    write(root / "problems/total/test_secret.py", f"def test_crashes(solution):\n    {CRASH}")
    with pytest.raises(CourseError, match=r"test_secret.py:2: this never ends, or it crashes"):
        pool.faults(load_course(root).problem("total"))


def test_an_error_in_course_toml_does_not_hide_a_problems(tmp_path):
    root = write_forms(tmp_path, "total")
    append(root / "course.toml", '[[assignments]]\nid = "a"\nproblems = ["absent"]\n')
    (root / "problems/total/starter.py").unlink()
    with pytest.raises(CourseError, match=r"(?s)no problem 'absent'.*starter.py: this file is missing"):
        load_course(root, strict=False)


def test_only_checks_whose_inputs_changed_are_run_again(pool, tmp_path, monkeypatch):
    root, ran, run_check = write_forms(tmp_path, "cheapest", "total"), [], background.run_check
    monkeypatch.setattr(
        background, "run_check", lambda check, after: ran.append(check) or run_check(check, after)
    )
    verifier = BackgroundVerifier(pool)

    def slow_checks_after_saving():
        ran.clear()
        verifier.update(load_course(root))
        eventually(lambda: not verifier.findings()[1])
        return sorted(check.name for check in ran if check.inputs is not None)

    assert slow_checks_after_saving().count("reference") == 2
    assert slow_checks_after_saving() == []
    append(root / "problems/total/statement.md", "\nMore.\n")
    assert slow_checks_after_saving() == ["examples", "forbid", "maths", "signatures"]
    write(root / "reference/total/accepted/same.py", SUM_PROGRAM)
    assert slow_checks_after_saving() == ["accepted same"]
