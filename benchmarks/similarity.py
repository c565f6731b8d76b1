"""Whether we and copydetect find the original of a disguised copy, and how long a class takes."""

import io
import json
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.diagnosis.cases import SAMPLES
from benchmarks.disguises import disguised
from benchmarks.results import Row, duration
from grader.course import Course, Problem, load_course
from grader.similarity import compare

Scorer = Callable[[Problem, list[str]], list[float]]
"""How alike the last file is to each of the others."""


def measure() -> Iterator[Row]:
    course = load_course()
    for edits, title in ((0, "Renamed and reordered copies"), (4, "The same, with four statements changed")):
        ours, theirs = (
            [rank for problem in course.problems.values() for rank in ranks(problem, scorer, edits)]
            for scorer in (our_scores, _copydetect_scores)
        )
        found, peers = ([sum(rank <= most for rank in side) for most in (3, 1)] for side in (ours, theirs))
        figure = f"{found[0]} in the nearest three, {found[1]} nearest; copydetect {peers[0]} and {peers[1]}"
        yield Row(
            f"{title}: {len(ours)}", figure, "9 of 10 in the nearest three", found[0] >= 0.9 * len(ours)
        )
    small, large = (_seconds(course.problems["sum-tree"], count) for count in (400, 4000))
    yield Row(
        "copydetect, 400 files: estimated from the pairs of one", duration(_copydetect_seconds(course, 400))
    )
    yield Row("`grader similar`, 400 files", duration(small), "10 s", small <= 10)
    yield Row(
        "The same, 4,000 files", f"{duration(large)}, or {large / small:.1f}×", "15×", large <= 15 * small
    )


def solutions(problem: Problem) -> list[str]:
    """Right solutions that were written apart from each other."""
    batches = (
        tomllib.loads((SAMPLES / f"{name}.toml").read_text(encoding="utf-8")) for name in ("fresh", "tuning")
    )
    return [*problem.accepted.values(), *(batch[problem.slug]["right"] for batch in batches)]


def ranks(problem: Problem, scorer: Scorer, edits: int) -> Iterator[int]:
    """Among those solutions, the reference and the known mistakes. A tie counts against the original."""
    originals = solutions(problem)
    others = [problem.reference, *(mistake.source for mistake in problem.mistakes)]
    for place, original in enumerate(originals):
        scores = scorer(problem, [*originals, *others, disguised(original, place, edits=edits)])
        yield sum(score >= scores[place] for score in scores)


def our_scores(problem: Problem, codes: list[str]) -> list[float]:
    last = len(codes) - 1
    found = {pair.a: pair.score for pair in compare(problem, codes).pairs if pair.b == last}
    return [found.get(place, 0) for place in range(last)]


def _copydetect_scores(problem: Problem, codes: list[str]) -> list[float]:
    """With its default thresholds, and the starter as boilerplate."""
    from copydetect import CodeFingerprint, compare_files

    def read(code: str, boilerplate: list[int]) -> CodeFingerprint:
        return CodeFingerprint("file.py", 25, 1, boilerplate, fp=io.StringIO(code))

    starter = list(read(problem.starter, []).hashes)
    *others, copy = (read(code, starter) for code in codes)
    return [float(sum(compare_files(copy, other)[1])) for other in others]


def _class_of(problem: Problem, count: int) -> list[str]:
    sources = [*solutions(problem), *(mistake.source for mistake in problem.mistakes)]
    return [disguised(sources[number % len(sources)], number, edits=6) for number in range(count)]


def _copydetect_seconds(course: Course, count: int) -> float:
    """It compares every pair in turn. Reading the files is left out."""
    from copydetect import CodeFingerprint, compare_files

    codes = _class_of(course.problems["sum-tree"], count)
    first, *others = (CodeFingerprint("file.py", 25, 1, fp=io.StringIO(code)) for code in codes)
    started = time.perf_counter()
    for other in others:
        compare_files(first, other)
    return (time.perf_counter() - started) * count / 2


def _seconds(problem: Problem, count: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        for number, code in enumerate(_class_of(problem, count)):
            Path(folder, f"{number}.py").write_text(code)
        started = time.perf_counter()
        command = [sys.executable, "-m", "grader", "similar", problem.slug, folder, "--json"]
        assert json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        return time.perf_counter() - started
