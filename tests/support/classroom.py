"""People for a test's class, put straight into the database. The first one turns sign-in on."""

from dataclasses import dataclass
from pathlib import Path

from grader.server.classroom import credentials, people, roster
from grader.server.classroom.roster_file import Listed, RosterFile
from grader.server.storage.database import Database, open_database


@dataclass(frozen=True)
class Member:
    person: people.Person
    token: str
    link_path: str

    def link(self, url: str) -> str:
        """Opens a page with a "Sign in" button."""
        return url + self.link_path

    @property
    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.token}"}

    @property
    def page(self) -> str:
        """Where staff see this person."""
        return f"/class/people/{self.person.key}"


def enrol(data: Path, roster_id: str, role: people.Role = "student", name: str | None = None) -> Member:
    with open_database(data, None) as database:
        return enrol_all(database, {roster_id: name or roster_id.title()}, role)[0]


def enrol_all(database: Database, names: dict[str, str], role: people.Role = "student") -> list[Member]:
    """`names` is by roster id."""
    listed = [Listed(1, each, name, f"{each}@example.edu", role) for each, name in names.items()]
    with database.write() as connection:
        roster.apply(connection, None, roster.plan(connection, RosterFile(listed, [])))
        persons = [people.by_roster_id(connection, each) for each in names]
        links = credentials.new_links(connection, None, persons, "")
        tokens = [credentials.new_token(connection, None, person, "tests") for person in persons]
    return list(map(Member, persons, tokens, links))
