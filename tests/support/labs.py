"""Runs labs for tests, and writes a small one that has nothing to do with the built-in course."""

from contextlib import contextmanager
from importlib import import_module
from textwrap import dedent

from threadpoolctl import threadpool_limits

from grader.labs.load import load_lab
from grader.labs.run import make_job, play
from grader.labs.run_code import Code
from tests.support.problems import write_problem

MEAN = "def mean(values):\n    return sum(values) / len(values)\n"
SETTINGS = """\
title = "Counting"
seeds = 3
plot = { x = "Numbers", y = "Their $mean$ in $" }
methods = [{ id = "first", label = "The first" }, { id = "mean", label = "Mean", problems = ["the-mean"] }]
controls = [
  { name = "count", label = "How many", default = 3, min = 1, max = 9 },
  { name = "step", label = "Step", default = 1.0, min = 0, max = 2 },
  { name = "sign", label = "Sign", default = "plus", choices = ["plus", "minus"] },
]
"""
SCRIPT = """\
from counting import numbers

from grader.labs import Point


def run(trial):
    for count in range(1, trial.options["count"] + 1):
        values = numbers(trial.seed**2, trial.options["step"], count)
        y = values[0] if trial.method == "first" else trial.solution("the-mean").mean(values)
        yield Point(count, y if trial.options["sign"] == "plus" else -y, count / trial.options["count"])
"""
SHARED = "def numbers(start, step, count):\n    return [start + step * i for i in range(count)]\n"


def write_lab(root, *, settings=SETTINGS, script=SCRIPT):
    """A course with the problem `the-mean` and the lab `count`. Returns the lab's folder."""
    write_problem(root, "def test_mean(solution):\n    assert solution.mean([2]) == 2", MEAN, slug="the-mean")
    files = {
        "count/lab.toml": settings,
        "count/lab.py": script,
        "count/description.md": "Count from the seed's square.",
        "shared/counting.py": SHARED,
    }
    for name, text in files.items():
        (root / "labs" / name).parent.mkdir(parents=True, exist_ok=True)
        (root / "labs" / name).write_text(dedent(text), encoding="utf-8")
    return root / "labs" / "count"


def run_lab(course, name, methods=(), solutions=None, **options):
    """On the references, except where `solutions` has other source."""
    lab = load_lab(course, name)
    sources = {slug: course.problem(slug).reference for slug in lab.problems} | (solutions or {})
    job = make_job(lab.payload(), sources, options, methods)
    results = job.empty_results()
    with threadpool_limits(1):  # As `grader lab` has it. On a busy machine, more threads are much slower.
        for event in play(job):
            results.add(*event)
    return results


def finals(results):
    return {method: curve["y"][-1] for method, curve in results.curves().items()}


@contextmanager
def lab_code(course, name):
    """Yields a function that imports the lab's modules, and one that loads a reference solution."""
    lab = load_lab(course, name)
    code = Code(lab.sources, {slug: course.problem(slug).reference for slug in lab.problems})
    with code.installed():
        yield import_module, code.solution
