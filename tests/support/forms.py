"""A sound course with one problem of each form: provided files and a rule, a program, a suite, a package."""

from textwrap import dedent

from tests.support.authoring import write

CHEAPEST = """\
from prices import price_of


def cheapest(names):
    best = None
    for name in names:
        if best is None or price_of(name) < price_of(best):
            best = name
    return best
"""
SUM_PROGRAM = """\
left = int(input())
total = 0
while left > 0:
    total += int(input())
    left -= 1
print("Total:", total)
"""
CLOCK = """\
DAY = 1440


class Clock:
    def __init__(self, minutes):
        self.minutes = minutes % DAY

    def later(self, minutes):
        return Clock(self.minutes + minutes)
"""
GAMMA = "from scipy.special import gamma\n\n\ndef factorial(n):\n    return gamma(n + 1)\n"

_FILES = {
    "course.toml": 'title = "Forms"\n',
    "provided/prices.csv": "tea,2\njam,3\nrye,2\nfig,1\n",
    "problems/cheapest/problem.toml": '[submission]\nforbid = ["min", "sorted", ".sort"]\n',
    "problems/cheapest/provided/prices.py": """
        import csv

        with open("prices.csv") as file:
            PRICES = {name: int(price) for name, price in csv.reader(file)}


        def price_of(name):
            return PRICES[name]
        """,
    "problems/cheapest/statement.md": """
        # Cheapest

        ```pycon
        >>> from prices import price_of
        >>> price_of(cheapest(["jam", "tea"]))
        2
        ```
        """,
    "problems/cheapest/starter.py": "def cheapest(names):\n    raise NotImplementedError\n",
    "problems/cheapest/test_hidden.py": """
        from grader.testing import expect


        def test_cheapest(solution):
            expect(solution.cheapest(["jam", "fig", "tea"]), "fig")


        def test_first_of_equals(solution):
            expect(solution.cheapest(["tea", "rye"]), "tea")
        """,
    "problems/cheapest/test_secret.py": """
        def test_unseen(solution):
            assert solution.cheapest(["jam", "rye"]) == "rye"
        """,
    "reference/cheapest/solution.py": CHEAPEST,
    "reference/cheapest/mistakes/last.py": '"""Keep the first."""\n' + CHEAPEST.replace("<", "<="),
    "reference/cheapest/mistakes/built_in.py": '"""Loop."""\ndef cheapest(names):\n    return min(names)\n',
    "problems/total/problem.toml": "[limits]\ncpu_seconds = 0.5\n",
    "problems/total/statement.md": "# Total\n\nRead a count and that many numbers, and print their total.\n",
    "problems/total/starter.py": "left = int(input())\n",
    "problems/total/test_hidden.py": """
        from grader.testing import expect, run_program


        def test_two_numbers(solution):
            expect(run_program(solution, stdin="2\\n30\\n12\\n"), "Total: 42\\n")
        """,
    "problems/total/test_secret.py": """
        from grader.testing import expect, run_program


        def test_one_number(solution):
            expect(run_program(solution, stdin="1\\n7\\n"), "Total: 7\\n")
        """,
    "reference/total/solution.py": SUM_PROGRAM,
    "reference/total/mistakes/last.py": '"""Add them up."""\n' + SUM_PROGRAM.replace("+=", "="),
    "problems/clock/problem.toml": '[submission]\nmodule = "clock"\n\n[tests]\nisolated = false\n',
    "problems/clock/statement.md": """
        # Clock

        ```pycon
        >>> from clock import Clock
        >>> Clock(1441).minutes
        1
        ```
        """,
    "problems/clock/starter.py": """
        DAY = 1440


        class Clock:
            def __init__(self, minutes):
                raise NotImplementedError

            def later(self, minutes):
                raise NotImplementedError
        """,
    "problems/clock/test_hidden.py": """
        import random
        import unittest

        from clock import DAY, Clock


        class ClockTest(unittest.TestCase):
            def test_day(self):
                self.assertEqual(DAY, 1440)

            def test_wraps(self):
                self.assertEqual(Clock(1500).minutes, 60)

            def test_later(self):
                self.assertEqual(Clock(10).later(5).minutes, 15)

            def test_any_time(self):
                minutes = random.randrange(1440)
                self.assertEqual(Clock(minutes).minutes, minutes)
        """,
    "reference/clock/solution.py": CLOCK,
    "reference/clock/mistakes/no_wrap.py": '"""Wrap at midnight."""\n' + CLOCK.replace(" % DAY", ""),
    "problems/gamma/problem.toml": '[submission]\npackages = ["scipy"]\n',
    "problems/gamma/statement.md": "# Gamma\n\n```pycon\n>>> factorial(3)\n6.0\n```\n",
    "problems/gamma/starter.py": "def factorial(n):\n    raise NotImplementedError\n",
    "problems/gamma/test_hidden.py": "def test_four(solution):\n    assert solution.factorial(4) == 24\n",
    "problems/gamma/test_secret.py": "def test_five(solution):\n    assert solution.factorial(5) == 120\n",
    "reference/gamma/solution.py": GAMMA,
}


def write_forms(root, *slugs):
    """With no slugs, all the problems."""
    for name, content in _FILES.items():
        folder, _, rest = name.partition("/")
        if not slugs or folder not in ("problems", "reference") or rest.partition("/")[0] in slugs:
            write(root / name, dedent(content).lstrip("\n"))
    return root
