"""Whom advice to a group would reach, with each known mistake standing for a group."""

import itertools
import sys
from collections.abc import Iterator

from benchmarks.diagnosis import cases
from benchmarks.results import Row
from grader.course import Problem, load_course
from grader.judge.feedback.behaviour import Behaviour
from grader.judge.feedback.patterns import Pattern, fail_alike, pattern_of
from grader.runtimes.native.pool import JudgePool


def measure() -> Iterator[Row]:
    pairs = confused = copies = reached = 0
    with JudgePool(1) as pool:
        for problem in load_course().problems.values():
            patterns = {each.name: pattern(pool, problem, each.source) for each in problem.mistakes}
            for one, other in itertools.combinations(problem.mistakes, 2):
                if one.advice != other.advice:
                    pairs += 1
                    if fail_alike(patterns[one.name], patterns[other.name]):
                        confused += 1
                        print(f"{problem.slug}: {one.name} and {other.name} are one group", file=sys.stderr)
            for case in cases.restructured(problem, pool):
                copies += 1
                reached += fail_alike(pattern(pool, problem, case.source), patterns[case.name])
    yield Row(
        f"Pairs of known mistakes with different advice: {pairs}",
        f"{confused} in one group",
        "0",
        not confused,
    )
    yield Row(f"Known mistakes, restructured: {copies}", f"{reached} in their original's group")


def pattern(pool: JudgePool, problem: Problem, code: str) -> Pattern:
    seen: list[Behaviour] = []
    pool.grade(problem, code, secret=False, diagnose=False, shrink=False, on_behaviour=seen.append)
    return pattern_of(seen[0])
