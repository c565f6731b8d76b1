"""One answer is one attempt, however often it is sent: across races, restarts, servers and both databases."""

import secrets
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from sqlalchemy import text

from grader.server.storage.database import open_database
from tests.support.arithmetic import RIGHT, SQUARE, days_from_now, slow, write_course
from tests.support.classroom import enrol_all
from tests.support.server import eventually, serve

pytestmark = pytest.mark.slow

CAP = f'[[assignments]]\nid = "one"\nproblems = ["capped"]\ndue = {days_from_now(1)}\nattempts = 1'


def place(request, folder):
    url = request.getfixturevalue("postgres").new_database() if request.param == "postgresql" else None
    course = write_course(folder / "course", CAP, ("double", "capped"), seconds=20)

    def start(judges=1):
        return serve(folder / "data", course, "--judges", judges, *(["--database", url] if url else []))

    def enrol():
        with open_database(folder / "data", url) as database:
            return enrol_all(database, {secrets.token_hex(4): "Ana"})[0]

    return SimpleNamespace(url=url, data=folder / "data", start=start, enrol=enrol)


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def shared(request, tmp_path_factory):
    """With PostgreSQL, two servers."""
    made = place(request, tmp_path_factory.mktemp("class"))
    with made.start() as first:
        if made.url:
            with made.start(judges=0) as second:
                yield made, [first, second]
        else:
            yield made, [first, first]


@pytest.fixture(params=["sqlite", "postgresql"])
def own(request, tmp_path):
    return place(request, tmp_path)


def post(server, who, key, code=RIGHT, problem="double", wait=120):
    headers = (who.headers if who else {}) | {"Idempotency-Key": key}
    body = {"problem": problem, "code": code}
    return server.client.post(f"/api/v1/submissions?wait={wait}", json=body, headers=headers)


def stored(server, who):
    return server.client.get("/api/v1/submissions", headers=who.headers if who else {}).json()


def test_a_repeat_gets_the_first_submission_even_when_that_used_the_last_attempt(shared):
    made, (first, second) = shared
    ana = made.enrol()
    original = post(first, ana, "k", SQUARE, "capped")
    received = stored(first, ana)[0]["received"]
    for wait in (0, 120):
        again = post(second, ana, "k", SQUARE, "capped", wait)
        assert (again.status_code, again.json()) == (200, original.json())
    assert [each["received"] for each in stored(first, ana)] == [received]
    assert post(second, ana, "another", SQUARE, "capped").status_code == 403


def test_a_repeat_waits_for_the_first_submissions_result(shared):
    made, (first, second) = shared
    ana = made.enrol()
    original = post(first, ana, "k", slow(2), wait=0)
    assert original.status_code == 202
    again = post(second, ana, "k", slow(2)).json()
    assert (again["id"], again["report"]["verdict"]) == (original.json()["id"], "passed")


@pytest.mark.parametrize("problem", ["double", "capped"])
def test_repeats_that_race_store_one_submission(shared, problem):
    made, servers = shared
    ana = made.enrol()
    with ThreadPoolExecutor(12) as threads:
        answers = list(threads.map(lambda server: post(server, ana, "k", problem=problem), servers * 6))
    (only,) = stored(servers[0], ana)
    assert {(answer.status_code, answer.json()["id"]) for answer in answers} == {(200, only["id"])}


def test_another_body_is_refused_and_another_person_is_not(shared):
    made, (first, second) = shared
    ana, bo = made.enrol(), made.enrol()
    hers = post(first, ana, "k").json()["id"]
    for other in ({"code": RIGHT + " "}, {"problem": "capped"}, {"problem": "unknown"}):
        answer = post(second, ana, "k", **other)
        assert answer.status_code == 422 and "Idempotency-Key" in answer.json()["detail"]
    assert post(second, bo, "k", SQUARE).json()["id"] != hers
    assert [len(stored(first, who)) for who in (ana, bo)] == [1, 1]


def test_a_refusal_does_not_use_up_its_key(shared):
    made, (server, _) = shared
    ana = made.enrol()
    assert post(server, ana, "k", "#" * 300_000).status_code == 413
    assert post(server, ana, "k").json()["report"]["verdict"] == "passed"


def test_keys_are_exact_text_of_1_to_255_characters(shared):
    made, (server, _) = shared
    ana = made.enrol()
    keys = ["k", "K", '"k"', "'; --", "k" * 255, "é".encode(), "è".encode()]
    assert len({post(server, ana, key).json()["id"] for key in keys}) == len(keys)
    assert [post(server, ana, key).status_code for key in ("", "k" * 256)] == [422, 422]


def test_a_key_outlasts_a_crash_after_the_commit(own):
    with own.start() as server, ThreadPoolExecutor() as threads:
        unanswered = threads.submit(post, server, None, "k", slow(3))
        (only,) = eventually(lambda: stored(server, None))
        server.kill()
        assert unanswered.exception() is not None
    with own.start() as server:
        again = post(server, None, "k", slow(3)).json()
        assert (again["id"], again["report"]["verdict"]) == (only["id"], "passed")
        assert len(stored(server, None)) == 1


def test_a_stored_submission_is_acknowledged_though_its_result_cannot_be_read(own):
    with own.start() as server, open_database(own.data, own.url) as database:
        with database.write() as connection:
            connection.execute(text("ALTER TABLE results RENAME TO out_of_reach"))
        answer = post(server, None, "k", slow(1), wait=0.1)
        with database.write() as connection:
            connection.execute(text("ALTER TABLE out_of_reach RENAME TO results"))
        assert (answer.status_code, answer.json()["id"]) == (202, stored(server, None)[0]["id"])
