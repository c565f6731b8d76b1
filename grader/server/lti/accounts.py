"""Ties the LMS's people to those on the roster: one at a launch, or all from its list of members."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, get_args

from pylti1p3.names_roles import NamesRolesProvisioningService
from sqlalchemy import Connection, delete, insert, select

from grader.server.classroom import audit, people, roster
from grader.server.classroom.people import Person, Role
from grader.server.classroom.roster_file import Listed
from grader.server.errors import Refusal
from grader.server.lti import claims, platforms
from grader.server.lti.client import Connector, lms_faults
from grader.server.lti.members import Member
from grader.server.storage.database import Database
from grader.server.storage.tables import lti_users

_RANKS = get_args(Role)


class _Directory:
    """Finds members on the roster."""

    def __init__(self, connection: Connection) -> None:
        self.everyone = people.everyone(connection)
        by_id = {person.id: person for person in self.everyone}
        ties = connection.execute(select(lti_users)).all()
        self.tied = {tie.subject: by_id[tie.person_id] for tie in ties}
        self.lms_roles = {tie.subject: tie.role for tie in ties}
        self._taken = {tie.person_id for tie in ties}
        self._index: dict[tuple[str, str], list[Person]] = defaultdict(list)
        for person in self.everyone:
            names = {
                "id": person.roster_id,
                "canvas": person.canvas.get("ID"),
                "login": person.login,
                "email": person.email,
            }
            for kind, name in names.items():
                if name:
                    self._index[kind, name.casefold()].append(person)

    def find(self, member: Member) -> Person | None:
        """None for someone new. Raises a Refusal where a guess could hand one person another's work."""
        if member.subject in self.tied:
            return self.tied[member.subject]
        clues = [
            ("id", member.sis_id),
            ("canvas", member.canvas_id),
            ("login", member.login),
            ("email", member.email),
        ]
        for kind, name in [*clues, ("id", member.login), ("id", member.new_id)]:
            if found := self._index.get((kind, name.casefold())):
                if len(found) > 1 or found[0].id in self._taken:
                    fault = "fits several people here" if len(found) > 1 else "is tied to another LMS account"
                    raise Refusal(f"'{name}' {fault}. An instructor can put that right, under People.", 403)
                self._taken.add(found[0].id)
                return found[0]
        return None

    def changes(self, person: Person, member: Member) -> dict[str, Any]:
        """A role that was set here stands until the LMS's changes. Other details only fill in blanks."""
        values = {
            name: getattr(member, name) for name in ("email", "login", "section") if not getattr(person, name)
        }
        if self.lms_roles.get(member.subject) != member.role:
            values["role"] = member.role
        return {name: value for name, value in values.items() if value and value != getattr(person, name)}


def admit(connection: Connection, platform: int, member: Member) -> Person:
    """The person who is launching, who is added to the roster if need be. Use it in `write_alone`."""
    if member.role is None:
        raise Refusal("Only the course's students and staff can open Replay Lab, and no test student.", 403)
    directory = _Directory(connection)
    person = directory.find(member)
    if person is None:
        roster.add(connection, [_listed(member)])
        person = people.by_roster_id(connection, member.new_id)
    elif not person.active:
        raise Refusal("You have been dropped from this class in Replay Lab. Ask your instructor.", 403)
    elif member.subject not in directory.tied and _RANKS.index(person.role) > _RANKS.index(member.role):
        raise Refusal(
            f"The roster has you as {person.role}, and the LMS as {member.role}. Ask an instructor.", 403
        )
    elif values := directory.changes(person, member):
        roster.change(connection, None, roster.Update(person, values))
    if directory.lms_roles.get(member.subject) != member.role:
        _tie(connection, None, platform, person, member)
    return people.by_key(connection, person.key)


def fetch_members(database: Database) -> list[Member]:
    with database.read() as connection:
        course = platforms.linked(connection)
        if course is None or claims.MEMBERS not in course.services:
            raise Refusal(
                "No linked course offers its roster. Allow Names and Roles in the LMS, and launch again.", 409
            )
        connector = Connector(platforms.registration(connection, course.platform_id))
    with lms_faults():
        entries: Iterable[Any] = NamesRolesProvisioningService(
            connector, course.services[claims.MEMBERS]
        ).get_members()
        found = [Member.listed(entry) for entry in entries]
    members = {member.subject: member for member in found if member.role}
    if not members:
        raise Refusal("The LMS lists nobody in the course, so nothing was changed.", 502)
    return list(members.values())


def plan(
    connection: Connection, members: list[Member], *, drop_missing: bool
) -> tuple[roster.Plan, dict[str, Member]]:
    """With the members who are to be tied, by their id on the roster."""
    directory, result, to_tie, matched = _Directory(connection), roster.Plan(), {}, set()
    new_ids = set()
    for member in members:
        try:
            person = directory.find(member)
            if person is None and member.new_id.casefold() in new_ids:
                raise Refusal(f"'{member.new_id}' is the id of two members.")
        except Refusal as refusal:
            result.notes.append(
                f"{member.name or member.new_id} is left out, and so nobody is dropped: {refusal}"
            )
            drop_missing = False
            continue
        is_new_tie = directory.lms_roles.get(member.subject) != member.role
        if is_new_tie:
            to_tie[person.roster_id or "" if person else member.new_id] = member
        if person is None:
            new_ids.add(member.new_id.casefold())
            result.additions.append(_listed(member))
            continue
        matched.add(person.id)
        values = directory.changes(person, member) | ({} if person.active else {"active": True})
        if values or is_new_tie:
            result.updates.append(roster.Update(person, values))
        else:
            result.unchanged += 1
    absent = [
        each for each in directory.everyone if each.id not in matched and each.active and not each.is_staff
    ]
    if drop_missing:
        result.updates += [roster.Update(person, {"active": False}) for person in absent]
    elif absent:
        result.notes.append(
            f"Students who are not in the LMS's course, and stay in the class: {len(absent)}."
        )
    return result, to_tie


def synchronise(
    connection: Connection, actor: Person, members: list[Member], previewed: str, *, drop_missing: bool
) -> None:
    course = platforms.linked(connection)
    if course is None:
        raise Refusal("No course is linked.", 409)
    changes, to_tie = plan(connection, members, drop_missing=drop_missing)
    roster.apply(connection, actor, changes, previewed)
    for roster_id, member in to_tie.items():
        _tie(connection, actor, course.platform_id, people.by_roster_id(connection, roster_id), member)


def _listed(member: Member) -> Listed:
    name = member.name or member.email or member.new_id
    return Listed(0, member.new_id, name, member.email, member.role, member.section, login=member.login)


def _tie(connection: Connection, actor: Person | None, platform: int, person: Person, member: Member) -> None:
    connection.execute(delete(lti_users).filter_by(person_id=person.id))
    tie = {"person_id": person.id, "platform_id": platform, "subject": member.subject, "role": member.role}
    connection.execute(insert(lti_users), tie)
    audit.record(connection, actor, person, "LMS account tied", f"as {member.role}")
