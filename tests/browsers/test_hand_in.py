"""Signing in and handing in, against a real server with a roster, in Firefox and WebKit."""

import pytest

from tests.support.classroom import enrol
from tests.support.server import serve
from tests.support.site import BY_MAXIMUM, RIGHT, write_course
from tests.support.students import classroom_on_network
from tests.support.webdriver_workspace import Workspace, sign_in

pytestmark = pytest.mark.slow


def test_a_student_signs_in_practises_and_hands_in(browser, tmp_path):
    ada = enrol(tmp_path / "data", "ada")
    with serve(tmp_path / "data", write_course(tmp_path / "course")) as server:
        sign_in(browser, ada.link(server.url))
        workspace = Workspace(browser, server.url + "/")
        assert workspace.submit(BY_MAXIMUM) == "failed", workspace.results()
        assert workspace.run(RIGHT) == "passed", workspace.results()
        browser.click_button("Submit")
        # The title of the secret test.
        browser.wait_for('//*[@data-verdict="passed"][contains(., "Parts that nobody has seen")]')
        stored = server.client.get("/api/v1/submissions?problem=shares", headers=ada.headers).json()
    assert [submission["report"]["verdict"] for submission in stored] == ["passed", "failed"]


def test_work_done_offline_is_handed_in_once_over_a_network_that_loses_replies(browser, tmp_path):
    with classroom_on_network(tmp_path) as room:
        ada, network = room.new_student(), room.network
        sign_in(browser, room.new_link(ada))
        browser.wait_for("[data-offline=ready]")

        network.fail("drop request")
        workspace = Workspace(browser, network.url)
        assert workspace.run(RIGHT) == "passed", workspace.results()
        browser.click_button("Submit")
        browser.wait_for('//h2[.="Not handed in yet"]')
        browser.wait_for('//*[@class="terms"][contains(., "3 attempts left")][contains(., "as last known")]')
        browser.reload()

        network.fail("drop reply", "POST|PUT", times=4)
        browser.wait_for('//*[@data-verdict="passed"][contains(., "Graded on the server")]')
        browser.wait_for('//*[@class="saved"][.="Saved"]')
        (handed_in,) = room.handed_in(ada)
        assert handed_in.strip() == RIGHT.strip()
        assert room.get(ada, "drafts/shares")["draft"]["code"] == handed_in
