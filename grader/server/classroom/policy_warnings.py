"""What is valid in a policy, and probably not what was meant."""

from collections import Counter
from collections.abc import Iterator

from sqlalchemy import Connection, func, select

from grader.course.assignments import is_in_section
from grader.course.policy import Policy
from grader.server.classroom import people
from grader.server.classroom.policy_document import PolicyDocument
from grader.server.classroom.wording import counted, show_points
from grader.server.storage.tables import extensions, overrides
from grader.server.storage.tables import people as people_table


def warnings(connection: Connection, document: PolicyDocument) -> list[str]:
    policy = document.policy()
    stranded = [
        f"{counted(count, 'extension')} for '{key}' would apply to nothing: there is no such assignment."
        for key, count in stranded_extensions(connection, policy).items()
    ]
    return [
        *_clashes(document, policy),
        *_unknown_sections(connection, policy),
        *high_overrides(connection, policy),
        *stranded,
    ]


def stranded_extensions(connection: Connection, policy: Policy) -> dict[str, int]:
    """How many there are, by the key of the assignment that is gone."""
    query = select(extensions.c.assignment, func.count()).group_by(extensions.c.assignment)
    known = {assignment.key for assignment in policy.assignments}
    return {key: count for key, count in connection.execute(query) if key not in known}


def high_overrides(connection: Connection, policy: Policy) -> Iterator[str]:
    worths = {slug: worth for assignment in policy.marked for slug, worth in assignment.points.items()}
    query = select(people_table.c.name, overrides.c.problem, overrides.c.points).join(people_table)
    for name, slug, points in connection.execute(query.where(people_table.c.active)):
        if points > worths.get(slug, points):
            yield (
                f"{name}'s override for {slug} is {show_points(points)}, "
                f"and the problem is worth {show_points(worths[slug])}."
            )


def _clashes(document: PolicyDocument, policy: Policy) -> Iterator[str]:
    """Each of the file and the page is checked alone. Together they can still clash."""
    settings = document.assignments()
    for key, each in settings.items():
        for slug in each.problems:
            if (owner := policy.assignment_of(slug)) and owner.key != key:
                yield f"{slug} is in both {each.title} and {owner.title}. It counts only in {owner.title}."
            elif slug not in policy.problems:
                yield f"{each.title} has {slug}, which is no longer in the course. Its marks still count."
    names = Counter(name for each in settings.values() for name in {each.id, each.title})
    yield from (f"Several assignments are called '{name}'." for name, count in names.items() if count > 1)


def _unknown_sections(connection: Connection, policy: Policy) -> Iterator[str]:
    cells = people.section_cells(connection)
    for assignment in policy.assignments:
        for name in assignment.sections:
            if not any(is_in_section(cell, name) for cell in cells):
                yield f"{assignment.title} has dates for the section '{name}', which no student is in."
