"""Checks that each of the author's solutions gets the verdict that its folder promises."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from grader.authoring.judges import Judges
from grader.authoring.verify.findings import Check, Finding, sound, why_not_passed
from grader.authoring.verify.rewriting import rewritten
from grader.authoring.verify.rules import breach_in, broken_rule
from grader.course import Mistake, Problem
from grader.judge.report import Report, Runtime

WHERE: dict[Runtime, str] = {"native": "", "pyodide": " in Pyodide"}
_MAY_CHANGE = "If that is meant, set `may_change_arguments = true` under [submission] in problem.toml."


@dataclass(frozen=True)
class Solutions:
    judges: Judges
    problem: Problem
    runtimes: list[Runtime]

    def reference(self) -> Iterator[Finding]:
        path = self.problem.reference_folder / "solution.py"
        if breach := broken_rule(self.problem, "the reference", path, self.problem.reference):
            yield breach
        elif faults := self.judges.native.faults(self.problem):
            for fault in faults:
                yield Finding(
                    self.problem.folder / fault["file"], fault["text"], fault["line"], fault["detail"]
                )
        else:
            yield from self._right("the reference", path, self.problem.reference)

    def checks(self) -> Iterator[Check]:
        version = self.problem.version
        yield Check("starter", self._starter, inputs=(version, self.problem.starter))
        for name, source in self.problem.accepted.items():
            path = self.problem.reference_folder / "accepted" / f"{name}.py"
            run = partial(self._right, "this accepted solution", path, source)
            yield Check("accepted", run, name, (version, source))
        # Whether one mistake gets its own advice depends on the others.
        inputs = version, *self.problem.mistakes
        for mistake in self.problem.mistakes:
            yield Check("mistake", partial(self._mistake, mistake), mistake.name, inputs)

    def _right(self, what: str, path: Path, source: str) -> Iterator[Finding]:
        if breach := broken_rule(self.problem, what, path, source):
            yield breach
            return
        reports = self._grade(source)
        if skipped := _skipped_part(what, path, reports):
            yield skipped
            return
        for report in reports:
            if report.verdict != "passed":
                message = f"{what} does not pass{WHERE[report.runtime]}"
                detail = why_not_passed(report)
                if "changed its argument" in detail:
                    detail += f"\n{_MAY_CHANGE}"
                yield Finding(path, message, report.line, detail)
                break
        yield from _disagreement(path, reports)

    def _starter(self) -> Iterator[Finding]:
        path = self.problem.folder / "starter.py"
        if breach := broken_rule(self.problem, "the starter", path, self.problem.starter):
            yield breach
            return
        reports = self._grade(self.problem.starter)
        if skipped := _skipped_part("the starter", path, reports):
            yield skipped
            return
        for report in reports:
            if report.verdict == "invalid":
                message = f"the starter does not load{WHERE[report.runtime]}"
                yield Finding(path, message, report.line, report.message or "")
                break
            if report.score:
                passed = ", ".join(test.id for test in report.tests if test.status == "passed")
                message = f"the starter scores {report.score:g}{WHERE[report.runtime]}"
                # An existing suite may test what any starter has, such as a constant.
                if self.problem.isolated or report.verdict == "passed":
                    yield Finding(path, f"{message}, and should score 0", detail=f"It passes {passed}.")
                else:
                    yield Finding(
                        path, f"{message} of {report.max_score:g}", None, f"It passes {passed}.", "note"
                    )
                break
        yield from _disagreement(path, reports)

    def _mistake(self, mistake: Mistake) -> Iterator[Finding]:
        path = self.problem.reference_folder / "mistakes" / f"{mistake.name}.py"
        has_hidden = "test_hidden.py" in self.problem.tests
        if breach := breach_in(self.problem, mistake.source):
            if mistake.advice:
                message = (
                    "this mistake breaks the `forbid` rule, so students get the rule in place of its advice"
                )
                yield Finding(path, message, breach.frames[-1][0], breach.summary, "note")
            return
        if not mistake.advice:
            yield Finding(path, "this mistake has no advice; open the file with a docstring that gives it")
        reports = self._grade(mistake.source, secret=not has_hidden, diagnose=True)
        if skipped := _skipped_part("this mistake", path, reports):
            yield skipped
            return
        yield from _disagreement(path, reports)
        for report in reports:
            if report.verdict == "invalid":
                message = f"this mistake does not load{WHERE[report.runtime]}, so it tries no test"
                yield Finding(path, message, report.line, report.message or "")
                return
            if report.verdict == "passed":
                yield self._uncaught(path, mistake, report)
                return
        if mistake.advice and has_hidden:
            yield from self._advice(path, mistake, reports)

    def _uncaught(self, path: Path, mistake: Mistake, report: Report) -> Finding:
        whole = sound(self.judges.native.grade(self.problem, mistake.source, diagnose=False, shrink=False))
        if whole.verdict == "passed":
            return Finding(path, "this mistake passes every test; add a hidden test that it fails")
        message = f"this mistake passes the hidden tests{WHERE[report.runtime]}, so the page calls it right"
        return Finding(path, message, detail="Add a test to test_hidden.py that it fails.")

    def _advice(self, path: Path, mistake: Mistake, reports: list[Report]) -> Iterator[Finding]:
        for report in reports:
            if report.mistake != mistake.name:
                message = f"this mistake does not get its own advice{WHERE[report.runtime]}"
                yield Finding(path, message, detail=self._why_no_advice(mistake, report))
                return
        again = self._grade_in(self.runtimes[0], rewritten(mistake.source), secret=False, diagnose=True)
        if again.mistake != mistake.name:
            detail = "It was graded again with other local names and line numbers. Does its behaviour vary?"
            yield Finding(path, "this mistake loses its advice when it is rewritten", detail=detail)

    def _why_no_advice(self, mistake: Mistake, report: Report) -> str:
        if report.mistake:
            return f"It gets the advice of {report.mistake}.py. Add a test that tells the two apart."
        if report.runtime == "native":
            others = [other for other in self.problem.mistakes if other is not mistake]
            if twins := [f"{other.name}.py" for other in others if self._fails_as(other, report)]:
                return f"It fails just as {', '.join(twins)} does. Merge them, or add a test that parts them."
        return "It fails like another mistake, or differently each time, or too plainly to be recognised."

    def _fails_as(self, mistake: Mistake, report: Report) -> bool:
        def symptoms(report: Report) -> list[object]:
            return [(t.status, t.detail and (t.detail.summary, t.detail.got)) for t in report.tests]

        return symptoms(self._grade_in("native", mistake.source, False, False)) == symptoms(report)

    def _grade(self, source: str, *, secret: bool = True, diagnose: bool = False) -> list[Report]:
        return [self._grade_in(runtime, source, secret, diagnose) for runtime in self.runtimes]

    def _grade_in(self, runtime: Runtime, source: str, secret: bool, diagnose: bool) -> Report:
        if runtime == "pyodide":
            return sound(self.judges.grade(runtime, self.problem, source))
        pool = self.judges.native
        return sound(pool.grade(self.problem, source, secret=secret, diagnose=diagnose, shrink=False))


def _skipped_part(what: str, path: Path, reports: list[Report]) -> Finding | None:
    """Loading forgives a student a statement that fails, but an author's files must run as they are."""
    for report in reports:
        for notice in report.notices:
            return Finding(
                path, f"{what} does not load whole{WHERE[report.runtime]}", notice.line, notice.message
            )
    return None


def _disagreement(path: Path, reports: list[Report]) -> Iterator[Finding]:
    if len(reports) < 2:
        return
    native, browser = ({test.id: test.status for test in r.tests if not test.secret} for r in reports)
    differences = [
        f"{test}: {native.get(test, 'absent')} in CPython, {browser.get(test, 'absent')} in Pyodide"
        for test in native | browser
        if native.get(test) != browser.get(test)
    ]
    if differences:
        yield Finding(path, "CPython and Pyodide disagree", detail="\n".join(differences))
