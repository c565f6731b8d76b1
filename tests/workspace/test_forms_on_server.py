"""Practice on the server, and handing in and regrading problems of each form."""

import re
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from grader.server.queue.practice import MAX_EACH_MINUTE
from tests.support.classroom import enrol
from tests.support.forms_course import CLOCK, GAMMA, RAIN, TOTALS, write_course
from tests.support.network import unreliable_network
from tests.support.server import eventually, serve
from tests.support.workspace import Workspace, new_context

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    """A server with no roster."""
    folder = tmp_path_factory.mktemp("forms")
    course = write_course(folder / "course", ["gamma", "totals", "clock"])
    with serve(folder / "data", course, "--judges", 1) as server, unreliable_network(server.url) as network:
        yield SimpleNamespace(server=server, network=network)


@pytest.fixture
def page(browser):
    with new_context(browser, python=False) as context:
        yield context.new_page()


def test_run_tests_is_practice_on_the_server(page, ours):
    network = ours.network
    workspace = Workspace(page, network.url, "gamma")
    expect(workspace.results).to_contain_text("These tests run on the server, as practice")
    network.fail("drop reply", "POST /api/v1/practice", times=1)
    assert workspace.run(GAMMA.replace("n + 1", "n")) == "failed"
    expect(workspace.results).to_contain_text("Practice, on the server")
    expect(workspace.results.get_by_role("listitem")).to_have_count(1)
    expect(workspace.button("Try it")).to_have_count(0)
    workspace.button("Step through").click()
    expect(page.get_by_role("region", name="Debugger")).to_contain_text("cannot run this problem. It needs")
    workspace.button("Close").click()
    expect(workspace.tab("History").get_by_text("Practice run")).to_have_count(1)

    network.fail("bad gateway", "POST /api/v1/practice")
    assert workspace.run(GAMMA) == "grader_error"
    expect(workspace.results).to_contain_text("The server could not be reached")
    network.heal()
    workspace.reload()
    workspace.expect_code(GAMMA)
    assert ours.server.client.get("/api/v1/submissions?problem=gamma").json() == []
    assert workspace.submit(GAMMA) == "passed"
    expect(workspace.results.get_by_role("listitem")).to_have_count(2)

    for _ in range(MAX_EACH_MINUTE):
        ours.server.client.post("/api/v1/practice", json={"problem": "gamma", "code": "("})
    workspace.button("Run tests").click()
    expect(workspace.results).to_contain_text("within a minute, the limit. Wait")


def test_a_program_and_a_shared_suite_are_handed_in(page, ours):
    workspace = Workspace(page, ours.network.url, "totals")
    assert workspace.submit(TOTALS.replace("+=", "=")) == "failed"
    expect(workspace.results.locator(".input pre")).to_have_text("3\n1\n2\n4")
    assert Workspace(page, ours.network.url, "clock").submit(CLOCK) == "passed"


def test_staff_see_a_programs_input_and_regrade_after_a_provided_file_changes(tmp_path):
    course, data = write_course(tmp_path / "course", ["rain", "totals"]), tmp_path / "data"
    ana, teacher = enrol(data, "ana"), enrol(data, "teacher", "instructor")
    with serve(data, course, "--judges", 1) as server:
        assert server.submit("rain", RAIN.replace("sum(", "max("), token=ana.token)["verdict"] == "failed"
        server.submit("totals", TOTALS.replace("+=", "="), token=ana.token)
        program, rain = server.client.get("/api/v1/submissions", headers=ana.headers).json()
        review = server.client.get(f"/class/submissions/{program['id']}", headers=teacher.headers).text
        assert "Input:\n    3\n    1" in review and "3 | 7" in review

    (course / "problems/rain/provided/data/rain 2024.csv").write_text("3\n")
    with serve(data, course, "--judges", 1) as server:
        server.client.headers.update(teacher.headers)
        assert "since changed" in server.client.get(f"/class/submissions/{rain['id']}").text
        assert server.client.post("/class/problems/rain/regrade").status_code == 303
        ready = r'name="previewed" value="(\d+)"'
        found = eventually(lambda: re.search(ready, server.client.get("/class/problems/rain/regrade").text))
        server.client.post("/class/problems/rain/regrade/apply", data={"previewed": found[1]})
        assert server.client.get(f"/api/v1/submissions/{rain['id']}").json()["report"]["verdict"] == "passed"
