"""Tells students what a change to the whole class has done to their marks."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from grader.server.classroom import audit, gradebook, people, policies
from grader.server.classroom.people import Person
from grader.server.storage.database import Database


@contextmanager
def logged(database: Database, actor: Person | None, cause: str) -> Iterator[None]:
    """For a block that changes the policy or a rubric's items, in a transaction of its own.

    The marks are compared afterwards: a large class takes seconds, in which nobody could hand in.
    """
    with database.snapshot() as connection:
        had_policy, old_policy = policies.is_stored(connection), policies.current(connection).for_students
        old_sums = gradebook.rubric_sums(connection)
    yield
    with database.snapshot() as connection:
        policy = policies.current(connection).for_students
        if not had_policy or (policy, gradebook.rubric_sums(connection)) == (old_policy, old_sums):
            return
        students = people.students(connection)
        records = gradebook.records(connection, students)
    old_records = {who: replace(each, rubric_sums=old_sums.get(who, {})) for who, each in records.items()}
    before = gradebook.worked_out(old_policy, students, old_records)
    changes = gradebook.differences(before, gradebook.worked_out(policy, students, records))
    with database.write() as connection:
        audit.record_mark_changes(connection, actor, changes, cause)
