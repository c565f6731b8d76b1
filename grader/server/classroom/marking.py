"""The queue of work to be marked by hand, and saving one student's marking."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select

from grader.course.policy import Policy
from grader.server.classroom import audit, gradebook, people, policies, rubrics
from grader.server.classroom.marks import Record, row_of
from grader.server.classroom.people import Person
from grader.server.classroom.wording import show_points
from grader.server.errors import Refusal
from grader.server.storage.columns import utc_now
from grader.server.storage.tables import markings, submissions
from grader.server.storage.tables import people as people_table

TAKEN_FOR = timedelta(minutes=15)
"""For so long the queue gives nobody else what one marker has taken."""


class Marking(NamedTuple):
    submission: str
    revision: int
    item_ids: list[int]
    marker_id: int | None
    marker: str | None
    at: datetime


@dataclass(frozen=True)
class Place:
    """One student in the queue."""

    person: Person
    submission: str
    """The key of the one to mark."""
    marking: Marking | None

    @property
    def is_marked(self) -> bool:
        return bool(self.marking and self.marking.revision)

    @property
    def is_outdated(self) -> bool:
        """Another submission counts than the one that was marked."""
        return bool(self.marking and self.marking.revision and self.marking.submission != self.submission)

    def is_taken_from(self, marker: Person, now: datetime) -> bool:
        marking = self.marking
        is_fresh = marking and not marking.revision and now - marking.at < TAKEN_FOR
        return bool(marking and is_fresh and marking.marker_id != marker.id)


class Work(NamedTuple):
    person: Person
    submission_id: int
    code: str


def queue(connection: Connection, policy: Policy, slug: str) -> list[Place]:
    """Every student who has submitted, in an order that gives no name away."""
    students = sorted(people.students(connection), key=lambda person: person.key)
    records, marked = gradebook.records(connection, students), _markings(connection, slug)
    return [
        Place(person, _to_mark(policy, person, records[person.id], slug), marked.get(person.id))
        for person in students
        if slug in records[person.id].attempts
    ]


def work_of_class(connection: Connection, policy: Policy, slug: str) -> list[Work]:
    owners = {place.submission: place.person for place in queue(connection, policy, slug)}
    query = select(*submissions.c["key", "id", "code"]).filter_by(problem=slug).order_by(submissions.c.id)
    return [
        Work(owners[key], number, code) for key, number, code in connection.execute(query) if key in owners
    ]


def of(connection: Connection, person: Person, slug: str) -> Marking | None:
    return _markings(connection, slug, person).get(person.id)


def ticked_items(connection: Connection, person: Person, slug: str) -> list[rubrics.Item]:
    marking = of(connection, person, slug)
    return [item for item in rubrics.items(connection, slug) if marking and item.id in marking.item_ids]


def take_next(
    connection: Connection, marker: Person, slug: str, places: Sequence[Place], after: str
) -> str | None:
    """The first unmarked submission after `after` that no other marker has. Use it in `write_alone`."""
    connection.execute(delete(markings).filter_by(problem=slug, revision=0, marker_id=marker.id))
    start = next((number + 1 for number, place in enumerate(places) if place.person.key == after), 0)
    for place in [*places[start:], *places[:start]]:
        if not place.is_marked and not place.is_taken_from(marker, utc_now()):
            _write(connection, marker, place.person, slug, place.submission, 0, [])
            return place.submission
    return None


def save(
    connection: Connection,
    marker: Person,
    person: Person,
    slug: str,
    submission: str,
    *,
    revision: int,
    item_ids: Collection[int],
) -> None:
    """`revision` is the one that the marker was shown. Use it in `write_alone`."""
    current = of(connection, person, slug)
    if current and current.revision != revision:
        raise Refusal(
            f"{current.marker or 'Someone'} has marked this since you opened it, so yours was not saved.", 409
        )
    ticked = [item for item in rubrics.items(connection, slug) if item.id in item_ids]
    policy = policies.current(connection).for_students
    before = gradebook.gradebook(connection, policy, [person])
    _write(connection, marker, person, slug, submission, revision + 1, [item.id for item in ticked])
    changes = gradebook.differences(before, gradebook.gradebook(connection, policy, [person]))
    audit.record_mark_changes(connection, marker, changes, "It was marked by hand")
    mark = rubrics.of(connection, slug).mark(sum(item.points for item in ticked))
    detail = f"{slug}: {show_points(mark)} ({'; '.join(item.title for item in ticked) or 'no item'})"
    audit.record(connection, marker, person, "Marked", detail, problem=slug)


def _to_mark(policy: Policy, person: Person, record: Record, slug: str) -> str:
    """The latest of those that earn most, as students tidy code that has passed. Else simply the latest."""
    mark = row_of(policy, person, record).mark(slug)
    if mark and (best := mark.best):
        return max(each.attempt for each in mark.attempts if each.points == best.points).key
    return max(record.attempts[slug]).key


def _markings(connection: Connection, slug: str, only: Person | None = None) -> dict[int, Marking]:
    columns = (*markings.c["revision", "item_ids", "marker_id"], people_table.c.name, markings.c.at)
    query = (
        select(markings.c.person_id, submissions.c.key, *columns)
        .join(submissions, submissions.c.id == markings.c.submission_id)
        .outerjoin(people_table, people_table.c.id == markings.c.marker_id)
        .where(markings.c.problem == slug, *[markings.c.person_id == only.id] if only else [])
    )
    return {who: Marking(*fields) for who, *fields in connection.execute(query)}


def _write(
    connection: Connection,
    marker: Person,
    person: Person,
    slug: str,
    key: str,
    revision: int,
    item_ids: list[int],
) -> None:
    whose = {"person_id": person.id, "problem": slug}
    submission = connection.scalar(select(submissions.c.id).filter_by(key=key))
    connection.execute(delete(markings).filter_by(**whose))
    row = {"submission_id": submission, "revision": revision, "item_ids": item_ids, "marker_id": marker.id}
    connection.execute(insert(markings), whose | row | {"at": utc_now()})
