"""`grader verify` on problems with provided files, packages, rules, a program or an existing suite."""

import re

import pytest

from grader.authoring.verify.examples import wrong_examples
from grader.authoring.verify.imports import broken_modules
from grader.authoring.verify.leaks import leaked_elsewhere, leaked_reference
from grader.authoring.verify.rules import unknown_entries
from grader.authoring.verify.signatures import differing_signatures
from grader.course import load_course
from tests.support.authoring import append, edit, grader, write
from tests.support.forms import CLOCK, SUM_PROGRAM, write_forms

pytestmark = pytest.mark.slow


@pytest.fixture
def root(tmp_path):
    return write_forms(tmp_path).resolve()


def found(check, root, slug):
    findings = check(load_course(root).problem(slug))
    return [f"{finding.severity} {finding.headline(root)}\n{finding.detail}".strip() for finding in findings]


def by_problem(output):
    return dict(re.findall(r"(?ms)^(?:ok    |FAILED) (\S+)(.*?)(?=^\S)", output))


def test_every_form_is_sound_in_both_runtimes_and_no_mutant_survives(root):
    run = grader("verify", "--strict", "--mutate", "--runtime", "both", "--course", root)
    assert run.returncode == 0 and "0 errors, 0 warnings" in run.stdout, run.stdout + run.stderr
    said = by_problem(run.stdout)
    assert "note problems/clock: shared tests run beside the submission" in said["clock"]
    assert "note problems/clock/starter.py: the starter scores 1 of 4" in said["clock"]
    assert "not in Pyodide, which lacks scipy" in said["gamma"]
    assert "mistakes/built_in.py:3: this mistake breaks the `forbid` rule" in said["cheapest"]
    assert all("mutants" in text for text in said.values())


def test_breaches_skipped_tests_and_a_starter_that_passes(root):
    for name in ("problems/cheapest/starter.py", "reference/cheapest/accepted/short.py"):
        write(root / name, "def cheapest(names):\n    return min(names)\n")
    write(root / "reference/total/solution.py", "import sys\nprint(sum(map(int, sys.stdin)))\n")
    write(root / "problems/total/problem.toml", '[submission]\nforbid = ["sum"]\n')
    write(root / "problems/clock/starter.py", CLOCK)
    append(
        root / "problems/clock/test_hidden.py", "\n    @unittest.skip('')\n    def test_extra(self): ...\n"
    )
    run = grader("verify", "cheapest", "total", "clock", "--course", root)
    said = by_problem(run.stdout)
    assert run.returncode == 1
    assert "starter.py:2: the starter breaks the `forbid` rule" in said["cheapest"]
    assert "short.py:2: this accepted solution breaks the `forbid` rule" in said["cheapest"]
    assert "solution.py:2: the reference breaks the `forbid` rule" in said["total"]
    assert said["total"].count("  error ") == 1
    assert "error problems/clock/starter.py: the starter scores 4, and should score 0" in said["clock"]
    assert re.search(r"warning problems/clock/test_hidden.py:\d+: .*test_extra is skipped", said["clock"])


def test_a_program_is_mutated_under_its_main_guard(root):
    guarded = "".join(f"    {line}\n" for line in SUM_PROGRAM.splitlines())
    write(root / "reference/total/solution.py", f'if __name__ == "__main__":\n{guarded}    unused = True\n')
    run = grader("verify", "total", "--mutate", "--course", root)
    assert run.returncode == 1 and "+    unused = False" in run.stdout


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("problems/cheapest/provided/extra.py", "\ndef f(:\n", "extra.py:2: this provided module cannot be"),
        ("provided/tools/deep.py", "\nopen('absent.csv')\n", "error provided/tools/deep.py:2: this provided"),
        ("problems/cheapest/provided/play.py", "input()\n", "under `if __name__"),
        ("problems/cheapest/provided/fit.py", "import yarl_\n", "No module named 'yarl_'"),
        (
            "problems/cheapest/provided/fit.py",
            "import rich.text\n",
            "imports rich, which a submission cannot",
        ),
        (
            "problems/cheapest/provided/fit.py",
            "import os\nos._exit(3)\n",
            "fit.py: this provided module cannot",
        ),
        ("problems/cheapest/provided/fit.py", "import ctypes\nctypes.string_at(0)\n", "fit.py:2: this"),
    ],
)
def test_a_provided_module_that_does_not_import(root, name, source, expected):
    write(root / name, source)
    [finding] = found(broken_modules, root, "cheapest")
    assert expected in finding


def test_a_helper_of_shared_tests_may_import_the_submission_and_pytest(root):
    write(root / "problems/clock/provided/helpers.py", "import pytest\nfrom clock import Clock\n")
    assert found(broken_modules, root, "clock") == []


@pytest.mark.parametrize("name", ["provided/old.py", "problems/cheapest/provided/answer.txt"])
def test_a_provided_file_that_leaks_the_reference(root, name):
    write(root / name, (root / "reference/cheapest/solution.py").read_text().replace("\n", "\r\n"))
    [finding] = found(leaked_reference, root, "cheapest")
    assert finding.startswith(f"error {name}:")
    course = load_course(root)
    assert list(leaked_elsewhere(course, course.problem("cheapest"))) == []


def test_a_program_that_leaks_into_its_statement(root):
    append(root / "problems/total/statement.md", f"\n```python\n{SUM_PROGRAM}```\n")
    [finding] = found(leaked_reference, root, "total")
    assert finding.startswith("error problems/total/statement.md:")


def test_a_program_need_not_have_the_functions_of_its_starter(root):
    write(root / "problems/total/starter.py", "def main():\n    pass\n")
    assert found(differing_signatures, root, "total") == []


@pytest.mark.parametrize(
    "use", ["from clock import noon", "import clock as c\nc.noon", "from clock import *\nnoon"]
)
def test_a_starter_lacks_what_shared_tests_import(root, use):
    append(root / "reference/clock/solution.py", "\ndef noon(): ...\n")
    assert found(differing_signatures, root, "clock") == []
    append(root / "problems/clock/test_hidden.py", f"\n{use}\n")
    [finding] = found(differing_signatures, root, "clock")
    assert finding.startswith("warning problems/clock/starter.py: the starter lacks noon")


def test_examples_of_a_program_and_of_a_module_in_a_package(root):
    write(root / "reference/total/solution.py", f"def twice(x):\n    return 2 * x\n{SUM_PROGRAM}")
    append(root / "problems/total/statement.md", "\n```pycon\n>>> twice(2)\n5\n```\n")
    [finding] = found(wrong_examples, root, "total")
    assert finding.endswith("reference: 4")
    edit(root / "problems/clock/problem.toml", '"clock"', '"times.clock"')
    edit(root / "problems/clock/statement.md", "from clock", "from times.clock")
    assert found(wrong_examples, root, "clock") == []


def test_entries_of_forbid_that_name_nothing(root):
    right = ["sorted", ".sort", "numpy.linalg.solve", "heapq", "while", "prices.price_of", "dict.fromkeys"]
    wrong = {
        "sortd": "`sorted`",
        ".apend": "`.append`",
        "numpy.argsrot": "`numpy.argsort`",
        "heepq.heappush": "`heapq`",
        "whlie": "`while`",
        "sqrt": "`math.sqrt` or `numpy.sqrt`",
        "list.sort": "Write `.sort`",
    }
    write(root / "problems/cheapest/problem.toml", f"[submission]\nforbid = {[*right, *wrong]}\n")
    findings = found(unknown_entries, root, "cheapest")
    for finding, (entry, advice) in zip(findings, wrong.items(), strict=True):
        assert (
            finding.startswith(f"warning problems/cheapest/problem.toml:2: `{entry}`") and advice in finding
        )
