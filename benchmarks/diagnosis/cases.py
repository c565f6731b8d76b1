"""Wrong solutions, each with the advice that is true of it."""

import itertools
import random
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path

from benchmarks.diagnosis.variants import merged, with_other_arithmetic, with_other_strictness
from grader.authoring.verify.rewriting import rewritten
from grader.course import Problem
from grader.runtimes.native.pool import JudgePool

PAIRS = 20
"""Of each problem."""
SAMPLES = Path(__file__).parent / "samples"


@dataclass(frozen=True)
class Case:
    problem: Problem
    """With the mistakes that the grader is told of."""
    name: str
    source: str
    fits: tuple[str, ...]
    """The known mistakes whose advice is true of it."""
    right: str = ""
    """The right solution that it was made from, unless that is the reference."""

    @property
    def true_advice(self) -> set[str]:
        advice = {mistake.name: mistake.advice for mistake in self.problem.mistakes}
        return {advice[name] for name in self.fits}


def restructured(problem: Problem, pool: JudgePool) -> Iterator[Case]:
    """Each known mistake with other names, rounding and comparisons, where the reference can bear those."""

    def passes(source: str) -> bool:
        return pool.grade(problem, source, diagnose=False, shrink=False, fail_fast=True).verdict == "passed"

    reference = problem.reference
    harmless = [source for source in with_other_strictness(reference) if passes(source)]
    may_round = passes(with_other_arithmetic(reference))
    for mistake in problem.mistakes:
        source = reduce(lambda code, other: merged(reference, code, other) or code, harmless, mistake.source)
        source = with_other_arithmetic(source) if may_round else source
        yield Case(problem, mistake.name, rewritten(source), (mistake.name,))


def pairs(problem: Problem) -> Iterator[Case]:
    """A seeded sample of the pairs of known mistakes whose changes to the reference can both be made."""
    candidates = list(itertools.combinations(problem.mistakes, 2))
    random.Random(problem.slug).shuffle(candidates)
    cases = (
        Case(problem, f"{one.name} + {other.name}", source, (one.name, other.name))
        for one, other in candidates
        if (source := merged(problem.reference, one.source, other.source))
    )
    return itertools.islice(cases, PAIRS)


def held_out(problem: Problem) -> Iterator[Case]:
    """Each known mistake, for a grader that has not been given its advice."""
    for mistake in problem.mistakes:
        others = [other for other in problem.mistakes if other.advice != mistake.advice]
        yield Case(replace(problem, mistakes=others), mistake.name, mistake.source, ())


def written(problem: Problem, batch: str) -> Iterator[Case]:
    samples = tomllib.loads((SAMPLES / f"{batch}.toml").read_text(encoding="utf-8"))[problem.slug]
    for name, sample in samples["wrong"].items():
        source = reduce(lambda code, edit: code.replace(*edit), sample["edits"], samples["right"])
        yield Case(problem, name, source, tuple(sample["fits"]), samples["right"])
