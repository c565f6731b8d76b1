"""One submission at a time over HTTP, sandboxed and stored, beside a fresh pytest process and the peers.

The graders take turns, so that a change in the machine's speed falls on all of them alike.
"""

import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks import exercise
from benchmarks.baseline import FreshPytest, distinct
from benchmarks.peers import Peers
from benchmarks.results import Row, duration, speedup
from grader.course import Problem, load_course
from tests.support.server import GRADER, Server, eventually, serve

ROUNDS = 5
_PAUSE = 0.1
"""Seconds between submissions, in which the server forks its next judge. `deadline` measures it with none."""

Grader = Callable[[str], float]


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        return [
            *_five_tests(root / "five"),
            _packages(root / "packages"),
            *_course(root / "builtin"),
            _command(root / "command"),
        ]


def _five_tests(folder: Path) -> Iterator[Row]:
    exercise.write_course(folder / "course")
    problem = load_course(folder / "course").problem(exercise.SLUG)
    baseline, peers = FreshPytest(problem, folder / "pytest"), Peers(folder / "peers")
    with _warm_server(folder / "data", folder / "course") as server:
        graders: list[Grader] = [
            partial(_ours, server, problem, True),
            partial(_pytest, baseline, True),
            peers.otter,
            peers.nbgrader,
        ]
        ours, fresh, otter, nbgrader = _in_turn(graders, [problem.reference] * 3 * ROUNDS)
    yield speedup("Five-test exercise, against fresh pytest", ours, fresh, 20)
    yield speedup("Five-test exercise, against `otter check`", ours, otter, 150)
    yield speedup("Five-test exercise, against `nbgrader validate`", ours, nbgrader, 150)


def _packages(folder: Path) -> Row:
    exercise.write_course_with_packages(folder / "course")
    problem = load_course(folder / "course").problem(exercise.SLUG)
    baseline = FreshPytest(problem, folder / "pytest")
    with _warm_server(folder / "data", folder / "course") as server:
        graders: list[Grader] = [partial(_ours, server, problem, True), partial(_pytest, baseline, True)]
        ours, fresh = _in_turn(graders, [problem.reference] * 3 * ROUNDS)
    return speedup("Exercise with pandas, SciPy and scikit-learn, against fresh pytest", ours, fresh)


def _course(folder: Path) -> Iterator[Row]:
    right, wrong = {}, {}
    with _warm_server(folder / "data", None) as server:
        for slug, problem in load_course().problems.items():
            baseline = FreshPytest(problem, folder / slug)
            graders: list[Grader] = [partial(_ours, server, problem, True), partial(_pytest, baseline, True)]
            right[slug] = _in_turn(graders, [problem.reference] * ROUNDS)
            # With no proxy, pytest cannot see some mistakes, such as a changed argument.
            graders = [partial(_ours, server, problem, False), partial(_pytest, baseline, None)]
            wrong[slug] = _in_turn(graders, [mistake.source for mistake in problem.mistakes[:ROUNDS]])

    ratios = {slug: fresh / ours for slug, (ours, fresh) in right.items()}
    slowest = min(ratios, key=ratios.__getitem__)
    yield _median_row("Full suite, right solution: median of the problems", right, 20)
    yield speedup(
        f"Full suite, right solution: the least gain ({slowest})", right[slowest][0], right[slowest][1], 4
    )
    yield _median_row("Wrong solution, shrunk and diagnosed: median of the problems", wrong, 4)


def _command(folder: Path) -> Row:
    problem = load_course().problem("is-weights")
    baseline = FreshPytest(problem, folder)

    def ours(code: str) -> float:
        (folder / "answer.py").write_text(code, encoding="utf-8")
        start = time.perf_counter()
        subprocess.run(
            [*GRADER, "grade", problem.slug, folder / "answer.py"], capture_output=True, check=True
        )
        return time.perf_counter() - start

    command, fresh = _in_turn([ours, partial(_pytest, baseline, True)], [problem.reference] * 2 * ROUNDS)
    return speedup("`grader grade` of one file, against fresh pytest", command, fresh, 1)


def _median_row(name: str, medians: dict[str, list[float]], target: float) -> Row:
    ratio = median(fresh / ours for ours, fresh in medians.values())
    ours, fresh = map(median, zip(*medians.values(), strict=True))
    return Row(
        name, f"{ratio:.1f}× ({duration(ours)} against {duration(fresh)})", f"{target}×", ratio >= target
    )


def _in_turn(graders: list[Grader], submissions: list[str]) -> list[float]:
    """Each grader's median time."""
    rounds = [[grade(distinct(code)) for grade in graders] for code in submissions]
    return [median(times) for times in zip(*rounds, strict=True)]


def _ours(server: Server, problem: Problem, passes: bool, code: str) -> float:
    start = time.perf_counter()
    report = server.submit(problem.slug, code)
    seconds = time.perf_counter() - start
    if report["verdict"] != ("passed" if passes else "failed"):
        raise RuntimeError(f"{problem.slug} got the wrong verdict: {report}")
    time.sleep(_PAUSE)
    return seconds


def _pytest(baseline: FreshPytest, passes: bool | None, code: str) -> float:
    seconds, passed = baseline.run(code)
    if passes and not passed:
        raise RuntimeError("pytest failed a right solution")
    return seconds


@contextmanager
def _warm_server(data: Path, course: Path | None) -> Iterator[Server]:
    with serve(data, course) as server:
        eventually(lambda: server.health()["warm"], 600)
        yield server
