"""Compares a roster file with the class, and then changes the class."""

import hashlib
import secrets
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, insert, update

from grader.server.classroom import audit, people
from grader.server.classroom.people import Person, Role
from grader.server.classroom.roster_file import Listed, RosterFile, refuse_rows
from grader.server.errors import Refusal
from grader.server.storage import facts
from grader.server.storage.tables import people as people_table


@dataclass(frozen=True)
class Update:
    person: Person
    values: dict[str, Any]

    def describe(self) -> str:
        parts = []
        for name, value in self.values.items():
            if name == "active":
                parts.append("back in the class" if value else "dropped")
            elif name == "canvas":
                parts.append("Canvas's columns stored")
            else:
                parts.append(f"{name}: {getattr(self.person, name) or 'none'} → {value or 'none'}")
        return "; ".join(parts) or "tied to their LMS account"


@dataclass
class Plan:
    additions: list[Listed] = field(default_factory=list)
    updates: list[Update] = field(default_factory=list)
    unchanged: int = 0
    notes: list[str] = field(default_factory=list)

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(ascii([self.additions, self.updates]).encode()).hexdigest()

    @property
    def summary(self) -> str:
        return f"{len(self.additions)} new, {len(self.updates)} changed, {self.unchanged} unchanged"


def plan(connection: Connection, file: RosterFile, *, drop_missing: bool = False) -> Plan:
    stored = people.everyone(connection)
    by_id = {(person.roster_id or "").casefold(): person for person in stored}
    by_canvas = {person.canvas["ID"]: person for person in stored if person.canvas.get("ID")}
    addresses = Counter(person.email.casefold() for person in stored)
    by_address = {
        person.email.casefold(): person for person in stored if addresses[person.email.casefold()] == 1
    }
    result, matched = Plan(notes=list(file.notes)), set()
    for row in file.people:
        person = by_canvas.get((row.canvas or {}).get("ID", "")) or by_id.get(row.roster_id.casefold())
        person = person or _by_stand_in(row, by_id, by_address)
        if person is None:
            result.additions.append(row)
            continue
        matched.add(person.id)
        given = {"name": row.name, "email": row.email, "role": row.role, "section": row.section}
        given_too = {"canvas": row.canvas, "login": row.login, "active": True}
        if values := {k: v for k, v in (given | given_too).items() if v and v != getattr(person, k)}:
            result.updates.append(Update(person, values))
        else:
            result.unchanged += 1
    absent = [person for person in stored if person.id not in matched]
    _check_same_people(result.additions, absent)
    if drop_missing:
        result.updates += [Update(p, {"active": False}) for p in absent if p.active and not p.is_staff]
    elif len(file.people) > 1 and (count := sum(p.active and not p.is_staff for p in absent)):
        result.notes.append(f"Students who are not in this file, and stay in the class: {count}.")
    addresses = Counter(row.email.casefold() for row in file.people if row.email)
    if shared := [address for address, count in addresses.items() if count > 1]:
        result.notes.append(f"Several people have the address {', '.join(shared[:5])}.")
    return result


def apply(connection: Connection, actor: Person | None, changes: Plan, previewed: str | None = None) -> None:
    """`previewed` is the fingerprint of the plan that was agreed to."""
    if previewed is not None and previewed != changes.fingerprint:
        raise Refusal("The class has changed since the preview. Import the file again.", 409)
    add(connection, changes.additions)
    for each in changes.updates:
        if each.values:
            change(connection, actor, each)
    facts.put(connection, "classroom", "yes")
    audit.record(connection, actor, None, "Roster imported", changes.summary)


def add(connection: Connection, rows: list[Listed]) -> None:
    if rows:
        connection.execute(insert(people_table), [_new_row(row) for row in rows])


def change(connection: Connection, actor: Person | None, wanted: Update) -> None:
    person, values = wanted.person, wanted.values
    if actor and actor.id == person.id and values.keys() & {"role", "active"}:
        raise Refusal("You cannot change your own role or drop yourself. Another instructor can.", 409)
    if "email" in values:
        values = values | {"oidc_subject": None}  # it was tied by the old address
    connection.execute(update(people_table).where(people_table.c.id == person.id).values(values))
    audit.record(connection, actor, person, "Roster entry changed", wanted.describe())


def _by_stand_in(row: Listed, by_id: dict[str, Person], by_address: dict[str, Person]) -> Person | None:
    """Where this file or an earlier one gave no ids, and an address or a login stood in for them."""
    if row.email and row.roster_id in (row.email, row.login):
        return by_address.get(row.email.casefold())
    earlier = (by_id.get(name.casefold()) for name in (row.email, row.login) if name)
    return next((each for each in earlier if each and each.roster_id in (each.email, each.login)), None)


def _new_row(row: Listed) -> dict[str, Any]:
    role: Role = row.role or "student"
    identity = {
        "key": secrets.token_hex(12),
        "roster_id": row.roster_id,
        "name": row.name,
        "email": row.email,
    }
    return identity | {
        "role": role,
        "active": True,
        "section": row.section,
        "canvas": row.canvas or {},
        "login": row.login,
    }


def _check_same_people(additions: list[Listed], absent: list[Person]) -> None:
    """A student who came in again under another id would have their marks split in two."""
    by_email = {person.email.casefold(): person for person in absent if person.email}
    by_digits = {((person.roster_id or "").lstrip("0"), person.name): person for person in absent}
    findings = []
    for row in additions:
        if twin := by_digits.get((row.roster_id.lstrip("0"), row.name)):
            cause = "The ids differ by leading zeros, which spreadsheets drop unless the column is text."
        elif (twin := by_email.get(row.email.casefold())) and _words(twin.name) == _words(row.name):
            cause = "Use the same id."
        else:
            continue
        findings.append(
            f"Row {row.row}: {row.name}, '{row.roster_id}', is already here as '{twin.roster_id}'. {cause}"
        )
    refuse_rows(findings)


def _words(name: str) -> set[str]:
    return set(name.casefold().replace(",", " ").split())
