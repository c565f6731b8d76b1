"""Drafts on the server: a save never loses another device's work."""

import json
import random
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from grader.server.classroom import drafts
from tests.support.arithmetic import RIGHT, SQUARE, days_from_now, replace_in, write_course
from tests.support.classroom import enrol, enrol_all
from tests.support.server import serve

NOON = datetime(2026, 1, 1, 12, tzinfo=UTC)


class Saver:
    def __init__(self, database):
        self.database, self.person = database, enrol_all(database, {"1": "Ana"})[0].person

    def __call__(self, code, revision, *replaces, minute=None):
        edited = NOON + timedelta(minutes=revision if minute is None else minute)
        with self.database.write(flush=False) as connection:
            new = drafts.Draft(code, edited, revision, list(replaces))
            draft, conflict = drafts.save(connection, self.person, "double", new)
        return draft.code, conflict

    def held(self):
        """The draft, then the displaced ones."""
        with self.database.read() as connection:
            others = drafts.displaced(connection, self.person, "double")
            return [each.code for each in (drafts.current(connection, self.person, "double"), *others)]


@pytest.fixture
def save(database):
    return Saver(database)


def test_one_devices_saves_never_conflict_whatever_the_network_does(save):
    """Each save is lost, delivered or repeated, in any order, and no reply comes back."""
    chance = random.Random(0)
    requests = [number for number in range(1, 30) for _ in range(chance.randrange(3))] + [30]
    chance.shuffle(requests)
    assert not any(save(f"v{number}", number, *range(1, number))[1] for number in requests)
    assert save.held() == ["v30"]


@pytest.mark.parametrize("order", [1, -1])
def test_of_two_that_differ_the_later_edit_is_the_draft_and_the_other_is_kept(save, order):
    save("base", 1)
    first, second = [("laptop", 2, 1), ("phone", 3, 1)][::order]
    assert save(*first) == (first[0], False)
    assert save(*second) == ("phone", True)
    save(*second)
    assert save.held() == ["phone", "laptop"]


def test_the_same_text_from_two_devices_is_no_conflict(save):
    save("same", 1)
    assert save("same", 2) == ("same", False)


def test_a_slow_clock_does_not_lose_an_edit_that_builds_on_the_draft(save):
    save("first", 1, minute=60)
    assert save("second", 2, 1, minute=0) == ("second", False)


def test_saves_that_race_are_all_kept_up_to_the_limit(save):
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda number: save(f"v{number}", number), range(8)))
    assert sorted(save.held()) == [f"v{number}" for number in range(8)]
    for number in range(8, 30):
        save(f"v{number}", number)
    assert save.held() == [f"v{number}" for number in range(29, 8, -1)]


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    later = f'[[assignments]]\nid = "next"\nproblems = ["unopened"]\nopens = {days_from_now(9)}'
    with serve(folder / "data", write_course(folder / "course", later, ("double", "unopened"))) as server:
        yield server, lambda name, role="student": enrol(folder / "data", name, role)


def put(server, who, code, slug="double", headers=(), **fields):
    body = {"code": code, "revision": 1, "replaces": [], "edited_at": NOON.isoformat()} | fields
    sent = who.headers | {"Content-Type": "application/json"} | dict(headers)
    return server.client.put(f"/api/v1/drafts/{slug}", content=json.dumps(body), headers=sent)


def get(server, who, path="drafts/double"):
    return server.client.get(f"/api/v1/{path}", headers=who.headers).json()


def test_a_draft_is_kept_exactly_and_for_its_owner_alone(ours):
    server, new = ours
    ana, teacher = new("ana"), new("teacher", "instructor")
    odd = "# β \0 \ud800 \r\n"
    assert put(server, ana, odd).json()["conflict"] is False
    assert get(server, ana)["draft"] == {"code": odd, "revision": 1, "edited_at": NOON.isoformat()}
    assert get(server, teacher) == {"draft": None, "displaced": []}


def test_an_unfit_save_is_refused_and_loses_nothing(ours):
    server, new = ours
    bo = new("bo")
    put(server, bo, "mine")
    for status, change in [
        (413, {"code": "β" * 140_000}),
        (404, {"slug": "unopened"}),
        (404, {"slug": "unknown"}),
        (422, {"edited_at": "2026-01-01T12:00:00"}),
        (422, {"edited_at": "0001-01-01T00:00:00+14:00"}),
        (422, {"revision": 2**63}),
        (422, {"replaces": list(range(101))}),
        (401, {"headers": {"Replay-Lab-User": "somebody-else"}}),
    ]:
        assert put(server, bo, **{"code": "other", "replaces": [1]} | change).status_code == status, change
    assert get(server, bo)["draft"]["code"] == "mine"


def test_a_clock_that_is_ahead_does_not_win_later_conflicts(ours):
    server, new = ours
    cy = new("cy")
    put(server, cy, "from the future", edited_at=days_from_now(400))
    saved = put(server, cy, "later", revision=2, edited_at=datetime.now(UTC).isoformat()).json()
    assert (saved["draft"]["code"], saved["conflict"]) == ("later", True)


def test_me_says_what_has_changed_for_each_problem(tmp_path):
    course, ana = write_course(tmp_path / "course"), enrol(tmp_path / "data", "ana")
    with serve(tmp_path / "data", course, "--judges", 1) as server:
        assert get(server, ana, "me")["activity"] == {}
        put(server, ana, (course / "problems/double/starter.py").read_text())
        assert get(server, ana, "me")["activity"]["double"]["draft"] == {"revision": 1, "started": False}
        for code in (RIGHT, RIGHT + "# newer", SQUARE):
            server.submit("double", code, token=ana.token)
        (newest,) = get(server, ana, "submissions?limit=1")
        (passed,) = get(server, ana, "submissions?limit=1&verdict=passed")
        activity = get(server, ana, "me")["activity"]["double"]
    assert (newest["code"], passed["code"]) == (SQUARE, RIGHT + "# newer")
    assert activity["submission"]["id"] == newest["id"] and not activity["last_pass"]["outdated"]
    assert datetime.fromisoformat(activity["last_pass"]["received"]).isoformat() == passed["received"]

    replace_in(course / "problems/double/test_hidden.py", "(2), 4", "(3), 6")
    with serve(tmp_path / "data", course, "--judges", 1) as server:
        me = get(server, ana, "me")
    assert me["activity"]["double"]["last_pass"]["outdated"] and me["progress"]["double"]["passed"]
