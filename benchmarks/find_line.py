"""How often the search for a wrong line gives one, how often that is right, and how long it takes.

Each search gets its full processor time however busy the machine is, so the figures are an idle machine's.
"""

import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.results import Row, duration
from benchmarks.wrong_solutions import WrongSolution, fresh_for_the_course, known_mistakes, other_subjects
from grader.authoring.judges import failed_hidden_tests
from grader.judge.find_line.leads import REPORTED, Evidence, lines_on, suspect_lines
from grader.runtimes.native.pool import JudgePool, Search

_MISTAKES, _FIRST_MISTAKE = 40, 200
"""A stretch that no edit or cost was fitted to."""
_REAL_SECONDS = 300


@dataclass
class Outcome:
    solution: WrongSolution
    search: Search

    @property
    def lines(self) -> list[int]:
        return suspect_lines(self.search.leads)

    @property
    def evidence(self) -> Evidence | None:
        """The strongest that there is, whether or not it is reported."""
        return next((evidence for evidence in Evidence if lines_on(evidence, self.search.leads)), None)


def measure() -> Iterator[Row]:
    with TemporaryDirectory() as folder, JudgePool(1) as pool:
        for title, solutions in (
            ("Other subjects, held out", other_subjects("held_out", Path(folder))),
            ("Known mistakes, with no advice", known_mistakes(_MISTAKES, _FIRST_MISTAKE)),
        ):
            yield from rows(title, list(outcomes(pool, solutions)))
        yield from _hint_or_line(pool)


def _hint_or_line(pool: JudgePool) -> Iterator[Row]:
    graded = [(one, pool.grade(one.problem, one.code, secret=False)) for one in fresh_for_the_course()]
    fresh = [(one, report) for one, report in graded if report.verdict == "failed"]
    unhinted = [one for one, report in fresh if not report.hint]
    found = list(outcomes(pool, unhinted))
    yield from rows("Fresh solutions with no hint", found)
    helped = len(fresh) - sum(not one.lines for one in found)
    yield Row(
        "Fresh solutions: a hint or a line", f"{helped} of {len(fresh)}", "85%", helped >= 0.85 * len(fresh)
    )


def outcomes(pool: JudgePool, solutions: list[WrongSolution]) -> Iterator[Outcome]:
    for solution in solutions:
        report = pool.grade(solution.problem, solution.code, secret=False, diagnose=False, shrink=False)
        if report.verdict != "failed":
            raise ValueError(f"{solution.name} should fail, but its verdict is {report.verdict}")
        failed = failed_hidden_tests(report)
        yield Outcome(solution, pool.find_line(solution.problem, solution.code, failed, _REAL_SECONDS))


def rows(title: str, found: list[Outcome]) -> Iterator[Row]:
    given = [(one.solution, one.lines) for one in found if one.lines]
    yield Row(f"{title}: get a line", f"{len(given)} of {len(found)}")
    yield Row(f"{title}: right", _precision(given))
    for evidence in Evidence:
        present = [(one, lines) for one in found if (lines := lines_on(evidence, one.search.leads))]
        if not present:
            continue
        every = _precision([(one.solution, lines) for one, lines in present])
        strongest = _precision([(one.solution, lines) for one, lines in present if one.evidence is evidence])
        note = "" if evidence in REPORTED else " (not reported)"
        yield Row(f"{title}: {evidence}{note}", f"{every}; as the strongest evidence, {strongest}")
    seconds = [one.search.processor_seconds for one in found]
    figure = f"median {duration(statistics.median(seconds))}, longest {duration(max(seconds))}"
    yield Row(f"{title}: processor time", figure, "10 s", max(seconds) <= 10)


def _precision(answers: list[tuple[WrongSolution, list[int]]]) -> str:
    """An answer is right if it holds a true line."""
    known = [(solution.true_lines, lines) for solution, lines in answers if solution.true_lines]
    hits = [len(true_lines.intersection(lines)) for true_lines, lines in known]
    given = sum(len(lines) for _, lines in known)
    return f"{sum(map(bool, hits))} of {len(known)} answers, {sum(hits)} of {given} lines"
