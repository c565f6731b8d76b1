"""Which checks a problem, and a course as a whole, must pass."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from grader.authoring.judges import Judges
from grader.authoring.mutation.equivalents import FILE_NAME
from grader.authoring.source import parse
from grader.authoring.verify.examples import wrong_examples
from grader.authoring.verify.files import broken_images, stray_entries, stray_files
from grader.authoring.verify.findings import Check, Finding, Severity
from grader.authoring.verify.imports import broken_lab, broken_modules
from grader.authoring.verify.leaks import leaked_elsewhere, leaked_reference
from grader.authoring.verify.maths import broken_maths
from grader.authoring.verify.rules import breach_in, unknown_entries
from grader.authoring.verify.signatures import differing_signatures
from grader.authoring.verify.solutions import Solutions
from grader.authoring.verify.stability import near_time_limit, unseeded, varying_results
from grader.authoring.verify.survivors import mutant_checks, stale_claims
from grader.course import Course, CourseError, Problem
from grader.judge.report import Runtime
from grader.labs.load import load_labs, read_labs
from grader.runtimes.native.pool import JudgePool

WHOLE_COURSE = "(course)"


@dataclass(frozen=True)
class Plan:
    name: str
    first: Check
    """Unless this finds nothing, `graded` is skipped."""
    graded: list[Check] = field(default_factory=list)
    others: list[Check] = field(default_factory=list)

    def __len__(self) -> int:
        return 1 + len(self.graded) + len(self.others)


def plan_problem(judges: Judges, course: Course, slug: str, runtimes: list[Runtime], mutate: bool) -> Plan:
    if slug in course.broken:
        return Plan(slug, Check("loading", partial(_raise, course.broken[slug])))
    problem, pool = course.problems[slug], judges.native
    version, texts = problem.version, _texts(problem)
    others = [
        Check("maths", partial(broken_maths, problem), inputs=texts),
        Check("images", partial(broken_images, problem)),
        Check("stray files", partial(stray_files, problem)),
        Check("provided files", partial(broken_modules, problem), inputs=version),
        Check("forbid", partial(unknown_entries, problem), inputs=(version, problem.starter, texts)),
    ]
    if errors := _syntax_errors(problem):
        return Plan(slug, Check("loading", lambda: errors), others=others)

    if "pyodide" in runtimes and problem.server_only_packages:
        runtimes = ["native"]
        others.append(Check("Pyodide", partial(_not_in_pyodide, problem)))
    solutions = Solutions(judges, problem, runtimes)
    graded = [
        *solutions.checks(),
        Check("time limit", partial(near_time_limit, pool, problem), inputs=version),
    ]
    if mutate:
        graded += mutant_checks(pool, problem)
    others += [
        Check("examples", partial(wrong_examples, problem), inputs=(version, texts)),
        Check("signatures", partial(differing_signatures, problem), inputs=(version, problem.starter, texts)),
        Check("leaks", partial(leaked_reference, problem)),
        Check("leaks into other problems", partial(leaked_elsewhere, course, problem)),
        Check("test files", partial(_weak_kinds_of_test, problem)),
        Check("seeds", partial(unseeded, problem), inputs=version),
        Check(
            "equivalent.toml",
            partial(stale_claims, problem),
            inputs=(version, _content(problem.reference_folder / FILE_NAME)),
        ),
    ]
    if not breach_in(problem, problem.reference):
        others += [
            Check("weakened tests", partial(_weakened_tests, pool, problem), inputs=version),
            Check("repeated runs", partial(varying_results, pool, problem), inputs=version),
        ]
    return Plan(slug, Check("reference", solutions.reference, inputs=version), graded, others)


def plan_course(course: Course) -> Plan:
    def labs() -> list[Finding]:
        load_labs(course)
        return []

    others = [Check("labs", labs)]
    for name, lab in read_labs(course)[0].items():
        others.append(Check("lab", partial(broken_lab, lab), name, tuple(lab.sources.items())))
    return Plan(WHOLE_COURSE, Check("stray files", partial(stray_entries, course)), others=others)


def _texts(problem: Problem) -> Hashable:
    """The statement, the explanation and the settings, as saved: findings give their lines."""
    paths = [problem.folder / "statement.md", problem.reference_folder / "explanation.md"]
    paths += [problem.folder / "problem.toml", problem.folder.parents[1] / "course.toml"]
    return tuple(map(_content, paths))


def _content(path: Path) -> Hashable:
    try:
        return path.read_bytes()
    except OSError:
        return None


def _raise(error: CourseError) -> list[Finding]:
    raise error


def _syntax_errors(problem: Problem) -> list[Finding]:
    sources = {problem.folder / name: source for name, source in problem.tests.items()}
    sources[problem.folder / "starter.py"] = problem.starter
    sources[problem.reference_folder / "solution.py"] = problem.reference
    errors = []
    for path, source in sources.items():
        try:
            parse(source)
        except (SyntaxError, ValueError) as error:
            message, line = getattr(error, "msg", str(error)), getattr(error, "lineno", None)
            severity: Severity = "broken" if path.name in problem.tests else "error"
            errors.append(Finding(path, f"syntax error: {message}", line, severity=severity))
    return errors


def _weakened_tests(pool: JudgePool, problem: Problem) -> Iterator[Finding]:
    for found in pool.warnings(problem):
        yield Finding(problem.folder / found["file"], found["text"], found["line"], severity="warning")


def _not_in_pyodide(problem: Problem) -> Iterator[Finding]:
    message = f"verified natively, and not in Pyodide, which lacks {', '.join(problem.server_only_packages)}"
    detail = "Run tests sends the code to the server. A static site cannot run this problem."
    yield Finding(problem.folder, message, detail=detail, severity="note")


def _weak_kinds_of_test(problem: Problem) -> Iterator[Finding]:
    if not problem.isolated:
        message = "shared tests run beside the submission, so a determined student can forge their result"
        yield Finding(problem.folder, message, severity="note")
    if "test_secret.py" not in problem.tests:
        message = (
            "no secret tests: students download test_hidden.py, so a table of its answers gets full marks"
        )
        yield Finding(problem.folder, message, severity="warning" if problem.isolated else "note")
    if "test_hidden.py" not in problem.tests:
        yield Finding(problem.folder, "no hidden tests: the page has nothing to run", severity="warning")
