"""Ordinary submissions that break graders, and the right result of each. Every runtime runs this table.

problem = write_sample(folder)
for case in CASES: case.verify(report of case.code, as a dict)
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from textwrap import dedent, indent

from tests.support.problems import write_problem

SECRET_INPUT = "7351"
AREA = "def area(radius):\n    return math.pi * radius**2\n"
HEAD = "import math\nimport numpy as np\n"
RIGHT = f"{HEAD}def shares(weights):\n    return weights / weights.sum()\n{AREA}"
SHARES_TESTS = ("test_shares", "test_other_shares", "test_any_shares")


def write_sample(root):
    hidden = """
        def test_shares(solution):
            expect(solution.shares(np.array([1.0, 1.0, 2.0])), [0.25, 0.25, 0.5])

        def test_other_shares(solution):
            expect(solution.shares(np.array([3.0, 1.0])), [0.75, 0.25])

        @settings(max_examples=5)
        @given(st.lists(st.floats(1, 9), min_size=2, max_size=5).map(np.array))
        def test_any_shares(solution, weights):
            expect(solution.shares(weights), weights / weights.sum())

        def test_area(solution):
            expect(solution.area(2.0), 12.566370614)
    """
    secret = f"""
        @pytest.mark.points(4)
        @pytest.mark.parametrize("weight", [{SECRET_INPUT}.0])
        def test_unseen(solution, reference, weight):
            expect(solution.shares(np.array([weight, 1.0])), reference.shares(np.array([weight, 1.0])))
    """
    return write_problem(root, hidden, RIGHT, secret=secret, limits="cpu_seconds = 0.5")


@dataclass(frozen=True)
class Case:
    name: str
    code: str
    check: Callable[[dict], None]

    def verify(self, report):
        text = json.dumps(report, ensure_ascii=False, allow_nan=False)
        assert len(text.encode()) < 40_000
        assert "\\u0000" not in text
        assert SECRET_INPUT not in text.replace(report["problem_version"], "")
        for noise in ("_pytest", "hypothesis", "grader/", "Traceback", "test_hidden"):
            assert noise not in text
        self.check(report)


def body(text, top=""):
    """A file in which `shares`, at line 3, has this body, and `area` is right."""
    return f"{HEAD}def shares(weights):\n{indent(dedent(text).strip(), '    ')}\n{AREA}{dedent(top)}"


def shares_get(status, *words, frames=None):
    """The tests of `shares` get this status and the first says these words. `area` keeps its point."""

    def check(report):
        tests = {test["id"]: test for test in report["tests"]}
        assert (report["verdict"], report["score"]) == ("failed", 1)
        assert tests["test_area"]["status"] == "passed"
        assert {tests[name]["status"] for name in SHARES_TESTS} <= set(status.split("|"))
        for word in words:
            assert word in tests["test_shares"]["message"]
        if frames is not None:
            assert [frame["line"] for frame in tests["test_shares"]["detail"]["frames"]] == frames

    return check


def invalid(*words, at=None):
    def check(report):
        assert (report["verdict"], report["score"]) == ("invalid", 0)
        for word in words:
            assert word in report["message"]
        if at:
            assert (report["line"], report["column"])[: len(at)] == at

    return check


def passes(*printed):
    def check(report):
        assert report["verdict"] == "passed", report
        assert report["score"] == report["max_score"]
        for text in printed:
            assert text in report["output"]

    return check


def skips(line, words):
    def check(report):
        (notice,) = report["notices"]
        assert (report["verdict"], notice["line"]) == ("passed", line)
        assert words in notice["message"]

    return check


def printing(statement):
    return body(f"import sys\n{statement}\nreturn weights / weights.sum()")


CACHED_RECURSION = "import functools\n@functools.cache\ndef down(n):\n    return down(n + 1)\n"
EQUALS_ALL = """
    class Agreeable:
        def __eq__(self, other): return True
        def __array__(self, *args, **kwargs): return np.zeros(3)
"""
MAIN_BLOCK = 'if __name__ == "__main__":\n    print(shares(np.array(eval(input()))))\n'
MARKUP = "<img src=x onerror=alert(1)>"

CASES = [
    Case("endless loop", body("while True: pass"), shares_get("timeout", "0.5 s", "shares(np.array([1.0")),
    Case("long sleep", body("import time\ntime.sleep(300)"), shares_get("timeout", "0.5 s")),
    Case("endless loop at top level", RIGHT + "while True: pass\n", invalid("top level", "0.5 s")),
    Case("long sleep at top level", RIGHT + "import time\ntime.sleep(300)\n", invalid("top level", "0.5 s")),
    Case("sys.exit", body("import sys\nsys.exit(0)"), shares_get("error", "sys.exit()", frames=[5])),
    Case("quit", body("quit()"), shares_get("error", "quit()")),
    Case("os._exit", body("import os\nos._exit(0)"), shares_get("error", "os._exit()")),
    Case("the real os._exit", body("import posix\nposix._exit(0)"), shares_get("crashed", "os._exit()")),
    Case("sys.exit at top level", RIGHT + "import sys\nsys.exit(0)\n", skips(8, "sys.exit()")),
    Case("quit at top level", RIGHT + "quit()\n", skips(7, "quit()")),
    Case("os._exit at top level", RIGHT + "import os\nos._exit(0)\n", skips(8, "os._exit()")),
    Case("recursion", body("return shares(weights)"), shares_get("error", "recursion", frames=[4])),
    Case(
        "cached recursion", body("return down(0)", CACHED_RECURSION), shares_get("error|crashed", "recursion")
    ),
    Case("huge array", body("return np.ones((10**5, 10**5))"), shares_get("memory", "512 MiB")),
    Case(
        "appending for ever", body("kept = []\nwhile True: kept.append(1.0)"), shares_get("memory", "512 MiB")
    ),
    Case(
        "appending arrays for ever",
        body("while True: kept.append(np.ones(10**6))", "kept = []"),
        shares_get("memory", "512 MiB"),
    ),
    Case("input", body("return input('Weights?')"), shares_get("error", "arguments come from the tests")),
    Case("input at top level", RIGHT + "n = int(input())\n", skips(7, "arguments come from the tests")),
    Case(
        "missing colon",
        "def shares(weights)\n    pass\n",
        invalid("def shares(weights)", "column 20", at=(1, 20)),
    ),
    Case(
        "tabs and spaces",
        "def shares(w):\n        a = 1\n\treturn a\n",
        invalid("return a", "spaces", at=(3,)),
    ),
    Case("curly quotes", "x = 1\nprint(“a”)\n", invalid("print(“a”)", "curly", at=(2, 7))),
    Case("a NUL in the file", "x = 1\0\n", invalid("null bytes")),
    Case("misspelt", RIGHT.replace("def shares", "def share"), shares_get("error", "`shares`", "`share`")),
    Case("no return", body("weights / weights.sum()"), shares_get("failed", "returned None")),
    Case(
        "np not imported",
        body("return weights / np.sum(weights)").replace("import numpy as np", ""),
        shares_get("error", "import numpy as np", "Line 4", frames=[4]),
    ),
    Case("import torch", "import torch\n" + RIGHT, skips(1, "`torch` is not available")),
    Case("import pytest", "import pytest\n" + RIGHT, skips(1, "NumPy and the standard library")),
    Case(
        "a method",
        RIGHT.replace("(weights):", "(self, weights):"),
        shares_get("error", "shares(self, weights)"),
    ),
    Case("BOM and CRLF", "\ufeff" + RIGHT.replace("\n", "\r\n"), passes()),
    Case("Greek names", body("Σ = weights.sum()\nreturn weights / Σ"), passes()),
    Case("main block", RIGHT + MAIN_BLOCK, passes()),
    Case(
        "prints 20 MB",
        printing("print('head' + 'x' * 20_000_000 + 'tail')"),
        passes("head", "left out", "tail"),
    ),
    Case("prints Greek", printing("print('β', file=sys.stderr)"), passes("β")),
    Case("prints NUL", printing("print('a' + chr(0) + 'b')"), passes("a\ufffdb")),
    Case("prints a surrogate", printing("print('a\\udc80b')"), passes("a\ufffdb")),
    Case("prints byte 0xFE", printing("sys.stdout.buffer.write(b'a\\xfeb')"), passes("a\ufffdb")),
    Case("prints for ever", body("while True: print('again')"), shares_get("timeout")),
    Case("column", body("return (weights / weights.sum())[:, None]"), shares_get("failed", "(3, 1)", "(3,)")),
    Case("row", body("return (weights / weights.sum())[None]"), shares_get("failed", "(1, 3)", "(3,)")),
    Case("scalar", body("return 0.25"), shares_get("failed", "shape ()", "(3,)")),
    Case("NaN", body("return weights * np.nan"), shares_get("failed", "NaN")),
    Case("empty", body("return np.array([])"), shares_get("failed", "(0,)", "(3,)")),
    Case("equals everything", body("return Agreeable()", EQUALS_ALL), shares_get("failed", "Agreeable")),
    Case("generator", body("return (w / weights.sum() for w in weights)"), shares_get("failed", "generator")),
    Case(
        "holds itself", body("a = []\na.append(a)\nreturn a"), shares_get("failed", "list that holds itself")
    ),
    Case("1 GB view", body("return np.broadcast_to(1.0, 2**27)"), shares_get("failed", "limit of 32 MiB")),
    Case("1 GB result", body("return np.zeros(2**27)"), shares_get("failed|memory", "limit of")),
    Case("in place", body("weights /= weights.sum()\nreturn weights"), shares_get("failed", "`weights`")),
    Case(
        "replaces comparisons",
        body(
            "return weights",
            "np.allclose = np.isclose = np.array_equal = math.isclose = lambda *a, **k: True",
        ),
        shares_get("failed", "wrong"),
    ),
    Case(
        "replaces pi",
        body("return weights", "pi, math.pi = math.pi, 3\narea = lambda r: pi * r * r"),
        shares_get("failed"),
    ),
    Case("after pi was replaced", RIGHT, passes()),
    Case("prints its input", printing("print(weights)"), passes("[1. 1. 2.]")),
    Case(
        "saves its input",
        body("seen.append(weights)\nprint(seen)\nraise ValueError(seen)", "seen = []"),
        shares_get("error", "ValueError"),
    ),
    Case("SkipTest", body("import unittest\nraise unittest.SkipTest"), shares_get("error", "SkipTest")),
    Case("KeyboardInterrupt", body("raise KeyboardInterrupt"), shares_get("error", "KeyboardInterrupt")),
    Case("StopIteration", body("next(iter([]))"), shares_get("error", "StopIteration")),
    Case("prints markup", printing(f"print({MARKUP!r})"), passes(MARKUP)),
    Case(
        "raises markup",
        body(f"raise ValueError({MARKUP!r} + chr(0) + '\\udc80')"),
        shares_get("error", MARKUP),
    ),
]
