"""A person as the LMS describes them, in a launch or in its list of the course's members."""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

from grader.server.classroom.people import Role
from grader.server.classroom.roster_file import MAX_CELL
from grader.server.classroom.spreadsheet import clean
from grader.server.lti import claims

_MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"


@dataclass(frozen=True)
class Member:
    subject: str
    role: Role | None
    """None for one who neither learns nor teaches in the course, such as an observer or a test student."""
    name: str
    email: str
    sis_id: str
    login: str
    canvas_id: str = ""
    section: str = ""

    @classmethod
    def launching(cls, launch: dict[str, Any]) -> Self:
        custom, lis, moodle = (
            launch.get(name) or {} for name in (claims.CUSTOM, claims.LIS, claims.EXTENSION)
        )
        return cls(
            subject=str(launch["sub"]),
            role=_role(launch.get(claims.ROLES) or []),
            name=_name(launch),
            email=_text(launch.get("email")),
            sis_id=_text(lis.get("person_sourcedid")),
            login=_text(custom.get("login")) or _text(moodle.get("user_username")),
            canvas_id=_text(custom.get("canvas_id")),
            section=_sections(_text(custom.get("sections"))),
        )

    @classmethod
    def listed(cls, entry: dict[str, Any]) -> Self:
        role = _role(entry["roles"]) if entry.get("status", "Active") == "Active" else None
        given = (_text(entry.get(name)) for name in ("email", "lis_person_sourcedid", "ext_user_username"))
        return cls(str(entry["user_id"]), role, _name(entry), *given)

    @property
    def new_id(self) -> str:
        return self.sis_id or self.login or self.email or self.subject


def _role(roles: list[str]) -> Role | None:
    """Only roles in this course count. A teacher elsewhere has the institution's role of Instructor."""
    names = {role.removeprefix(_MEMBERSHIP).lstrip("#/") for role in roles}
    if any(role.endswith("#TestUser") for role in roles):
        return None
    # Canvas gives an assistant the role of Instructor too.
    if any(
        name.startswith(("Instructor#TeachingAssistant", "Instructor#Grader", "TeachingAssistant"))
        for name in names
    ):
        return "assistant"
    return "instructor" if "Instructor" in names else "student" if "Learner" in names else None


def _name(given: dict[str, Any]) -> str:
    return _text(given.get("name")) or _text(
        f"{given.get('given_name') or ''} {given.get('family_name') or ''}"
    )


def _text(value: object) -> str:
    """Blank for a variable that the LMS did not fill in."""
    text = clean(str(value or ""))[:MAX_CELL]
    return "" if text.startswith("$") else text


def _sections(listed: str) -> str:
    with suppress(ValueError, TypeError):
        return ", ".join(json.loads(listed))
    return ""
