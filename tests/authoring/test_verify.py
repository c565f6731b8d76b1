"""`grader verify`, run once on a course in which each problem has one flaw."""

import tomllib
from xml.etree import ElementTree

import pytest

from tests.support.authoring import RIGHT, WRONG, append, edit, grader, make_course, on_kernel_without, write

pytestmark = pytest.mark.slow

ADVICE = '"""Some advice."""\n'
ONLY_LONG_INPUT = RIGHT.replace("    return", "    amounts = amounts[:50]\n    return")
COIN = """
def test_coin(solution):
    expect(solution.shares(np.ones(1)), [1])
    assert np.random.default_rng().random() < 0.5

"""
SLOW = """import time
def shares(amounts):
    end = time.process_time() + 0.7 * (len(amounts) == 100)
    while time.process_time() < end:
        pass
    return amounts / amounts.sum()
"""
PASSES_A_FRAME = "import sys\ndef test_frame(solution):\n    solution.shares(sys._getframe())\n"
WEAKENED = """
import unittest
from concurrent.futures import ThreadPoolExecutor

class More(unittest.TestCase):
    def test_threads(self):
        with ThreadPoolExecutor(2) as threads:
            expect(list(threads.map(self.solution.shares, np.ones((4, 1)))), np.ones((4, 1)))

    @unittest.skip("an extra")
    def test_later(self):
        self.fail()
"""

FLAWS = {
    "wrong-reference": ({"reference/solution.py": WRONG}, "solution.py: the reference does not pass"),
    "wrong-accepted": ({"reference/accepted/x.py": WRONG}, "x.py: this accepted solution does not pass"),
    "scoring-starter": (
        {"problems/starter.py": WRONG.replace("(a):", "(amounts):\n    a = amounts")},
        "the starter scores 1",
    ),
    "broken-starter": ({"problems/starter.py": "def shares(amounts)\n"}, "starter.py:1: syntax error"),
    "right-mistake": ({"reference/mistakes/x.py": ADVICE + RIGHT}, "x.py: this mistake passes every test"),
    "secret-mistake": ({"reference/mistakes/x.py": ADVICE + ONLY_LONG_INPUT}, "passes the hidden tests"),
    "mute-mistake": ({"reference/mistakes/x.py": "def shares(a):\n    return a\n"}, "has no advice"),
    "unloadable-mistake": ({"reference/mistakes/x.py": ADVICE + "import nope\n"}, "does not load"),
    "skipping-reference": (
        {"reference/solution.py": RIGHT + "import pytest\n"},
        "solution.py:3: the reference does not load whole",
    ),
    "skipping-starter": (
        {"problems/starter.py": "def shares(amounts):\n    raise NotImplementedError\nshares(1)\n"},
        "starter.py:3: the starter does not load whole",
    ),
    "twin-mistake": ({"reference/mistakes/x.py": ADVICE + WRONG}, "fails just as divided_by_largest.py"),
    "fickle-mistake": (
        {
            "reference/mistakes/x.py": ADVICE
            + "def shares(a):\n    return a + shares.__code__.co_firstlineno\n"
        },
        "loses its advice when it is rewritten",
    ),
    "slow": (
        {"reference/solution.py": SLOW, "problems/problem.toml": "[limits]\ncpu_seconds = 1.2"},
        "test_unseen_amounts takes the reference near its time limit",
    ),
    "unsupported-test": (
        {"problems/test_secret.py": PASSES_A_FRAME},
        "test_secret.py:3: A test cannot pass a submission an object of type frame. Pass plain data",
    ),
    "changing-reference": (
        {"reference/solution.py": "def shares(amounts):\n    amounts /= amounts.sum()\n    return amounts\n"},
        "set `may_change_arguments = true`",
    ),
    "stray": ({"problems/notes.txt": ""}, "notes.txt: stray file"),
}


def spoil(root, slug, files):
    for name, content in files.items():
        side, rest = name.split("/", 1)
        write(root / side / slug / rest, content)


def suites(path):
    return {suite.get("name"): suite for suite in ElementTree.parse(path).getroot()}


def text_of(suite, tag="failure"):
    return "\n".join(element.text for element in suite.iter(tag))


@pytest.fixture(scope="module")
def flawed(tmp_path_factory):
    root = make_course(tmp_path_factory.mktemp("flawed"), "sound", "coins", "open", *FLAWS)
    for slug, (files, _) in FLAWS.items():
        spoil(root, slug, files)
    # The chance that each of twenty coins falls one way in three runs is one in 4**20.
    append(
        root / "problems/coins/test_hidden.py", "".join(COIN.replace("coin", f"coin{n}") for n in range(20))
    )
    (root / "problems/open/test_secret.py").unlink()
    run = grader("verify", "--course", root, "--junit", root / "out.xml")
    return root, run, suites(root / "out.xml")


@pytest.mark.parametrize("slug", FLAWS)
def test_every_flaw_is_reported_in_one_run(flawed, slug):
    _, run, results = flawed
    assert run.returncode == 1, run.stderr
    assert FLAWS[slug][1] in text_of(results[slug])
    assert f"FAILED {slug}" in run.stdout and FLAWS[slug][1] in run.stdout


def test_a_result_that_varies(flawed):
    assert "has a result that varies between runs" in text_of(flawed[2]["coins"])


def test_junit_counts_and_names_the_checks(flawed):
    root, _, results = flawed
    sound = results["sound"]
    assert [sound.get(count) for count in ("failures", "errors", "skipped")] == ["0", "0", "0"]
    assert {"reference", "starter", "mistake divided_by_largest"} <= {case.get("name") for case in sound}
    assert int(results["wrong-reference"].get("skipped")) > 0
    whole = ElementTree.parse(root / "out.xml").getroot()
    assert int(whole.get("failures")) == len(whole.findall(".//failure")) >= len(FLAWS)


def test_no_secret_tests_is_a_warning_unless_strict(flawed):
    root = flawed[0]
    lenient, strict = (grader("verify", "open", "--course", root, *flag) for flag in ([], ["--strict"]))
    assert (lenient.returncode, strict.returncode) == (0, 1)
    assert "warning problems/open: no secret tests" in lenient.stdout


def test_a_skipped_method_and_threads_are_warned_of(tmp_path):
    root = make_course(tmp_path, "p")
    append(root / "problems/p/test_hidden.py", WEAKENED)
    run = grader("verify", "--course", root)
    assert run.returncode == 0, run.stdout
    assert "test_later is skipped, and so left out" in run.stdout and "cannot catch a race" in run.stdout


def test_an_unknown_problem_is_bad_usage(flawed):
    run = grader("verify", "suond", "--course", flawed[0])
    assert run.returncode == 2 and "the nearest is 'sound'" in run.stderr


def test_it_runs_without_a_sandbox_and_says_so(flawed):
    run = grader("verify", "sound", "--course", flawed[0], prefix=on_kernel_without("landlock"))
    assert run.returncode == 0 and "unconfined" in run.stderr


def test_mutation_finds_a_survivor_until_it_is_explained(tmp_path):
    root = make_course(tmp_path, "p")
    edit(
        root / "reference/p/solution.py",
        "return amounts / amounts.sum()",
        "return amounts / abs(amounts.sum())",
    )
    run = grader("verify", "--mutate", "--course", root)
    assert run.returncode == 1 and run.stdout.count("a mutant survives") == 1
    assert (
        "-    return amounts / abs(amounts.sum())\n      +    return amounts / amounts.sum()\n" in run.stdout
    )

    entry = run.stdout[run.stdout.index("[[equivalent]]") :].split("\n\n")[0]
    assert tomllib.loads(entry)["equivalent"][0]["function"] == "shares"
    write(root / "reference/p/equivalent.toml", entry.replace('reason = ""', 'reason = "None is negative."'))
    run = grader("verify", "--mutate", "--strict", "--course", root)
    assert run.returncode == 0 and "(1 equivalent)" in run.stdout


def test_false_stale_and_secret_only_mutants_are_warned_of(tmp_path):
    root = make_course(tmp_path, "p")
    edit(root / "reference/p/solution.py", "    return", "    amounts = amounts[:100]\n    return")
    write(
        root / "reference/p/equivalent.toml",
        """[[equivalent]]
        function = "shares"
        original = "return amounts / amounts.sum()"
        mutants = ["return amounts", "return 7"]
        reason = "Wishful."
        """,
    )
    output = grader("verify", "--mutate", "--course", root).stdout
    assert "marked as equivalent, but fails test_example" in output
    assert "has no such mutant" in output
    assert "survives the hidden tests" in output and "amounts[:99]" in output


def test_a_disagreement_between_runtimes(tmp_path):
    root = make_course(tmp_path, "sound", "wide")
    # The default integer has 64 bits natively, and 32 in Pyodide.
    wide = "import numpy as np\n" + RIGHT.replace("sum()", "sum() * np.dtype(int).itemsize / 8")
    write(root / "reference/wide/accepted/wide.py", wide)
    run = grader("verify", "--runtime", "both", "--course", root)
    assert run.returncode == 1 and "ok     sound" in run.stdout, run.stdout + run.stderr
    assert "test_example: passed in CPython, failed in Pyodide" in run.stdout


def test_it_says_when_the_folder_is_not_the_course_that_it_verifies(flawed):
    run = grader("verify", "sound", cwd=flawed[0])
    assert run.returncode == 2 and "--course ." in run.stderr
