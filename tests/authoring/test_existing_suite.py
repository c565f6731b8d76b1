"""`grader new SLUG --tests FILE --solution FILE`. The suites and solutions are model-written."""

from textwrap import dedent

import pytest

from grader.authoring.existing_suite.problem import Draft, make_problem
from grader.authoring.existing_suite.starter import Starter
from grader.authoring.scaffold import Refused
from grader.authoring.verify.signatures import differing_signatures
from grader.course import CourseError, load_course
from tests.support.authoring import grader, make_course, write

pytestmark = pytest.mark.slow

DOUBLE = "def double(x):\n    return 2 * x\n"
CHECK = "\ndef test_it():\n    assert double(2) == 4\n"


@pytest.fixture
def draft(tmp_path):
    """Reads the first two of these files as the tests and the solution."""

    def read(files, module=None):
        tests, solution, *_ = [write(tmp_path / "old" / name, dedent(text)) for name, text in files.items()]
        return Draft.read(load_course(make_course(tmp_path / "course")), "p", tests, solution, module)

    return read


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


OVEN_TESTS = """\
import unittest
import pytest
from recipes import LAYERS

try:
    from oven import BAKE_TIME, TooHot, time_left
except ImportError as error:
    raise ImportError("Something is missing from oven.py") from error


class OvenTest(unittest.TestCase):
    @pytest.mark.task(taskno=1)
    def test_bake_time(self):
        self.assertEqual(BAKE_TIME, 40)

    def test_crème_brûlée(self):
        for layers in LAYERS:
            with self.subTest(layers=layers):
                self.assertEqual(time_left(layers), 40 - 2 * layers)

    def test_too_hot(self):
        with self.assertRaises(TooHot) as err:
            time_left(1, degrees=900)
        self.assertEqual(err.exception.args[0], "burnt")

    @unittest.skip("extra credit")
    def test_fan(self):
        self.fail()
"""
OVEN = '''\
BAKE_TIME = 40
class TooHot(ValueError):
    pass
def time_left(layers, degrees=180):
    """Minutes to go."""
    if degrees > 300:
        raise TooHot("burnt")
    return BAKE_TIME - 2 * layers
'''


def test_an_exercise_is_graded_with_no_edits(tmp_path):
    root, saved = make_course(tmp_path / "course"), ("\ufeff" + OVEN_TESTS.replace("\n", "\r\n")).encode()
    tests = write(tmp_path / "old/oven_test.py", saved)
    solution = write(tmp_path / "old/.meta/exemplar.py", OVEN)
    write(tmp_path / "old/oven.py", "def time_left(layers):\n    pass\n")
    write(tmp_path / "old/recipes.py", "LAYERS = [int(line) for line in open('layers.txt')]")
    write(tmp_path / "old/layers.txt", "1\n3\n")
    write(tmp_path / "old/marks.csv", "private")

    run = grader("new", "oven", "--tests", tests, "--solution", solution, cwd=root)
    assert run.returncode == 0, run.stderr
    for said in ("as `oven`", "read: layers.txt, recipes.py\n", "passes all 3 tests", "test_fan is skipped"):
        assert said in run.stdout
    assert (root / "problems/oven/test_hidden.py").read_bytes() == saved
    assert "BAKE_TIME = None" in (root / "problems/oven/starter.py").read_text()

    run = grader("verify", "--runtime", "both", "--course", root)
    assert run.returncode == 0 and "0 errors, 1 warning" in run.stdout, run.stdout
    attempts = [solution, root / "problems/oven/starter.py", write(tmp_path / "empty.py", "")]
    run = grader("grade", "oven", *attempts, "--course", root)
    assert "3 files: 2 failed, 1 passed" in run.stdout and run.stdout.count("0/3") == 2, run.stdout


@pytest.mark.parametrize(
    ("tests", "others", "module"),
    [
        ("import twice as t\nt.double", {}, "twice"),
        ("def test_it():\n    from twice import double", {}, "twice"),
        (
            "from math import *\nfrom tools import *\nfrom twice import *" + CHECK,
            {"tools.py": "x = 1"},
            "twice",
        ),
        ("from twice import double", {"twice.py": "def double(x): pass"}, "twice"),
        ("import tools, twice\ngetattr(twice, tools.NAME)", {"tools.py": "NAME = 'double'"}, "twice"),
        ("from twice import double", {"twice.py": "def double(x):\n    # To do"}, "twice"),
        ("import os\nfrom queue import double", {}, "queue"),
        ("from numpy import double\nimport twice", {}, "twice"),
        ("from lab import twice\ntwice.double", {}, "lab.twice"),
        ("from .twice import double", {}, "twice"),
        ("import importlib\nNAME = 'twice'\nimportlib.import_module(NAME)", {}, "twice"),
        ("import runpy\nrunpy.run_path('twice.py')", {}, "twice"),
        ("def test_it(made): pass", {"conftest.py": "from twice import double"}, "twice"),
        (
            "try:\n    from example import double\nexcept ImportError:\n    from twice import double",
            {},
            "example",
        ),
        ("def test_it(solution): pass", {}, "solution"),
    ],
)
def test_the_modules_name_is_read_from_the_imports(draft, tests, others, module):
    assert draft({"test_it.py": tests, "example.py": DOUBLE, **others}).module == module


def test_of_two_names_that_fit_the_author_chooses(draft):
    tests = "try:\n    from key import double\nexcept ImportError:\n    from twice import double"
    files = {"test_it.py": tests, "example.py": DOUBLE, "key.py": "def double(x): return x + x"}
    with pytest.raises(Refused, match=r"`key` or `twice`.*--module NAME"):
        draft(files)
    needs = draft(files, module="twice").needs
    assert not needs.files and [path.name for path in needs.withheld] == ["key.py"]


def test_what_is_used_is_provided_and_no_copy_of_the_solution(draft):
    tests = """
        import os, backup, yaml, absent
        from lab.twice import double
        from tests.tools import check
        CASES = [open(os.path.join("cases", name)) for name in ("a", "b")] + [open(f"in{1}.txt"), "*", "."]
        def test_it(mocker): open("answer.txt")
    """
    solution = "from .units import TWO\ndef double(x):\n    return TWO * x\n"
    copies = {"tests/backup.py": f"# Last year's\n{solution}", "tests/answer.txt": solution}
    used = [
        "tests/conftest.py",
        "tests/tools.py",
        "tests/cases/a",
        "tests/in1.txt",
        "lab/__init__.py",
        "lab/units.py",
    ]
    others = dict.fromkeys([*used, "tests/cases/.DS_Store", "tests/unused.py", "marks.csv"], "")
    made = draft({"tests/test_it.py": tests, "lab/twice.py": solution, **copies, **others})
    assert sorted(made.needs.files) == [
        *("cases/a", "conftest.py", "in1.txt", "lab/__init__.py", "lab/units.py", "tests/tools.py")
    ]
    assert made.needs.packages == {"PyYAML", "pytest-mock"}
    answer, backup, absent = made.notes()
    assert "answer.txt was not copied" in answer and "backup.py was not copied" in backup
    assert absent.endswith("pip install absent")


def test_the_starter_is_the_outline_of_what_the_tests_use(draft):
    tests = """
        from deck import NORTH, WORTH, Card, Deck, Empty, Suit, rank
        Deck.new().top().value(), Deck().size, Deck().in_pairs(), rank(1)
    """
    solution = '''
        """Solved with a heap."""
        import enum, heapq
        from dataclasses import dataclass
        NORTH, SOUTH = range(2)
        ORDER = {"ace": 1}
        WORTH = [n * n for n in range(3)]
        rank = lambda card: card % 13
        def logged(function): return function
        def grouper(size):
            def method(self, fill=None): return size
            return method
        class Empty(LookupError):
            """No card is left."""
        class Suit(enum.Enum):
            HEARTS = enum.auto()
        @dataclass(frozen=True)
        class Card:
            suit: Suit = Suit.HEARTS
        class Link:
            def value(self): return 1
        class Deck:
            in_pairs = grouper(2)
            def __init__(self, order=ORDER):
                self.cards = heapq.heapify([])  # The trick.
            @classmethod
            def new(cls): return cls()
            @logged
            def top(self) -> Link:
                """The top card."""
                return self.sift()
            def sift(self): return Link()
            @property
            def size(self): return 1
        if __name__ == "__main__":
            print(Deck().top())
    '''
    expected = '''\
        import enum
        from dataclasses import dataclass

        NORTH, SOUTH = range(2)
        ORDER = None
        WORTH = None


        def rank(card):
            raise NotImplementedError


        class Empty(LookupError):
            """No card is left."""


        class Suit(enum.Enum):
            HEARTS = enum.auto()


        @dataclass(frozen=True)
        class Card:
            suit: Suit = Suit.HEARTS


        class Link:
            def value(self):
                raise NotImplementedError


        class Deck:
            def in_pairs(self, fill=None):
                raise NotImplementedError

            def __init__(self, order=ORDER):
                raise NotImplementedError

            @classmethod
            def new(cls):
                raise NotImplementedError

            def top(self) -> Link:
                """The top card."""
                raise NotImplementedError

            @property
            def size(self):
                raise NotImplementedError
    '''
    made = draft({"test_it.py": tests, "example.py": solution})
    starter = Starter(made.solution, made.module, [made.tests], set()).source
    assert starter == dedent(expected)
    exec(starter, {"__name__": __name__})


def test_a_function_that_the_solution_assigns_may_have_a_def_in_the_starter(draft, pool):
    made = draft({"test_it.py": "from twice import double" + CHECK, "example.py": "double = lambda x: 2 * x"})
    make_problem(made, pool)
    problem = load_course(made.course.root).problem("p")
    assert "def double(x):" in problem.starter and list(differing_signatures(problem)) == []


def test_a_slow_reference_gets_a_longer_limit(draft, pool):
    slow = "import time\ndef double(x):\n    time.sleep(0.5)\n    return 2 * x"
    made = draft({"test_it.py": "from twice import double" + CHECK, "example.py": slow})
    make_problem(made, pool)
    assert load_course(made.course.root).problem("p").limits.cpu_seconds >= 4


@pytest.mark.parametrize(
    ("tests", "solution", "complaint"),
    [
        (
            "from twice import double" + CHECK,
            DOUBLE.replace("2", "3"),
            r"does not pass 1 of.*\n.*\nassert 6 == 4",
        ),
        (
            "from twice import double" + CHECK,
            DOUBLE + "1 / 0",
            r"old/example.py:3: `1 / 0` was skipped. ZeroDivisionError",
        ),
        (
            "from twice import double\nimport absent" + CHECK,
            DOUBLE,
            r"(?s)old/test_it.py:2: .*install absent",
        ),
        ("from twice import double", DOUBLE, r"old/test_it.py:1: this file has no tests"),
        ("import twice\ndef test_it(): pass", DOUBLE, r"an empty file passes every test.*--module"),
        ("\ndef test_it(:", DOUBLE, r"old/test_it.py:2: syntax error"),
        (CHECK, "return 1", r"old/example.py:1: syntax error"),
        ("import os" + CHECK, DOUBLE, r"does not seem to import anything"),
        (DOUBLE, "from twice import double" + CHECK, r"swapped"),
    ],
)
def test_bad_files_are_refused_and_leave_nothing(draft, pool, tmp_path, tests, solution, complaint):
    with pytest.raises((Refused, CourseError), match=complaint):
        make_problem(draft({"test_it.py": tests, "example.py": solution}), pool)
    assert list(contents(tmp_path / "course")) == [tmp_path / "course/course.toml"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("q --tests t.py --solution s.py", "This folder is not a course"),
        ("q --course c --tests t.py", "give both"),
        ("q --course c --tests t.py --solution absent.py", "absent.py: this file is missing"),
        ("p --course c --tests t.py --solution s.py", "exists already"),
        ("q --course c --tests t.py --solution s.py --module twice.py", "with no .py"),
    ],
)
def test_bad_usage_changes_nothing(tmp_path, arguments, cause):
    make_course(tmp_path / "c", "p")
    write(tmp_path / "t.py", "from twice import double" + CHECK)
    write(tmp_path / "s.py", DOUBLE)
    before = contents(tmp_path)
    run = grader("new", *arguments.split(), cwd=tmp_path)
    assert run.returncode == 2 and cause in run.stderr
    assert contents(tmp_path) == before
