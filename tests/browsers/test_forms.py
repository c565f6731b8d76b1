"""Provided files in Firefox and WebKit."""

from tests.support.faulty_host import faulty_host
from tests.support.forms_course import write_course
from tests.support.site import grader_site
from tests.support.webdriver_workspace import Workspace


def test_provided_files_reach_the_tests_and_their_tabs(browser, tmp_path):
    grader_site(tmp_path / "www", "--course", write_course(tmp_path / "course", ["rain"]))
    with faulty_host(tmp_path / "www") as host:
        workspace = Workspace(browser, host.url, "rain")
        assert workspace.run("from units import *\ntotal=lambda:to_mm(3)\n") == "passed", workspace.results()
        browser.click("[id='tab-provided-units.py']")
        assert "25.4 * inches" in browser.text("[role=textbox][aria-label='units.py']")
