"""One answer is one attempt, and the page says truly whether it is handed in."""

import json
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from tests.support.network import FAULTS
from tests.support.server import eventually
from tests.support.site import BY_MAXIMUM, RIGHT
from tests.support.workspace import Workspace, axe_violations

pytestmark = pytest.mark.slow

SUBMIT = "POST /api/v1/submissions"


def slow(seconds):
    """Right, and slow in the secret test alone."""
    return "import time\n" + RIGHT.replace("return", f"time.sleep({seconds} * int(x[0] == 7))\n    return")


def press_submit(workspace, code):
    workspace.write(code)
    workspace.button("Submit").click()


def expect_verdict(workspace, verdict):
    expect(workspace.results).to_have_attribute("data-verdict", verdict)


def terms(workspace):
    return workspace.page.locator(".terms")


@pytest.mark.parametrize("gap_ms", [0, 250, 1500])
def test_a_double_click_uses_one_attempt(room, device, gap_ms):
    ada = room.new_student()
    workspace = device(ada)
    press_submit(workspace, BY_MAXIMUM)
    workspace.page.wait_for_timeout(gap_ms)
    workspace.button("Submit").click()
    assert workspace.verdict() == "failed"
    expect(terms(workspace)).to_contain_text("2 attempts left")
    assert room.handed_in(ada) == [BY_MAXIMUM]


def test_unchanged_code_is_sent_again_only_on_purpose(room, device):
    ada = room.new_student()
    workspace = device(ada)
    assert workspace.submit(BY_MAXIMUM) == "failed"
    workspace.reload()
    elsewhere = device(ada)
    elsewhere.page.get_by_role("button", name="1 of 3 tests passed").wait_for()
    for each in (workspace, elsewhere):
        assert each.submit(BY_MAXIMUM) == "failed"
        expect(each.results).to_contain_text("so it was not sent again")
    assert room.handed_in(ada) == [BY_MAXIMUM]
    assert axe_violations(workspace.page) == []

    workspace.button("Hand it in again").click()
    expect(terms(workspace)).to_contain_text("1 attempt left")
    assert room.handed_in(ada) == [BY_MAXIMUM] * 2


@pytest.mark.parametrize("fault", [fault for fault in FAULTS if fault != "stall body"])
def test_the_page_retries_by_itself_and_uses_one_attempt(room, device, fault):
    ada = room.new_student()
    workspace = device(ada)
    room.network.fail(fault, SUBMIT, times=1 if fault == "stall" else 2)
    press_submit(workspace, RIGHT)
    expect_verdict(workspace, "passed")
    expect(terms(workspace)).to_contain_text("2 attempts left")
    expect(workspace.page.get_by_text("Not handed in")).to_have_count(0)
    assert room.handed_in(ada) == [RIGHT]


def test_work_arrives_although_every_reply_to_submit_is_lost(room, device):
    ada = room.new_student()
    workspace = device(ada)
    room.network.fail("drop reply", SUBMIT)
    press_submit(workspace, RIGHT)
    expect_verdict(workspace, "passed")
    assert room.handed_in(ada) == [RIGHT]


def test_with_the_server_stopped_it_is_not_handed_in_until_the_server_is_back(room, device):
    ada = room.new_student()
    workspace = device(ada)
    room.stop()
    try:
        press_submit(workspace, RIGHT)
        expect(workspace.results.get_by_role("heading")).to_have_text("Not handed in yet")
        expect(workspace.results).to_contain_text("The server could not be reached. This page keeps trying")
        expect(workspace.page.get_by_role("main")).not_to_contain_text("502")
        expect(terms(workspace)).to_contain_text(
            "3 attempts left · A pass now earns 10 points · as last known"
        )
        assert axe_violations(workspace.page) == []
        assert workspace.verdict() == "grader_error"
        restarted = datetime.now(UTC)
    finally:
        room.start()
    expect_verdict(workspace, "passed")
    (only,) = room.get(ada, "submissions")
    assert datetime.fromisoformat(only["received"]) > restarted
    expect(terms(workspace)).to_have_text(
        "Due Jan 1, 2998, 11:59 PM · 2 attempts left · A pass now earns 10 points"
    )


def test_a_crash_after_the_commit_uses_one_attempt(room, device):
    ada = room.new_student()
    workspace = device(ada)
    room.network.fail("drop reply", "/api/")
    press_submit(workspace, slow(3))
    eventually(lambda: room.handed_in(ada))
    room.server.kill()
    room.stop()
    room.start()
    room.network.heal()
    expect_verdict(workspace, "passed")
    assert room.handed_in(ada) == [slow(3)]


def test_any_page_of_the_site_goes_on_trying(room, device):
    ada = room.new_student()
    workspace = device(ada)
    room.network.fail("drop request", SUBMIT)
    press_submit(workspace, RIGHT)
    expect(workspace.results).to_contain_text("Not handed in yet")
    workspace.reload()
    expect(workspace.results).to_contain_text("Not handed in yet")
    page = workspace.page
    page.get_by_role("link", name="All problems").click()
    expect(page.get_by_label("Connection")).to_contain_text("Not handed in: Shares of a whole")
    room.network.heal()
    expect(page.locator("[data-progress=solved]")).to_contain_text("Shares of a whole")
    expect(page.get_by_label("Connection")).to_be_empty()
    assert room.handed_in(ada) == [RIGHT]


def test_newer_code_replaces_what_is_still_unsent(room, device):
    ada = room.new_student()
    workspace = device(ada)
    room.network.fail("drop request", SUBMIT)
    press_submit(workspace, BY_MAXIMUM)
    expect(workspace.results).to_contain_text("Not handed in yet")
    press_submit(workspace, RIGHT)
    room.network.heal()
    expect_verdict(workspace, "passed")
    assert room.handed_in(ada) == [RIGHT]


def test_old_unsent_work_is_dropped_once_later_work_has_been_handed_in(room, device):
    ada = room.new_student()
    workspace = device(ada)
    page = workspace.page
    room.network.fail("drop request", SUBMIT)
    press_submit(workspace, BY_MAXIMUM)
    expect(workspace.results).to_contain_text("Not handed in yet")
    page.goto(room.network.url + "icon.svg")
    key = f"replay-lab:1:/:{ada.person.key}:outbox"
    outbox = json.loads(page.evaluate("key => localStorage[key]", key))
    outbox["shares"]["at"] -= 86_400_000
    page.evaluate("([key, text]) => localStorage[key] = text", [key, json.dumps(outbox)])
    room.server.submit("shares", RIGHT, token=ada.token)
    room.network.heal()

    page.goto(room.network.url)
    eventually(lambda: page.evaluate("key => localStorage[key]", key) == "{}")
    assert room.handed_in(ada) == [RIGHT]


def test_a_new_device_looks_before_it_hands_in_the_same_code(room, device):
    ada = room.new_student()
    room.server.submit("shares", RIGHT, token=ada.token)
    room.network.fail("stall", r"GET /api/v1/submissions\?", times=1)
    workspace = device(ada)
    eventually(lambda: room.network.count(r"GET /api/v1/submissions\?"))
    workspace.page.route("**/submissions?wait=*", lambda route: route.abort())
    press_submit(workspace, RIGHT)
    expect_verdict(workspace, "passed")
    assert room.network.count(r"GET /api/v1/submissions\?") > 1


def test_leaving_asks_first_where_unsent_work_cannot_be_stored(room, device):
    workspace = device(room.new_student())
    page = workspace.page
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('Full'); }; }")
    room.network.fail("drop request", SUBMIT)
    press_submit(workspace, RIGHT)
    expect(workspace.results).to_contain_text("Not handed in yet")
    with page.expect_event("dialog") as asked:
        page.close(run_before_unload=True)
    asked.value.dismiss()
    room.network.heal()
    expect_verdict(workspace, "passed")


def test_stop_ends_the_trying_and_claims_nothing(room, device):
    ada = room.new_student()
    workspace = device(ada)
    room.network.fail("drop request", SUBMIT)
    press_submit(workspace, RIGHT)
    expect(workspace.results).to_contain_text("Not handed in yet")
    workspace.button("Stop").click()
    expect_verdict(workspace, "stopped")
    expect(workspace.results).to_contain_text("Take it as not handed in")
    room.network.heal()
    workspace.reload()
    expect(workspace.page.get_by_text("Saved", exact=True)).to_be_visible()
    assert workspace.submit(BY_MAXIMUM) == "failed"
    assert room.handed_in(ada) == [BY_MAXIMUM]


def test_work_that_arrived_despite_stop_is_shown(room, device):
    ada = room.new_student()
    workspace = device(ada)
    room.network.fail("drop reply", "/api/")
    press_submit(workspace, RIGHT)
    expect(workspace.results).to_contain_text("Not handed in yet")
    workspace.button("Stop").click()
    room.network.heal()
    expect_verdict(workspace, "passed")
    assert room.handed_in(ada) == [RIGHT]


def test_a_refusal_is_final_and_names_its_cause(room, device):
    ada = room.new_student()
    workspace = device(ada)
    assert workspace.submit("#" * 300_000) == "grader_error"
    expect(workspace.results).to_contain_text("Not handed in")
    expect(workspace.results).to_contain_text("256 KiB")
    for number in range(3):
        room.server.submit("shares", f"{BY_MAXIMUM}# {number}", token=ada.token)
    press_submit(workspace, RIGHT)
    expect(workspace.results).to_contain_text("You have no attempts left")
    expect(terms(workspace)).to_contain_text("0 attempts left")
    assert room.network.count(SUBMIT) == 2
    workspace.reload()
    workspace.page.get_by_role("button", name="Handed in").click()
    expect(workspace.results.get_by_role("heading")).to_have_text("Earlier code: 1 of 3 tests passed")


def test_a_result_arrives_in_every_tab_while_the_tests_run_in_the_browser(room, device):
    workspace = device(room.new_student(), python=True)
    page = workspace.page
    workspace.wait_for_python()
    second, listing = Workspace(page.context.new_page(), room.network.url), page.context.new_page()
    listing.goto(room.network.url)
    press_submit(workspace, slow(6))
    expect(workspace.results).to_contain_text("Received, and")
    assert workspace.run(BY_MAXIMUM) == "failed"

    summary = page.get_by_role("button", name="All 3 tests passed")
    expect(summary).to_be_visible()
    for each in (workspace, second):
        expect(each.page.get_by_text("Solved", exact=True)).to_be_visible()
        expect(terms(each)).to_contain_text("2 attempts left")
    expect(listing.locator("[data-progress=solved]")).to_have_count(1)
    assert workspace.verdict() == "failed"
    summary.click()
    expect(workspace.results).to_contain_text(
        "Your code has changed since, and the changes are not handed in"
    )


def test_a_revoked_session_is_shown_and_the_work_goes_in_after_signing_in(room, device):
    ada = room.new_student()
    workspace = device(ada)
    page = workspace.page
    expect(page.get_by_role("banner")).to_contain_text("Ada")
    room.revoke(ada)
    assert workspace.submit(RIGHT) == "grader_error"
    expect(workspace.results).to_contain_text("You are signed out")
    expect(page.get_by_role("banner")).not_to_contain_text("Ada")
    workspace.expect_code(RIGHT)
    assert axe_violations(page) == []
    page.get_by_label("Connection").get_by_role("link", name="Sign in").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()

    room.sign_in(page, ada)
    expect(page.locator("[data-progress=solved]")).to_have_count(1)


def test_unsent_work_is_never_handed_in_as_the_next_person(room, device):
    ada, bob = room.new_student(), room.new_student("Bob")
    workspace = device(ada)
    page = workspace.page
    room.network.fail("drop request", "/api/")
    press_submit(workspace, RIGHT)
    expect(workspace.results).to_contain_text("Not handed in yet")
    # Only the session changes, so that nothing tells Ada's tab to reload.
    signed_in = room.server.client.post(bob.link_path).cookies
    room.server.client.cookies.clear()
    name = "replay_lab_session"
    page.context.add_cookies([{"name": name, "value": signed_in[name], "url": room.network.url}])
    room.network.fail("drop request", "GET /api/v1/me")
    expect(workspace.results).to_contain_text("You are signed out")
    assert room.handed_in(bob) == [] and room.get(bob, "drafts/shares")["draft"] is None
