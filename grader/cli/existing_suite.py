"""`grader new SLUG --tests FILE --solution FILE`: makes the problem, and tells the author what it did."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from grader.cli.common import console, errors
from grader.course import Course

if TYPE_CHECKING:
    from grader.authoring.existing_suite.problem import Draft, Made
    from grader.runtimes.native.pool import JudgePool

_MOST_LISTED = 20


def add_existing_suite(
    course: Course, slug: str, tests: Path, solution: Path, module: str | None, shown: Path
) -> None:
    """`shown` is the course's folder as the author named it. Raises Refused or CourseError."""
    from grader.authoring.existing_suite.problem import Draft, make_problem

    draft = Draft.read(course, slug, tests, solution, module)
    with _open_pool() as pool, console.status("Running the tests on the solution"):
        made = make_problem(draft, pool)
    for path in made.files:
        console.print(str(shown / path.relative_to(course.root)))
    console.print()
    for line in _account(draft, made):
        console.print(line)


def _open_pool() -> "JudgePool":
    from grader.runtimes.native.pool import JudgePool, SandboxUnavailable

    try:
        return JudgePool(1)
    except SandboxUnavailable as reason:
        errors.print(f"Your tests and solution run unconfined, as there is no sandbox here: {reason}")
        return JudgePool(1, sandbox=False)


def _account(draft: "Draft", made: "Made") -> Iterator[str]:
    yield f"The tests import a student's file as `{draft.module}`."
    if draft.needs.files:
        yield f"Copied into provided/, which students can read: {_listed(sorted(draft.needs.files))}"
    if draft.needs.packages:
        yield f"Packages: {_listed(sorted(draft.needs.packages))}"
    yield from draft.notes()
    count = len(made.reference.tests)
    yield f"The solution passes {f'all {count} tests' if count > 1 else 'the one test'}."
    if made.cpu_seconds:
        yield f"Its slowest test takes {made.slowest:.2f} s, so cpu_seconds is {made.cpu_seconds}."
    for warning in made.warnings:
        yield f"warning {draft.tests.path}:{warning['line']}: {warning['text']}"
    if made.starter.verdict != "failed":
        yield f"warning: the starter should load and fail, but is {made.starter.verdict}. Edit starter.py."
    elif passed := [test.id for test in made.starter.tests if test.status == "passed"]:
        yield f"warning: with no code written, the starter passes {_listed(passed)}"
    else:
        yield "The starter passes none."


def _listed(names: list[str]) -> str:
    more = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + f" and {more} more" * (more > 0)
