"""Wrong submissions to one problem, grouped by how they fail, and an instructor's advice to a group."""

import ast
import json
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, delete, func, insert, select, update

from grader.course import Course, Problem
from grader.judge.feedback.patterns import GroupAdvice, Pattern, advice_for, fail_alike
from grader.server.classroom import audit, people
from grader.server.classroom.people import Person
from grader.server.errors import Refusal
from grader.server.storage.queries import CURRENT_RESULT
from grader.server.storage.tables import group_advice, results, submissions
from grader.similarity.tokens import text_of

MAX_ADVICE = 2000


@dataclass
class Group:
    example: str
    """The key of its shortest submission."""
    pattern: Pattern
    """Empty if only secret tests fail."""
    failed_tests: list[str]
    advice: str | None
    submissions: int = 0
    students: dict[int, Person] = field(default_factory=dict)


@dataclass(frozen=True)
class Grouping:
    groups: list[Group]
    """Largest first."""
    not_loaded: int
    ungrouped: int
    """Wrong submissions that today's tests have not graded. A regrade groups them."""


def grouping(connection: Connection, problem: Problem) -> Grouping:
    students = {person.id: person for person in people.students(connection)}
    known = _advice(connection, problem.slug, problem.version)
    query = (
        select(
            *submissions.c["key", "person_id"],
            *results.c["verdict", "problem_version", "pattern", "failed_tests"],
        )
        .join(results, CURRENT_RESULT)
        .where(submissions.c.problem == problem.slug, results.c.verdict.in_(["failed", "invalid"]))
        .order_by(func.length(submissions.c.code), submissions.c.id)
    )
    rows = [row for row in connection.execute(query) if row.person_id in students]
    usable = [row for row in rows if row.pattern and row.problem_version == problem.version]
    by_tests: dict[tuple[str, ...], list[Group]] = defaultdict(list)
    for row in usable:
        pattern = json.loads(row.pattern)
        rivals = by_tests[tuple(pattern or row.failed_tests)]
        group = next((each for each in rivals if not pattern or fail_alike(pattern, each.pattern)), None)
        if group is None:
            titles = [row.failed_tests.get(test, test) for test in pattern or row.failed_tests]
            rivals.append(group := Group(row.key, pattern, titles, advice_for(pattern, known)))
        group.submissions += 1
        group.students[row.person_id] = students[row.person_id]
    found = [group for rivals in by_tests.values() for group in rivals]
    found.sort(key=lambda group: (-len(group.students), -group.submissions))
    not_loaded = sum(row.verdict == "invalid" for row in rows)
    return Grouping(found, not_loaded, len(rows) - len(usable) - not_loaded)


def advise(connection: Connection, actor: Person, problem: Problem, example: str, text: str) -> None:
    """For all who fail as the example does, now and later. With no text, withdraws the advice."""
    text = " ".join(text.split())
    if len(text) > MAX_ADVICE:
        raise Refusal(f"Advice may be {MAX_ADVICE} characters long.")
    query = _patterns(problem).where(submissions.c.key == example)
    row = connection.execute(query).first()
    if not (row and (pattern := json.loads(row.pattern))):
        raise Refusal("Only a submission that fails today's hidden tests can stand for a group.", 409)
    for old in connection.execute(select(group_advice).filter_by(problem=problem.slug)).all():
        if old.problem_version == problem.version and fail_alike(pattern, json.loads(old.pattern)):
            connection.execute(delete(group_advice).filter_by(id=old.id))
    if text:
        about = {"problem": problem.slug, "problem_version": problem.version, "example_id": row.submission_id}
        connection.execute(insert(group_advice), about | {"pattern": row.pattern, "text": text})
    _hand_out(connection, problem)
    audit.record(connection, actor, None, "Advice to a group", f"{problem.slug}: {text or 'withdrawn'}")


def renew(connection: Connection, problem: Problem) -> None:
    """After a regrade, each piece of advice follows the way in which its example fails the new tests."""
    examples = select(group_advice.c.example_id).filter_by(problem=problem.slug)
    for row in connection.execute(_patterns(problem).where(submissions.c.id.in_(examples))).all():
        renewed = update(group_advice).filter_by(example_id=row.submission_id)
        connection.execute(renewed.values(pattern=row.pattern, problem_version=problem.version))
    if _advice(connection, problem.slug, problem.version):
        _hand_out(connection, problem)


def advice_to(connection: Connection, slug: str, version: str, pattern: Pattern) -> str | None:
    return advice_for(pattern, _advice(connection, slug, version))


def advice_for_browsers(connection: Connection, course: Course) -> tuple[tuple[str, str], ...]:
    slugs = sorted(course.problems.keys() & set(connection.scalars(select(group_advice.c.problem))))
    return tuple(
        (slug, json.dumps(_advice(connection, slug, course.problems[slug].version))) for slug in slugs
    )


def report_json(report: dict[str, Any], advice: str | None) -> str:
    """The advice is stored in the report, so that every route which sends a report sends it."""
    rest = {name: value for name, value in report.items() if name != "advice"}
    return json.dumps(rest | ({"advice": advice} if advice else {}), separators=(",", ":"))


def as_mistake(code: str, advice: str | None) -> str:
    """A file for `reference/SLUG/mistakes/`. Comments and docstrings go, as they may name the student."""
    try:
        tree = ast.parse(text_of(code))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise Refusal("This example is not plain Python, so it cannot be exported as it is.", 409) from None
    for node in ast.walk(tree):
        if (
            isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef)
            and ast.get_docstring(node) is not None
        ):
            node.body = node.body[1:] or [ast.Pass()]
    tree.body.insert(0, ast.Expr(ast.Constant(advice or "Say what is wrong, and what to look at.")))
    return ast.unparse(tree) + "\n"


def _advice(connection: Connection, slug: str, version: str) -> list[GroupAdvice]:
    query = select(*group_advice.c["pattern", "text"]).filter_by(problem=slug, problem_version=version)
    rows = connection.execute(query.order_by(group_advice.c.id.desc()))
    return [GroupAdvice(pattern=json.loads(pattern), text=text) for pattern, text in rows]


def _patterns(problem: Problem) -> Any:
    query = select(*results.c["id", "submission_id", "pattern", "report"]).join(submissions, CURRENT_RESULT)
    todays = (submissions.c.problem == problem.slug, results.c.problem_version == problem.version)
    return query.where(*todays, results.c.pattern.is_not(None))


def _hand_out(connection: Connection, problem: Problem) -> None:
    known = _advice(connection, problem.slug, problem.version)
    for row in connection.execute(_patterns(problem)).all():
        report, advice = json.loads(row.report), advice_for(json.loads(row.pattern), known)
        if report.get("advice") != advice:
            connection.execute(
                update(results).filter_by(id=row.id).values(report=report_json(report, advice))
            )
