"""LTI 1.3 against lti1p3platform, on both databases."""

import json
import os
import re
import time
from urllib.parse import urlencode

import httpx
import pytest
from playwright.sync_api import expect
from pylti1p3.dynamic_registration import generate_key_pair

from grader.server.lti import claims
from grader.server.storage.database import open_database
from tests.support.arithmetic import RIGHT, SQUARE, UNSIGNED, write_course
from tests.support.class_pages import check_page, hidden_fields, words_of
from tests.support.classroom import enrol_all
from tests.support.lms import running_lms
from tests.support.server import eventually, serve

pytestmark = pytest.mark.slow

POLICY = """
[[assignments]]
id = "hw1"
title = "Homework 1"
problems = ["double"]

[[assignments]]
id = "quiz"
title = "Quiz"
problems = ["held"]
hold_results = true
"""
FROM_THE_LMS = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "iframe"}


class Connected:
    def __init__(self, server, lms, teacher):
        self.server, self.url, self.lms, self.teacher = server, server.url, lms, teacher

    def ask(self, path, form=None, status=200):
        answer = self.server.client.request(
            "GET" if form is None else "POST", path, data=form, headers=self.teacher.headers
        )
        assert answer.status_code == status, answer.text
        return answer

    def signed(self, name, **options):
        """The form that the LMS has the browser post."""
        begun = httpx.get(self.lms.start(name, **options), trust_env=False)
        return self.lms.launch(dict(httpx.URL(begun.headers["Location"]).params))

    def post(self, form):
        return httpx.post(
            f"{self.url}/lti/launch", data=form, headers=FROM_THE_LMS, trust_env=False, timeout=60
        )

    def enter(self, name, **options):
        framed = self.post(self.signed(name, **options))
        assert framed.status_code == 200, framed.text
        browser = httpx.Client(base_url=self.url, trust_env=False, timeout=120)
        browser.post("/lti/enter", data=hidden_fields(framed.text))
        return browser

    def hand_in(self, name, code, slug="double"):
        self.enter(name).post(
            "/api/v1/submissions?wait=100", json={"problem": slug, "code": code}
        ).raise_for_status()


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def ours(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lti")
    url = request.getfixturevalue("postgres").new_database() if request.param == "postgresql" else None
    with open_database(folder / "data", url) as database:
        (teacher,) = enrol_all(database, {"teacher": "Teacher"}, "instructor")
        enrol_all(database, {"ana": "Ana", "bo": "Bo", "gone": "Gone"})
    course, options = (
        write_course(folder / "course", POLICY, ("double", "held")),
        ["--database", url] if url else [],
    )
    environment = os.environ | {"NO_PROXY": "localhost"}
    with (
        running_lms() as lms,
        serve(folder / "data", course, "--judges", 1, *options, env=environment) as server,
    ):
        ours = Connected(server, lms, teacher)
        for name, role in {"teacher": "instructor", "ana": "student", "bo": "student"}.items():
            lms.enrol(name, role)
        address = re.search('"secret">([^<]+)', ours.ask("/class/lms/invite", {}).text)[1]
        ours.registration = f"{address}?openid_configuration={lms.url}/configuration&registration_token=once"
        assert server.client.get(ours.registration).status_code == 200
        assert "can now link it" in ours.post(ours.signed("teacher")).text
        ours.ask("/class/lms/link", {"course": 1}, 303)
        yield ours


def test_only_an_invitation_registers_and_only_once(ours):
    assert ours.server.client.get(ours.registration).status_code == 403
    assert (
        ours.server.client.get(re.sub(r"register/\w+", "register/guess", ours.registration)).status_code
        == 403
    )
    assert ours.server.client.get("/lti/login?iss=https://stranger.example&login_hint=1").status_code == 403
    canvas = ours.server.client.get("/lti/canvas.json").json()
    assert (canvas["oidc_initiation_url"], canvas["public_jwk_url"]) == (
        ours.lms.tool["initiate_login_uri"],
        ours.lms.tool["jwks_uri"],
    )


def test_a_launch_signs_in_with_the_courses_role_and_matches_the_roster(ours):
    ours.lms.enrol("tutor", "assistant")
    ours.lms.enrol("parent", "observer")
    seen = [ours.enter(name).get("/api/v1/me").json() for name in ("ana", "tutor", "teacher")]
    assert [me["role"] for me in seen] == ["student", "assistant", "instructor"]
    assert seen[2]["key"] == ours.teacher.person.key
    assert ours.ask("/class/people").text.count("ana@example.edu") == 1
    assert ours.post(ours.signed("parent")).status_code == 403
    ours.lms.enrol("mimic", "student", email="teacher@example.edu")
    assert "tied to another" in ours.post(ours.signed("mimic")).text
    del ours.lms.members["lms-mimic"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"claims": {"aud": "another"}}, "Audience"),
        ({"claims": {"aud": ["client", "another"], "azp": "another"}}, "audience"),
        ({"claims": {"iss": "https://stranger.example"}}, "issuer"),
        ({"claims": {claims.DEPLOYMENT: "another"}}, "deployment"),
        ({"seconds": -120}, "expired"),
        ({"course": "algebra"}, "not linked"),
    ],
)
def test_a_launch_that_is_not_for_us_lets_not_even_a_teacher_in(ours, options, cause):
    ours.lms.enrol("stranger", "instructor")
    refused = ours.post(ours.signed("stranger", **options))
    del ours.lms.members["lms-stranger"]
    assert (refused.status_code, cause in refused.text) == (403, True), refused.text
    assert "Stranger" not in ours.ask("/class/people").text


def test_a_launch_cannot_be_replayed_mixed_up_or_forged(ours):
    first, second = ours.signed("ana"), ours.signed("ana")
    assert "nonce is not" in ours.post(first | {"state": second["state"]}).text
    assert ours.post(first).status_code == 200
    assert "used already" in ours.post(first).text
    forged = f"{second['id_token'].rpartition('.')[0]}.{first['id_token'].rpartition('.')[2]}"
    assert "Signature" in ours.post(second | {"id_token": forged}).text


def test_both_sides_can_rotate_their_keys(ours):
    def key_ids():
        return [key["kid"] for key in ours.server.client.get("/lti/keys").json()["keys"]]

    before = key_ids()
    ours.ask("/class/lms/rotate", {}, 303)
    assert key_ids()[1:] == before[:2]
    ours.lms.keys = generate_key_pair(2048)
    eventually(lambda: ours.post(ours.signed("ana")).status_code == 200)
    ours.ask("/class/lms/roster/preview", {})


def test_the_roster_comes_in_pages_and_is_previewed(ours):
    ours.lms.enrol("cy", "student", lis_person_sourcedid="00777")
    ours.lms.enrol("left", "student", status="Inactive")
    preview = ours.ask("/class/lms/roster/preview", {"drop_missing": True})
    assert "Gone gone changed dropped" in words_of(preview) and "Cy 00777 new" in words_of(preview)
    assert "Left" not in preview.text and "dropped" not in ours.ask("/class/people").text
    ours.ask("/class/lms/roster", hidden_fields(preview.text), 303)
    assert "0 new, 0 changed" in ours.ask("/class/lms/roster/preview", {"drop_missing": True}).text


def test_in_a_frame_with_no_cookies_a_teacher_picks_and_a_student_opens_a_window(page, ours):
    def framed(name, **options):
        page.goto(f"{ours.lms.url}/frame?{urlencode({'src': ours.lms.start(name, **options)})}")
        return page.frame_locator("iframe")

    frame = framed("teacher", picks=True)
    frame.get_by_role("button", name="Homework 1").click()
    expect(frame.get_by_text("Link added")).to_be_visible()
    link = ours.lms.links[-1]
    assert (link["title"], link["lineItem"]["scoreMaximum"]) == ("Homework 1", 10)
    frame = framed("ana", link=link)
    expect(frame.get_by_role("heading")).to_have_text("Welcome, Ana")
    assert page.context.cookies() == []
    with page.context.expect_page() as opened:
        frame.get_by_role("button", name="Open Replay Lab").click()
    expect(opened.value.locator(":target")).to_contain_text("Homework 1")
    page.goto(ours.lms.start("teacher"))
    page.get_by_role("button", name="Open Replay Lab").click()
    page.wait_for_url(f"{ours.url}/")
    page.goto(f"{ours.url}/class/lms")
    check_page(page)


def test_marks_arrive_after_an_outage_and_retry_after_is_respected(ours):
    lms = ours.lms
    ours.hand_in("ana", SQUARE)
    eventually(lambda: lms.marks("ana") == {"Homework 1": 5})
    lms.outage = 503, {"Retry-After": "3600"}
    ours.hand_in("ana", UNSIGNED)
    eventually(lambda: "The LMS answered 503" in ours.ask("/class/lms").text)
    ours.hand_in("ana", RIGHT)
    eventually(lambda: "Ana Homework 1 10 The LMS answered 503" in words_of(ours.ask("/class/lms")))
    time.sleep(3)  # Longer than our own first wait.
    assert lms.refused == 1
    lms.outage = 502, {}
    ours.ask("/class/lms/send", {}, 303)
    eventually(lambda: lms.refused > 1)
    lms.outage = None
    eventually(lambda: "0 not arrived" in ours.ask("/class/lms").text)
    assert [[score["scoreGiven"] for score in scores] for scores in lms.scores.values()] == [[5, 10]]
    assert len(lms.columns) == 1


def test_marks_follow_decisions_and_never_go_while_held(ours):
    lms = ours.lms
    ours.hand_in("bo", RIGHT, "held")
    override = f"/class/people/{ours.enter('bo').get('/api/v1/me').json()['key']}/override"
    ours.ask(override, {"problem": "double", "points": 3, "reason": "Oral"}, 303)
    eventually(lambda: lms.marks("bo") == {"Homework 1": 3})
    assert "Quiz" not in [column["label"] for column in lms.columns.values()]
    ours.ask(override, {"problem": "double", "reason": "A slip"}, 303)
    release = {"kind": "edit", "key": "quiz", "values": {"hold_results": False}}
    ours.ask("/class/assignments/apply", {"change": json.dumps(release)}, 303)
    eventually(lambda: lms.marks("bo") == {"Homework 1": None, "Quiz": 10})

    lms.columns.clear()
    ours.ask("/class/lms/send", {"assignment": "quiz"}, 303)
    eventually(lambda: lms.marks("bo") == {"Quiz": 10})
    del lms.members["lms-bo"]
    ours.ask("/class/lms/send", {"assignment": "quiz"}, 303)
    eventually(lambda: "Bo Quiz 10 The LMS answered 403" in words_of(ours.ask("/class/lms")))


def test_the_operator_can_approve_an_lms_by_hand(tmp_path, grader):
    def add(site, status):
        addresses = [
            word for name in ("login", "token", "keys") for word in (f"--{name}-url", f"{site}/{name}")
        ]
        return grader(
            "lti", "add", "--issuer", site, "--client-id", "7", *addresses, "--data", tmp_path, status=status
        )

    assert "must begin with https" in add("http://lms.example.edu", 2).output
    add("https://lms.example.edu", 0)
    grader("lti", "rotate", "--data", tmp_path)
    assert "https://lms.example.edu, client 7" in grader("lti", "status", "--data", tmp_path).stdout
    assert "no such LMS course" in grader("lti", "link", 1, "--data", tmp_path, status=2).output
    invited = grader("lti", "invite", "--data", tmp_path, "--url", "https://lab.example.edu").stdout
    assert invited.startswith("https://lab.example.edu/lti/register/")
