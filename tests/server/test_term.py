"""A term on a real server: edits, exams, viewing as a student, and loading the course again."""

import json
import re
from contextlib import ExitStack
from datetime import timedelta

import httpx
import pytest
from sqlalchemy import update

from grader.server.storage.columns import utc_now
from grader.server.storage.database import open_database
from grader.server.storage.tables import exam_starts
from tests.support.arithmetic import ADVICE, RIGHT, SQUARE, days_from_now, replace_in, write_course
from tests.support.class_pages import hidden_fields, words_of
from tests.support.classroom import enrol, enrol_all
from tests.support.server import eventually, running, serve

POLICY = f"""
[[assignments]]
id = "hw1"
title = "Homework 1"
problems = {{ double = 10, extra = 5 }}
bonus = ["extra"]
due = {days_from_now(-0.5)}
late = {{ percent = 5, percent_per_day = 10 }}
sections."Lab 2".due = {days_from_now(1)}

[[assignments]]
id = "midterm"
title = "Midterm"
problems = {{ timed = 37 }}
closes = {days_from_now(1)}
exam_minutes = 60
hints = false
find_line = false
"""
FAILS_IN_SECRET = "def double(x):\n    return x + x if x < 100 else 0\n"


class Term:
    def __init__(self, server, data, course):
        self.server, self.data, self.course = server, data, course

    def ask(self, member, path, form=None, status=None):
        method = "GET" if form is None else "POST"
        answer = self.server.client.request(method, path, data=form, headers=member.headers)
        assert status in (None, answer.status_code), answer.text
        return answer

    def me(self, member):
        return self.ask(member, "/api/v1/me").json()

    def change(self, key, **values):
        change = {"change": json.dumps({"kind": "edit", "key": key, "values": values})}
        preview = self.ask(self.teacher, "/class/assignments/preview", change, 200)
        self.ask(self.teacher, "/class/assignments/apply", hidden_fields(preview.text), 303)
        return words_of(preview)


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    folder = tmp_path_factory.mktemp("term")
    course = write_course(folder / "course", POLICY, ("double", "extra", "timed"))
    (course / "problems/timed/problem.toml").write_text('hints = ["Think of addition."]')
    with serve(folder / "data", course, "--judges", 1) as server:
        term = Term(server, folder / "data", course)
        term.teacher = enrol(term.data, "teacher", "instructor")
        yield term


def test_sections_and_bonus_problems_and_what_a_submission_would_earn(term):
    early, late = (enrol(term.data, name, section=name) for name in ("Lab 1", "Lab 2"))
    assert [term.me(each)["terms"]["double"]["earns_now"] for each in (early, late)] == [8.5, 10]
    assert [each["state"] for each in term.me(early)["assignments"]] == ["late", "ready"]
    for slug in ("double", "extra"):
        term.server.submit(slug, RIGHT, token=late.token)
    assert "Homework 1 Open 15 / 10" in words_of(term.ask(late, "/class/"))
    assert "loses 5% plus 10% for each day begun" in words_of(term.ask(early, "/class/"))


def test_an_exam_is_hidden_until_started_and_its_results_until_released(term):
    ana = enrol(term.data, "ana")
    term.ask(term.teacher, f"{ana.page}/accommodation", {"time_factor": 1.5}, 303)
    for path in ("/api/v1/problems/timed", "/problems/timed/tests.json", "/api/v1/drafts/timed"):
        term.ask(ana, path, status=404)
    assert term.ask(ana, "/problems/timed/").headers["Location"] == "/class/exams/midterm"
    assert "timed" not in term.ask(ana, "/api/v1/me").text + term.ask(ana, "/").text

    first, again = (term.ask(ana, "/api/v1/assignments/midterm/start", {}, 200).json() for _ in range(2))
    assert first == again and first["exam_minutes"] == 90
    workspace = term.ask(ana, "/problems/timed/", status=200)
    assert workspace.headers["Cache-Control"] == "no-store" and '"find_line": false' in workspace.text
    reports = [
        term.server.submit("timed", code, token=ana.token) for code in (SQUARE, FAILS_IN_SECRET, RIGHT)
    ]
    assert reports[1] == reports[2] and reports[1]["held"] and reports[1]["score"] is None
    term.ask(
        term.teacher, f"{ana.page}/override", {"problem": "timed", "points": 31.25, "reason": "Oral"}, 303
    )

    listed = term.ask(ana, "/api/v1/submissions").json()
    paths = ["/api/v1/me", "/api/v1/submissions", "/api/v1/problems/timed", "/api/v1/problems/timed/solution"]
    paths += ["/class/", "/class/history", "/class/account/data.json", "/problems/timed/tests.json"]
    paths += [f"{start}/submissions/{each['id']}" for each in listed for start in ("/api/v1", "/class")]
    secrets = ["nobody has seen", "31.25", "27.75", "Oral", "Think of addition", ADVICE, "the_reference"]

    def seen():
        text = workspace.text + "".join(term.ask(ana, path).text for path in paths)
        return [secret for secret in secrets if secret in text]

    assert seen() == []
    assert term.me(ana)["progress"]["timed"] == {"passed": False}
    assert term.ask(ana, "/api/v1/submissions?verdict=passed").json() == []
    assert "31.25" in term.ask(term.teacher, "/api/v1/marks").text
    term.change("midterm", hold_results=False, hints=True)
    assert seen() == secrets[:-1]
    term.change("midterm", hold_results=True, hints=False)


def test_the_server_ends_an_exam_and_an_instructor_can_give_more_time(term):
    bo = enrol(term.data, "bo")
    term.ask(bo, "/class/exams/midterm", {}, 303)
    with open_database(term.data, None) as database, database.write() as connection:
        clock = update(exam_starts).filter_by(person_id=bo.person.id)
        connection.execute(clock.values(started_at=utc_now() - timedelta(minutes=61)))
    term.server.submit("timed", RIGHT, token=bo.token)
    assert "Nothing: after closing" in words_of(term.ask(bo, "/class/"))
    extension = {"assignment": "midterm", "reason": "Fire alarm"}
    refused = term.ask(term.teacher, f"{bo.page}/extension", extension | {"due": days_from_now(9)}, 400)
    assert "extra minutes" in refused.text
    term.ask(term.teacher, f"{bo.page}/extension", extension | {"extra_minutes": 15}, 303)
    assert "bo@example.edu,,,37,37" in term.ask(term.teacher, "/api/v1/marks").text
    term.ask(term.teacher, f"{bo.page}/exam-reset", extension, 303)
    term.ask(bo, "/api/v1/problems/timed", status=404)


def test_an_edit_is_previewed_logged_and_explained_and_the_command_agrees(term, grader):
    cy = enrol(term.data, "cy")
    term.server.submit("double", RIGHT, token=cy.token)
    term.ask(term.teacher, f"{cy.page}/override", {"problem": "extra", "points": 5, "reason": "Talk"}, 303)
    preview = term.change("hw1", id="first", problems={"double": 20, "extra": 4})
    assert "Cy rises Homework 1 13.5 22" in preview and "override for extra is 5" in preview
    assert "id hw1 → first" in words_of(term.ask(term.teacher, "/class/log"))
    term.ask(term.teacher, f"{cy.page}/override", {"problem": "extra", "reason": "A mix-up"}, 303)
    own = words_of(term.ask(cy, "/class/"))
    assert "Homework 1: 13.5 → 22. The policy changed" in own and "Reason: A mix-up" in own

    replace_in(term.course / "course.toml", "percent = 5,", "percent = 50,")
    printed = grader("marks", "--data", term.data)
    assert printed.stdout_bytes == term.ask(term.teacher, "/api/v1/marks").content.removeprefix(
        b"\xef\xbb\xbf"
    )
    assert "has changed since it was loaded" in printed.stderr
    replace_in(term.course / "course.toml", "percent = 50,", "percent = 5,")
    term.change("hw1", id="hw1", problems={"double": 10, "extra": 5})


def test_many_extensions_at_once_and_a_double_click_grants_them_once(term):
    di, ed, flo = (
        enrol(term.data, name, section=cell) for name, cell in [("di", "B"), ("ed", "A and B"), ("flo", "")]
    )
    form = {"assignment": "midterm", "section": "B", "extra_minutes": 5, "due": "", "reason": "Storm"}
    unknown = term.ask(term.teacher, "/class/extensions/preview", form | {"students": "flo, nobody"}, 400)
    assert "the id or address nobody" in unknown.text and "Storm" in unknown.text
    preview = term.ask(
        term.teacher, "/class/extensions/preview", form | {"students": "F L <FLO@example.edu>"}, 200
    )
    for _ in range(2):
        term.ask(term.teacher, "/class/extensions", hidden_fields(preview.text), 303)
    for member in (di, ed, flo):
        assert [each["exam_minutes"] for each in term.me(member)["assignments"] if each["exam_page"]] == [65]


def test_a_double_click_gives_the_same_links_and_a_dropped_student_gets_none(term):
    gone = enrol(term.data, "gone")
    term.ask(term.teacher, f"{gone.page}/role", {"role": "student"}, 303)
    assert "has been dropped" in term.ask(term.teacher, f"{gone.page}/link", {}, 409).text
    term.ask(term.teacher, "/class/people/add", {"id": "new", "name": "Émile"}, 303)
    people = term.ask(term.teacher, "/class/people")
    assert re.search("Émile .*Gone ", words_of(people))
    form = hidden_fields(people.text) | {"only_new": "on"}
    first, second = (term.ask(term.teacher, "/class/people/links", form, 200).text for _ in range(2))
    assert first == second and len(first.splitlines()) == 2
    assert "Émile" in term.server.client.get(first.split(",")[-1].strip()).text


def test_viewing_as_a_student_reads_what_they_would_and_changes_nothing(term):
    gus = enrol(term.data, "gus")
    with httpx.Client(base_url=term.server.url, trust_env=False) as browser:
        browser.post(term.teacher.link_path)
        assert browser.post(f"{gus.page}/view").status_code == 303
        me = browser.get("/api/v1/me").json()
        assert (me["name"], me["viewed_by"], me["terms"]) == ("Gus", "Teacher", term.me(gus)["terms"])
        assert me["key"] == browser.cookies["replay_lab_user"] != gus.person.key
        draft = {"code": "", "edited_at": days_from_now(0), "revision": 1, "replaces": []}
        refused = [
            browser.post("/api/v1/submissions", json={"problem": "double", "code": RIGHT}),
            browser.put("/api/v1/drafts/double", json=draft),
            browser.post("/class/exams/midterm"),
            browser.post("/class/account/tokens", data={"label": "mine now"}),
            *map(browser.get, ["/class/account/data.json", "/class/gradebook"]),
        ]
        assert {answer.status_code for answer in refused} == {403}
        browser.post("/class/stop-viewing")
        assert "Viewed as this student Gus Teacher" in words_of(browser.get("/class/log"))


def test_a_new_version_of_the_course_is_loaded_and_a_broken_one_refused(term):
    tests = term.course / "problems/double/test_hidden.py"
    before = term.server.health()["course_version"]
    for fault, cause in [("-3), -6 oops", "test_hidden.py"), ("-3), 6", "the reference does not pass")]:
        replace_in(tests, "-3), -6", fault)
        assert cause in term.ask(term.teacher, "/api/v1/course/load", {}, 409).text
        assert term.server.submit("double", RIGHT, token=term.teacher.token)["verdict"] == "passed"
        replace_in(tests, fault, "-3), -6")
    replace_in(tests, "-3), -6", "-4), -8")
    preview = term.ask(term.teacher, "/class/course/preview", {}, 200)
    assert "Problem double: its tests have changed" in preview.text
    assert term.server.health()["course_version"] == before
    term.ask(term.teacher, "/class/course/load", hidden_fields(preview.text), 303)
    assert "-8" in term.server.submit("double", SQUARE, token=term.teacher.token)["tests"][2]["message"]


def test_other_servers_and_workers_follow_an_edit_and_a_load(postgres, tmp_path):
    url, course = (
        postgres.new_database(),
        write_course(tmp_path / "course", POLICY, ("double", "extra", "timed")),
    )
    with open_database(None, url) as database:
        (teacher,), (ana,) = enrol_all(database, {"t": "T"}, "instructor"), enrol_all(database, {"1": "Ana"})
    with ExitStack() as stack:
        one, two = (
            Term(stack.enter_context(serve(tmp_path, course, "--database", url, "--judges", 0)), None, course)
            for _ in range(2)
        )
        stack.enter_context(running("worker", "--course", course, "--database", url, "--judges", 1))
        one.teacher = teacher
        assert two.server.submit("double", RIGHT, token=ana.token)["verdict"] == "passed"
        one.change("hw1", published=False)
        two.ask(ana, "/api/v1/problems/double", status=404)
        replace_in(course / "problems/double/test_hidden.py", "-3), -6", "-4), -8")
        one.ask(teacher, "/api/v1/course/load", {}, 200)
        eventually(lambda: two.server.health()["course_version"] == one.server.health()["course_version"])
        assert "-8" in two.server.submit("double", SQUARE, token=teacher.token)["tests"][2]["message"]
