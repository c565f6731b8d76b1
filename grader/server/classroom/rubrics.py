"""A problem's rubric. A marking holds only which items were ticked, so changing one changes everybody's."""

from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from grader.course.assignments import Rubric
from grader.server.classroom import audit, policies, policy_changes
from grader.server.classroom.people import Person
from grader.server.classroom.wording import counted, show_points
from grader.server.errors import Refusal
from grader.server.storage.tables import markings, rubric_items

MAX_ITEMS = 50


class Item(NamedTuple):
    id: int
    title: str
    points: float


def of(connection: Connection, slug: str) -> Rubric:
    return policies.current(connection).rubrics.get(slug, Rubric())


def items(connection: Connection, slug: str) -> list[Item]:
    query = select(*rubric_items.c["id", "title", "points"]).filter_by(problem=slug)
    return [Item(*row) for row in connection.execute(query.order_by(rubric_items.c.id))]


def configure(connection: Connection, actor: Person, slug: str, wanted: Rubric) -> None:
    """Whether it is released stays as it is."""
    wanted = replace(wanted, released=of(connection, slug).released)
    _store(connection, actor, slug, wanted)
    detail = f"{slug}: {counted(wanted.points, 'point')}{', from full marks' * wanted.from_full}"
    audit.record(connection, actor, None, "Rubric set", detail + ", marked anonymously" * wanted.anonymous)


def release(connection: Connection, actor: Person, slug: str, *, released: bool) -> None:
    word = "released" if released else "withdrawn"
    _store(connection, actor, slug, replace(of(connection, slug), released=released))
    audit.record(connection, actor, None, f"Marking {word}", slug)


def save_item(connection: Connection, actor: Person, slug: str, item: Item) -> None:
    """An id of 0 adds it, and no title deletes it."""
    known = {each.id: each for each in items(connection, slug)}
    if item.id and item.id not in known:
        raise Refusal("That item has been deleted.", 404)
    if not item.id and (not item.title or len(known) >= MAX_ITEMS):
        raise Refusal(f"An item needs a title, and a rubric has {MAX_ITEMS} at most.")
    values = {"problem": slug, "title": item.title, "points": item.points}
    if not item.id:
        connection.execute(insert(rubric_items), values)
    elif item.title:
        connection.execute(update(rubric_items).filter_by(id=item.id).values(values))
    else:
        connection.execute(delete(rubric_items).filter_by(id=item.id))
        for marking in connection.execute(select(markings).filter_by(problem=slug)).all():
            if item.id in marking.item_ids:
                theirs = update(markings).filter_by(person_id=marking.person_id, problem=slug)
                connection.execute(
                    theirs.values(item_ids=[each for each in marking.item_ids if each != item.id])
                )
    was, now = (
        f"{each.title} ({show_points(each.points)})" if each and each.title else "none"
        for each in (known.get(item.id), item)
    )
    audit.record(connection, actor, None, "Rubric item", f"{slug}: {was} → {now}")


def _store(connection: Connection, actor: Person, slug: str, rubric: Rubric) -> None:
    document = policies.document(connection)
    changed = document.model_copy(update={"rubrics": document.rubrics | {slug: rubric}})
    policy_changes.apply(connection, actor, changed, "Rubric set")
