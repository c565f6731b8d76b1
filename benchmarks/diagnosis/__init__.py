"""How often wrong solutions get right advice, none, or wrong advice."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Literal

from benchmarks.diagnosis import cases
from benchmarks.diagnosis.cases import Case
from benchmarks.results import Row
from grader.course import Problem, load_course
from grader.runtimes.native.pool import JudgePool

Outcome = Literal["right", "relation", "absent", "wrong"]


def measure() -> Iterator[Row]:
    problems = load_course().problems.values()
    with JudgePool(1) as pool:
        groups: dict[str, Callable[[Problem], Iterable[Case]]] = {
            "Fresh wrong solutions": partial(cases.written, batch="fresh"),
            "Two known mistakes": cases.pairs,
            "Known mistakes, each held out of the list": cases.held_out,
            "Wrong solutions used in tuning": partial(cases.written, batch="tuning"),
            "Known mistakes, restructured": partial(cases.restructured, pool=pool),
        }
        for title, cases_of in groups.items():
            counts = Counter(outcome(pool, case) for problem in problems for case in cases_of(problem))
            del counts[None]
            figure = ", ".join(f"{counts[name]} {name}" for name in ("right", "relation", "absent", "wrong"))
            yield Row(f"{title}: {counts.total()}", figure, "0 wrong", not counts["wrong"])


def outcome(pool: JudgePool, case: Case) -> Outcome | None:
    """None if the hidden tests find nothing wrong, as when two mistakes cancel."""
    report = pool.grade(case.problem, case.source, secret=False, shrink=False)
    if report.verdict != "failed":
        return None
    if report.mistake is None:
        return "relation" if report.hint else "absent"
    if report.hint in case.true_advice:
        return "right"
    print(f"{case.problem.slug}: {case.name} got the advice of {report.mistake}", file=sys.stderr)
    return "wrong"
