"""Sign-in and roles, on a server with a roster."""

import csv
import io
import re
from datetime import timedelta
from types import SimpleNamespace

import httpx
import pytest
from sqlalchemy import update

from grader.server.storage.columns import utc_now
from grader.server.storage.database import open_database
from grader.server.storage.tables import credentials
from grader.server.web.app import ROUTERS
from tests.support.arithmetic import RIGHT, days_from_now, write_course
from tests.support.class_pages import hidden_fields
from tests.support.classroom import enrol
from tests.support.server import serve

ASSIGNMENTS = f"""
[[assignments]]
id = "closed"
problems = ["double"]
due = {days_from_now(-1)}

[[assignments]]
id = "current"
problems = ["capped"]
due = {days_from_now(1)}
attempts = 1

[[assignments]]
id = "next"
problems = ["unopened"]
opens = {days_from_now(5)}

[[assignments]]
id = "exam"
problems = ["timed"]
exam_minutes = 60
"""
ROLES = ["nobody", "student", "assistant", "instructor"]
LEAST_ROLE = {
    "nobody": """
        GET /api/v1/health  GET /class/style.css  GET /class/sign-in  POST /class/sign-out
        GET /class/link/{secret}  POST /class/link/{secret}  GET /class/oidc/start  GET /class/oidc/callback
        GET /class/welcome  POST /class/welcome  GET /class/pages.js  POST /class/stop-viewing
        GET /lti/keys  GET /lti/canvas.json  GET /lti/register/{secret}  GET /lti/login  POST /lti/login
        POST /lti/launch  POST /lti/enter  POST /lti/pick
    """,
    "student": """
        GET /api/v1/course  GET /api/v1/me  GET /api/v1/problems  GET /api/v1/problems/{slug}
        GET /api/v1/problems/{slug}/solution  GET /api/v1/submissions  POST /api/v1/submissions
        GET /api/v1/drafts/{slug}  PUT /api/v1/drafts/{slug}  POST /api/v1/practice
        GET /class/  GET /class/history  GET /class/account  GET /class/account/data.json
        POST /class/account/tokens  POST /class/account/tokens/revoke
        GET /class/exams/{key}  POST /class/exams/{key}  POST /api/v1/assignments/{id}/start
    """,
    # The submission that is asked for is another student's.
    "assistant": """
        GET /api/v1/submissions/{id}  GET /class/submissions/{id}  GET /api/v1/marks  GET /class/gradebook
        GET /class/log  GET /class/people  GET /class/people/{key}
        GET /class/problems  GET /class/problems/{slug}  GET /class/problems/{slug}/regrade
        GET /class/assignments  GET /api/v1/policy  GET /class/inbox  POST /class/submissions/{id}/messages
        GET /class/problems/{slug}/marking  POST /class/problems/{slug}/marking/next  GET /class/marking/{id}
        POST /class/marking/{id}  POST /class/marking/{id}/skip  POST /class/marking/{id}/comments
        GET /class/problems/{slug}/groups  GET /class/problems/{slug}/similar
        POST /class/problems/{slug}/similar  GET /class/export  GET /class/queue  GET /metrics
    """,
    "instructor": """
        POST /class/people/preview  POST /class/people/import  POST /class/people/links
        POST /class/people/{key}/extension  POST /class/people/{key}/override  POST /class/people/{key}/role
        POST /class/people/{key}/link  POST /class/people/{key}/revoke  POST /class/people/{key}/erase
        GET /class/people/{key}/data.json  POST /class/problems/{slug}/regrade
        POST /class/problems/{slug}/regrade/apply  POST /class/problems/{slug}/regrade/discard
        GET /class/people/{key}/revoke  POST /class/people/{key}/accommodation  POST /class/people/{key}/view
        POST /class/people/{key}/exam-reset  POST /class/people/add
        GET /class/assignments/new  GET /class/assignments/edit/{key}  POST /class/assignments/form
        POST /class/assignments/settings  POST /class/assignments/preview  POST /class/assignments/apply
        POST /class/assignments/move  POST /class/assignments/move-extensions
        POST /class/course/preview  POST /class/course/load  POST /api/v1/course/load
        GET /class/extensions  POST /class/extensions  POST /class/extensions/preview
        POST /class/problems/{slug}/marking/rubric  POST /class/problems/{slug}/marking/item
        POST /class/problems/{slug}/marking/release  POST /class/problems/{slug}/groups/{id}/advice
        GET /class/problems/{slug}/groups/{id}/mistake.py  POST /class/queue/retry  POST /class/queue/move
        GET /class/lms  POST /class/lms/invite  POST /class/lms/add  POST /class/lms/remove
        POST /class/lms/link  POST /class/lms/rotate  POST /class/lms/send
        POST /class/lms/roster/preview  POST /class/lms/roster
    """,
}
ROUTES = {route: role for role, text in LEAST_ROLE.items() for route in re.findall(r"(\w+) (/\S*)", text)}


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    course, data = (
        write_course(folder / "course", ASSIGNMENTS, ("double", "capped", "unopened", "timed")),
        folder / "data",
    )
    with serve(data, course, "--judges", 1) as server:
        # The roster arrives while the server runs, after the local user has worked.
        server.submit("double", f"{RIGHT}# not yours")
        members = {role: enrol(data, role, role) for role in ROLES[1:]}
        other = enrol(data, "other", name="Somebody Else")
        body = {"problem": "double", "code": f"{RIGHT}# not yours"}
        work = server.client.post("/api/v1/submissions?wait=120", json=body, headers=other.headers).json()[
            "id"
        ]
        for member in members.values():
            server.submit("double", RIGHT, token=member.token)
        yield SimpleNamespace(server=server, data=data, other=other, work=work, members=members, **members)


def ask(ours, member, path, form=None, **more):
    method = "GET" if form is None else "POST"
    return ours.server.client.request(method, path, data=form, headers=member.headers, **more)


def signed_in(ours, link):
    browser = httpx.Client(base_url=ours.server.url, trust_env=False, timeout=120)
    assert browser.post(link).status_code == 303
    return browser


def test_every_route_is_in_the_table_of_who_may_use_it():
    served = {
        (method, route.path) for router in ROUTERS for route in router.routes for method in route.methods
    }
    assert served == ROUTES.keys()


@pytest.mark.parametrize("role", ROLES)
def test_every_route_as_every_role(ours, role):
    headers = ours.members[role].headers if role in ours.members else {}
    values = {"slug": "double", "id": ours.work, "key": ours.other.person.key, "secret": "unknown"}
    for (method, pattern), least in ROUTES.items():
        body = {"problem": "double", "code": RIGHT} if method == "POST" else None
        named = {"key": "exam", "id": "exam"} if re.search("/(exams|assignments)/", pattern) else {}
        answer = ours.server.client.request(
            method, pattern.format(**values | named), json=body, headers=headers
        )
        seen = (method, pattern, answer.status_code)
        if ROLES.index(role) < ROLES.index(least):
            assert answer.status_code == (
                401 if role == "nobody" else 404 if "submissions/{id}" in pattern else 403
            ), seen
        elif least == "nobody":
            assert answer.status_code in (200, 303, 403 if "/lti/" in pattern else 404), seen
        else:  # a form that is sent without its fields is faulted for that
            faulted = (400, 404, 422) if "extensions" in pattern else (400, 409, 422)
            assert answer.status_code in ((200,) if method == "GET" else (200, 202, 303, *faulted)), seen
        if role in ("nobody", "student"):
            assert "not yours" not in answer.text and "Somebody Else" not in answer.text, seen
            assert "unopened" not in answer.text, seen


def test_the_site_needs_sign_in_and_only_staff_see_a_problem_early(ours):
    client = ours.server.client
    page = client.get("/problems/double/", headers={"Accept": "text/html"})
    assert page.headers["Location"] == "/class/sign-in?next=%2Fproblems%2Fdouble%2F"
    assert client.get("/problems/double/tests.json").status_code == 401
    assert client.get("/theme.css").status_code == 200
    assert [
        ask(ours, each, "/problems/unopened/").status_code for each in (ours.student, ours.assistant)
    ] == [404, 200]


def test_a_link_signs_in_only_when_confirmed_and_signing_out_ends_the_session(ours):
    ana = enrol(ours.data, "ana")
    opened = ours.server.client.get(ana.link_path)
    assert "Welcome, Ana" in opened.text and "set-cookie" not in opened.headers
    with httpx.Client(base_url=ours.server.url, trust_env=False) as browser:
        session, user = browser.post(ana.link_path).headers.get_list("set-cookie")
        assert "HttpOnly" in session and "SameSite=lax" in session
        assert user.startswith(f"replay_lab_user={ana.person.key};")
        assert browser.get("/api/v1/me").json()["name"] == "Ana"
        assert (
            browser.post("/class/sign-out", headers={"Origin": "https://stranger.example"}).status_code == 403
        )
        browser.post("/class/sign-out")
        assert not browser.cookies
        assert browser.get("/api/v1/me", headers={"Cookie": session.partition(";")[0]}).status_code == 401
    assert ana.link_path not in ours.server.log


def test_a_session_expires_and_a_link_is_no_token(ours):
    bo = enrol(ours.data, "bo")
    browser = signed_in(ours, bo.link_path)
    with open_database(ours.data, None) as database, database.write() as connection:
        sessions = update(credentials).filter_by(person_id=bo.person.id, kind="session")
        connection.execute(sessions.values(expires_at=utc_now() - timedelta(seconds=1)))
    assert browser.get("/api/v1/me").status_code == 401
    as_token = {"Authorization": f"Bearer {bo.link_path.rpartition('/')[2]}"}
    assert browser.get("/api/v1/me", headers=as_token).status_code == 401


@pytest.mark.parametrize(
    ("action", "form"), [("revoke", {}), ("role", {"role": "student"}), ("erase", {"confirm": "erase"})]
)
def test_revoking_dropping_and_erasing_end_every_way_in(ours, action, form):
    member = enrol(ours.data, action)
    browser = signed_in(ours, member.link_path)
    assert ask(ours, ours.instructor, f"{member.page}/{action}", form).status_code == 303
    assert browser.get("/api/v1/me").status_code == 401
    assert ask(ours, member, "/api/v1/me").status_code == 401
    assert browser.post(member.link_path).status_code == 404


def test_an_instructor_cannot_remove_themselves(ours):
    for action, form in [("role", {"role": "student", "active": "on"}), ("erase", {"confirm": "instructor"})]:
        assert ask(ours, ours.instructor, f"{ours.instructor.page}/{action}", form).status_code == 409


def test_a_token_is_shown_once_and_only_its_owner_revokes_it(ours):
    cy = enrol(ours.data, "cy")
    page = ask(ours, cy, "/class/account/tokens", {"label": "laptop"}).text
    made = SimpleNamespace(headers={"Authorization": "Bearer " + re.search('"secret">(\\w+)', page)[1]})
    form = {"digest": re.search('name="digest" value="(\\w+)"', page)[1]}
    ask(ours, ours.student, "/class/account/tokens/revoke", form)
    assert ask(ours, made, "/api/v1/me").json()["name"] == "Cy"
    ask(ours, cy, "/class/account/tokens/revoke", form)
    assert ask(ours, made, "/api/v1/me").status_code == 401


def test_the_commands_make_links_and_tokens_that_work_until_revoked(ours, grader):
    grader("roster", "add", "di", "Di", "di@example.edu", "--data", ours.data)
    (row,) = csv.DictReader(io.StringIO(grader("roster", "links", "di", "--data", ours.data).stdout))
    assert signed_in(ours, row["link"]).get("/api/v1/me").json()["name"] == "Di"
    assert "di@" not in grader("roster", "links", "--new", "--data", ours.data).stdout
    token = grader("roster", "token", "di", "--data", ours.data).stdout.strip()
    assert ours.server.submit("capped", RIGHT, token=token)["verdict"] == "passed"
    assert "di,Di,di@example.edu,,,10,,,10" in grader("marks", "--data", ours.data).stdout
    grader("roster", "revoke", "di", "--data", ours.data)
    assert ours.server.client.post(row["link"]).status_code == 404


def test_attempts_run_out_and_the_solution_waits_for_the_close(ours):
    ed = enrol(ours.data, "ed")
    assert ask(ours, ed, "/api/v1/me").json()["terms"]["capped"]["attempts_left"] == 1
    ours.server.submit("capped", RIGHT, token=ed.token)
    again = ask(ours, ed, "/api/v1/submissions", {}, json={"problem": "capped", "code": RIGHT})
    assert (again.status_code, again.json()["detail"]) == (
        403,
        "You have no attempts left at this problem: the limit is 1.",
    )
    assert "closed for everyone" in ask(ours, ed, "/api/v1/problems/capped/solution").json()["detail"]


def test_a_large_roster_is_previewed_and_applied_in_the_page(ours):
    rows = "".join(f"n{n},New {n},n{n}@example.edu,{'x' * 9000}\n" for n in range(200))
    files = {"file": ("roster.csv", f"id,name,email,remarks\n{rows}")}
    page = ask(ours, ours.instructor, "/class/people/preview", {}, files=files).text
    assert "200 new" in page and "New 199" not in ask(ours, ours.instructor, "/class/people").text
    form = hidden_fields(page)
    assert ask(ours, ours.instructor, "/class/people/import", form).status_code == 303
    assert "New 199" in ask(ours, ours.instructor, "/class/people").text
    assert ask(ours, ours.instructor, "/class/people/import", form).status_code == 303, "a double click"
    assert ask(ours, ours.instructor, "/class/people/import", form | {"once": "new"}).status_code == 409


def test_behind_tls_the_cookie_is_secure_and_the_public_name_is_ours(tmp_path):
    ana = enrol(tmp_path / "data", "ana")
    course = write_course(tmp_path / "course")
    with serve(tmp_path / "data", course, "--judges", 1, "--url", "https://Lab.example.edu:443/") as server:
        through_proxy = {"Host": "lab.example.edu", "Origin": "https://lab.example.edu"}
        cookie = server.client.post(ana.link_path, headers=through_proxy).headers.get_list("set-cookie")[0]
        assert cookie.startswith("__Host-") and "Secure" in cookie
        assert (
            server.client.get("/api/v1/me", headers={"Cookie": cookie.partition(";")[0]}).status_code == 200
        )
