"""The small course as a class on a real server, whose students reach it over a network that can fail."""

import secrets
from contextlib import ExitStack, contextmanager

from grader.server.classroom import credentials
from grader.server.storage.database import open_database
from tests.support.classroom import enrol
from tests.support.network import unreliable_network
from tests.support.server import serve
from tests.support.site import write_course
from tests.support.workspace import Workspace, new_context

ASSIGNMENT = '[[assignments]]\nid = "now"\nproblems = ["shares"]\ndue = 2998-01-01\nattempts = 3\n'


class Classroom:
    """`shares` has a deadline and three attempts."""

    def __init__(self, folder, network):
        self.data, self.course, self.network = folder / "data", write_course(folder / "course"), network
        with (self.course / "course.toml").open("a") as settings:
            settings.write(ASSIGNMENT)
        self._running = ExitStack()

    def start(self):
        self.server = self._running.enter_context(serve(self.data, self.course))
        self.network.upstream = self.server.url

    def stop(self):
        self._running.close()

    def new_student(self, name="Ada"):
        return enrol(self.data, secrets.token_hex(4), name=name)

    def revoke(self, member):
        with open_database(self.data, None) as database, database.write() as connection:
            credentials.revoke(connection, None, member.person)

    def new_link(self, member):
        with open_database(self.data, None) as database, database.write() as connection:
            return credentials.new_links(connection, None, [member.person], self.network.url[:-1])[0]

    def get(self, member, path):
        return self.server.client.get(f"/api/v1/{path}", headers=member.headers).raise_for_status().json()

    def handed_in(self, member):
        """The code of each submission, oldest first."""
        return [each["code"] for each in reversed(self.get(member, "submissions"))]

    def sign_in(self, page, member):
        page.goto(self.new_link(member))
        page.get_by_role("button", name="Sign in").click()
        page.get_by_role("link", name="Marks").wait_for()


@contextmanager
def classroom_on_network(folder):
    with unreliable_network(None) as network:
        made = Classroom(folder, network)
        made.start()
        try:
            yield made
        finally:
            network.heal()
            made.stop()


class Devices(ExitStack):
    """Opens a problem for a student, each time in a browser profile of its own."""

    def __init__(self, browser, classroom):
        super().__init__()
        self._browser, self._classroom = browser, classroom

    def __call__(self, member, slug="shares", *, python=False, **options):
        page = self.enter_context(new_context(self._browser, python=python, **options)).new_page()
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        self.callback(_expect_none, errors)
        self._classroom.sign_in(page, member)
        return Workspace(page, slug and self._classroom.network.url, slug)


def _expect_none(errors):
    assert errors == []
