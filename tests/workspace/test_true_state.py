"""What the page shows as fact is so: progress, deadlines, results, and the tests that it runs."""

import pytest
from playwright.sync_api import expect

from tests.support.runtime_page import file_host
from tests.support.site import RIGHT, STARTER, edit, grader_site, write_course
from tests.support.workspace import Workspace, axe_violations, new_context

pytestmark = pytest.mark.slow

ME = "GET /api/v1/me"


def change_tests(course):
    """RIGHT then fails."""
    edit(course / "problems/shares/test_hidden.py", "[4.0])), [1.0]", "[0.0])), [0.0]")
    edit(course / "reference/shares/solution.py", "x.sum()", "x.sum() or 1")


@pytest.mark.parametrize("fault", ["stall", "bad gateway"])
def test_the_last_known_state_is_marked_and_then_renewed(room, device, fault):
    ada = room.new_student()
    room.server.submit("shares", RIGHT, token=ada.token)
    page = device(ada, slug=None).page
    solved = page.get_by_role("progressbar", name="Problems solved")
    expect(solved).to_have_attribute("value", "1")

    room.network.fail(fault, ME)
    room.server.submit("double", "def double(x): return 2 * x", token=ada.token)
    page.reload()
    expect(page.get_by_label("Connection")).to_contain_text("as last known")
    expect(solved).to_have_attribute("value", "1")
    expect(page.get_by_role("main")).to_contain_text("Due Jan 1")
    assert axe_violations(page) == []
    room.network.heal()
    expect(solved).to_have_attribute("value", "2")
    expect(page.get_by_label("Connection")).to_be_empty()


def test_with_nothing_known_nothing_is_claimed(room, device):
    ada = room.new_student()
    room.server.submit("shares", RIGHT, token=ada.token)
    page = device(ada, slug=None).page
    room.network.fail("stall", "/api/")
    page.evaluate("localStorage.clear()")
    page.reload()
    expect(page.get_by_label("Connection")).to_contain_text("not known")
    expect(page.get_by_role("main")).not_to_contain_text("0 of")
    workspace = Workspace(page, room.network.url)
    expect(page.locator(".terms")).to_have_text("Deadline and attempts not known")
    workspace.write("# typed meanwhile")
    room.network.heal()
    expect(page.locator(".terms")).to_contain_text("2 attempts left")
    expect(page.get_by_text("Solved", exact=True)).to_be_visible()
    workspace.expect_code("# typed meanwhile")


def test_the_servers_clock_says_what_is_late(room, device):
    workspace = device(room.new_student())
    workspace.page.context.add_init_script("{ const now = Date.now; Date.now = () => now() + 1e14; }")
    workspace.reload()
    expect(workspace.page.locator(".terms")).to_have_text(
        "Due Jan 1, 2998, 11:59 PM · 3 attempts left · A pass now earns 10 points"
    )


def test_a_lab_runs_the_newest_pass_from_anywhere(room, device):
    ada = room.new_student()
    workspace = device(ada, python=True)
    marked = "def shares(x):\n    return x / x.sum() if len(x) != 8 else x * %s\n"
    page = workspace.page

    def lab_shows(value):
        page.goto(room.network.url + "labs/pie/")
        page.get_by_role("button", name="Run lab").click()
        expect(page.locator("[data-method=plain] .median").first).to_have_text(value)

    assert workspace.run(marked % 0.11) == "passed"
    room.server.submit("shares", marked % 0.22, token=ada.token)

    def answer_late(route):
        page.wait_for_timeout(700)
        route.continue_()

    page.route("**/api/v1/me", answer_late, times=1)
    lab_shows("0.22")
    workspace = Workspace(page, room.network.url)
    assert workspace.run(marked % 0.33) == "passed"
    expect(workspace.tab("History").get_by_text("Browser run")).to_have_count(2)
    lab_shows("0.33")


def test_reset_leaves_a_problem_unstarted_and_can_be_undone(workspace):
    page, badge = workspace.page, workspace.page.get_by_text("In progress")
    workspace.button("Reset").click()
    expect(page.get_by_text("Back to the starter code")).to_be_visible()
    expect(badge).to_have_count(0)
    workspace.write(RIGHT)
    expect(badge).to_be_visible()
    for undo in (lambda: page.keyboard.press("ControlOrMeta+z"), lambda: workspace.button("Undo").click()):
        workspace.button("Reset").click()
        workspace.expect_code(STARTER)
        undo()
        workspace.expect_code(RIGHT)
    workspace.button("Reset").click()
    expect(badge).to_have_count(0)
    page.get_by_role("link", name="All problems").click()
    expect(page.get_by_role("link", name="Start")).to_be_visible()


def test_a_result_is_green_only_for_the_code_that_earned_it(browser, root):
    with new_context(browser) as context:
        workspace = Workspace(context.new_page(), root)
        green, heading = (
            workspace.results.locator(".verdict.passed"),
            workspace.results.get_by_role("heading"),
        )
        assert workspace.run(RIGHT) == "passed"
        for change in (lambda: workspace.editor.press("x"), lambda: workspace.button("Reset").click()):
            change()
            expect(heading).to_have_text("Earlier code: All 2 tests passed")
            expect(green).to_have_count(0)
            expect(workspace.results.get_by_role("link", name="Next problem")).to_have_count(0)
            workspace.page.keyboard.press("ControlOrMeta+z")
            expect(green).to_be_visible()


@pytest.mark.parametrize("service_workers", ["allow", "block"])
def test_an_open_tab_runs_the_tests_of_a_new_deployment(browser, tmp_path, service_workers):
    course, www = write_course(tmp_path / "course"), tmp_path / "www"
    grader_site(www, "--course", course)
    with new_context(browser, service_workers=service_workers) as context, file_host(www) as (root, _):
        workspace = Workspace(context.new_page(), root)
        page = workspace.page
        assert workspace.run(RIGHT) == "passed"
        expect(page.get_by_text("Solved", exact=True)).to_be_visible()
        change_tests(course)
        grader_site(www, "--course", course)

        workspace.button("Run tests").click()
        expect(workspace.results).to_have_attribute("data-verdict", "failed")
        expect(page.get_by_label("Updated")).to_be_visible()
        expect(page.get_by_text("Passed earlier tests")).to_be_visible()
        page.get_by_role("link", name="All problems").click()
        expect(page.locator("[data-progress=outdated]")).to_contain_text("Shares of a whole")
        expect(page.get_by_role("progressbar", name="Problems solved")).to_have_attribute("value", "0")

        assert Workspace(page, root).run("def shares(x):\n    return x / (x.sum() or 1)\n") == "passed"
        expect(page.get_by_text("Solved", exact=True)).to_be_visible()


def test_a_pass_on_the_server_stands_after_the_tests_change_and_says_so(room, device):
    ada = room.new_student()
    workspace = device(ada)
    assert workspace.submit(RIGHT) == "passed"
    room.stop()
    change_tests(room.course)
    room.start()
    workspace.page.evaluate("dispatchEvent(new Event('focus'))")
    expect(workspace.page.get_by_text("Passed earlier tests")).to_be_visible()
    expect(workspace.results.get_by_role("heading")).to_have_text("Earlier tests: All 3 tests passed")
    workspace.button("Submit").click()
    expect(workspace.results).to_have_attribute("data-verdict", "failed")
    workspace.button("Submit").click()
    expect(workspace.results).to_contain_text("so it was not sent again")
    assert room.handed_in(ada) == [RIGHT] * 2
    workspace.page.get_by_role("link", name="All problems").click()
    expect(workspace.page.get_by_role("progressbar", name="Problems solved")).to_have_attribute("value", "1")
