"""A course with a problem of each form, for the pages' and the server's tests. Its code is model-written."""

from textwrap import dedent

from tests.support.problems import write_problem

RAIN = """\
from units import to_mm

def total():
    with open("data/rain 2024.csv") as lines:
        return to_mm(sum(map(float, lines)))
"""
MARKUP = "<script>window.injected = true</script><img src=x onerror='window.injected = true'>"
RAIN_FILES = {
    "units.py": "def to_mm(inches):\n    return 25.4 * inches\n",
    "data/rain 2024.csv": b"1\r\n2\r\n",
    "README.md": "The author's own note.\n",
    "<b>é #1?.html": MARKUP,
    "latin.txt": "café".encode("latin-1"),
    "weights.bin": bytes(range(256)),
    "long.csv": "".join(f"{row},{row * row}\n" for row in range(40_000)),
}
TOTALS = """\
total = 0
for _ in range(int(input())):
    total += int(input())
    print(total)
"""
CLOCK = """\
from ticks import HOURS

def show(hour):
    return f"{hour % HOURS:02}:00\\nsharp"
"""
ROUTES = """\
import networkx as nx

def hops(edges):
    return nx.shortest_path_length(nx.Graph(edges), 0, 2)
"""
GAMMA = """\
from scipy.special import gamma

def factorial(n):
    return float(gamma(n + 1))
"""

PROBLEMS = {
    "rain": {
        "hidden": '''
            def test_total(solution):
                """Three inches."""
                expect(solution.total(), 76.2)
        ''',
        "secret": "def test_unseen(solution):\n    only_in_the_secret_test = solution.total()",
        "reference": RAIN.replace("lines", "only_in_the_reference"),
        "provided": RAIN_FILES,
        "rules": '[submission]\nforbid = ["sorted", ".sort", "numpy.sum", "while"]',
    },
    "totals": {
        "hidden": r'''
            def test_three(solution):
                """Three numbers."""
                expect(run_program(solution, stdin="3\n1\n2\n4\n"), "1\n3\n7\n")
        ''',
        "reference": TOTALS,
    },
    "clock": {
        "imports": "",
        "hidden": r"""
            import unittest

            import pytest
            from timing.clock import show

            class ClockTest(unittest.TestCase):
                def test_wraps_at_midnight(self):
                    for hour, text in [(23, "23:00"), (25, "01:00")]:
                        with self.subTest(hour=hour):
                            self.assertEqual(show(hour), text + "\nsharp")

            @pytest.mark.parametrize("hour", range(40))
            def test_is_text(hour):
                assert isinstance(show(hour), str)
        """,
        "reference": CLOCK,
        "provided": {"ticks.py": "HOURS = 24\n"},
        "rules": '[submission]\nmodule = "timing.clock"\n[tests]\nisolated = false',
    },
    "routes": {
        "hidden": "def test_path(solution):\n    expect(solution.hops([(0, 1), (1, 2)]), 2)",
        "reference": ROUTES,
        "rules": '[submission]\npackages = ["networkx"]',
    },
    "gamma": {
        "hidden": '''
            def test_four(solution):
                """Four gives 24."""
                expect(solution.factorial(4), 24)
        ''',
        "secret": '''
            def test_unseen(solution):
                """A number that nobody has seen."""
                expect(solution.factorial(6), 720)
        ''',
        "reference": GAMMA,
        "rules": '[submission]\npackages = ["scipy"]',
    },
    "exam": {
        "hidden": None,
        "secret": "def test_unseen(solution):\n    assert solution.answer() == 42",
        "reference": "from facts import ANSWER\ndef answer(): return ANSWER",
        "provided": {"facts.py": "ANSWER = 42\n"},
    },
}


def write_course(root, slugs=PROBLEMS, settings=""):
    """`settings` is added to course.toml."""
    for slug in slugs:
        write_problem(root, slug=slug, limits="cpu_seconds = 20", **PROBLEMS[slug])
    with (root / "course.toml").open("a") as file:
        file.write(dedent(settings))
    return root
