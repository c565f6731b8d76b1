"""Who is in the class. Until a roster is imported there is one person: the local user."""

import re
from dataclasses import dataclass, fields
from typing import Any, Literal

from anyascii import anyascii
from sqlalchemy import Connection, Select, bindparam, insert, select

from grader.course.assignments import is_in_section, listed_sections
from grader.server.errors import Refusal
from grader.server.storage import facts
from grader.server.storage.database import Database
from grader.server.storage.tables import people

Role = Literal["student", "assistant", "instructor"]
LOCAL_KEY = "local"


@dataclass(frozen=True, slots=True)
class Person:
    id: int
    key: str
    roster_id: str | None
    name: str
    email: str
    role: Role
    active: bool
    section: str
    canvas: dict[str, str]
    login: str = ""

    @property
    def is_local(self) -> bool:
        return self.roster_id is None

    @property
    def is_staff(self) -> bool:
        return self.role != "student"

    @property
    def is_instructor(self) -> bool:
        return self.role == "instructor"


def matching(persons: list[Person], search: str) -> list[Person]:
    """The people of a section, if that is what `search` names. Else those who have all its words."""
    plain = _unaccented(search)
    words = _words(plain)
    if not words:
        return persons
    if in_section := [person for person in persons if is_in_section(_unaccented(person.section), plain)]:
        return in_section

    def has_words(person: Person) -> bool:
        rest = _unaccented(f"{person.roster_id} {person.name} {person.email} {person.login} {person.role}")
        section = _words(_unaccented(person.section))
        # The 2 of "Lab 2" is not the 2 in somebody's id.
        if len(words) > 1 and any(word in section and not word.isdecimal() for word in words):
            return all(
                word in section if word.isdecimal() else word in rest or word in section for word in words
            )
        return all(word in rest or any(word in part for part in section) for word in words)

    return list(filter(has_words, persons))


def _unaccented(text: str) -> str:
    return anyascii(text).casefold()


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s,;]+", text)


PEOPLE = select(*(people.c[field.name] for field in fields(Person)))
ON_ROSTER = PEOPLE.where(people.c.roster_id.is_not(None))
_LOCK = select(people.c.id).where(people.c.id == bindparam("person")).with_for_update(key_share=True)


def fetch(connection: Connection, query: Select[*tuple[Any, ...]]) -> list[Person]:
    """The people that a narrowing of PEOPLE selects, by name."""
    found = [Person(*row) for row in connection.execute(query)]
    return sorted(found, key=lambda person: (_unaccented(person.name), person.roster_id or ""))


def everyone(connection: Connection) -> list[Person]:
    return fetch(connection, ON_ROSTER)


def active(connection: Connection) -> list[Person]:
    return fetch(connection, ON_ROSTER.where(people.c.active))


def students(connection: Connection) -> list[Person]:
    """Those who get marks."""
    return fetch(connection, ON_ROSTER.where(people.c.role == "student", people.c.active))


def section_cells(connection: Connection) -> list[str]:
    """What the students' entries say, each once. One can name several sections."""
    query = select(people.c.section).where(people.c.role == "student", people.c.active).distinct()
    return list(connection.scalars(query))


def sections(connection: Connection) -> list[str]:
    names = {name for cell in section_cells(connection) for name in listed_sections(cell)}
    return sorted(names, key=_unaccented)


def by_key(connection: Connection, key: str) -> Person:
    for person in fetch(connection, ON_ROSTER.where(people.c.key == key)):
        return person
    raise Refusal("There is no such person on the roster.", 404)


def by_roster_id(connection: Connection, roster_id: str) -> Person:
    for person in fetch(connection, PEOPLE.where(people.c.roster_id == roster_id)):
        return person
    raise Refusal(f"Nobody on the roster has the id '{roster_id}'.", 404)


def lock(connection: Connection, person: Person) -> None:
    """Makes this person's other writes wait until the transaction ends."""
    if connection.execute(_LOCK, {"person": person.id}).first() is None:
        raise Refusal("You are no longer on the roster.", 401)


def has_roster(connection: Connection) -> bool:
    """Stays true when the last person is erased, so that a class never falls back to having no sign-in."""
    return facts.get(connection, "classroom") is not None


def local_user(database: Database) -> Person:
    query = PEOPLE.where(people.c.key == LOCAL_KEY)
    with database.write_alone() as connection:
        if not fetch(connection, query):
            blank = {"email": "", "section": "", "canvas": {}}
            connection.execute(
                insert(people).values(key=LOCAL_KEY, name="Local user", role="student", active=True, **blank)
            )
        return fetch(connection, query)[0]
