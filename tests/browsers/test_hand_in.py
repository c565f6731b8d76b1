"""Signing in and handing in, against a real server with a roster, in Firefox and WebKit."""

from tests.support.classroom import enrol
from tests.support.server import serve
from tests.support.site import BY_MAXIMUM, RIGHT, write_course
from tests.support.webdriver_workspace import Workspace, sign_in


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
