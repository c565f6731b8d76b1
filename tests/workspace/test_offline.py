"""The service worker, on a plain file host and on a server, over a network that fails."""

import os
import random

import pytest
from playwright.sync_api import expect

from tests.support.runtime_page import file_host
from tests.support.site import RIGHT, edit, grader_site, write_course
from tests.support.workspace import Workspace, new_context

pytestmark = pytest.mark.slow

CACHED = """async () => {
    const [name] = await caches.keys();
    return (await (await caches.open(name)).keys()).map((request) => request.url);
}"""


def test_one_visit_to_the_list_is_enough_to_work_offline(browser, tmp_path):
    grader_site(tmp_path / "www/sub/path", "--course", write_course(tmp_path / "course"))
    with new_context(browser, service_workers="allow") as context:
        page = context.new_page()
        with file_host(tmp_path / "www") as (address, requested):
            root = address + "sub/path/"
            page.goto(root)
            page.locator("[data-offline=ready]").wait_for()
        assert all(path.startswith("/sub/path/") for path in requested)

        context.new_cdp_session(page).send("Network.clearBrowserCache")
        page.goto(root + "index.html?from=a-bookmark")
        page.get_by_role("link", name="Shares of a whole").click()
        expect(page.locator(".katex")).to_be_visible()
        expect(page.get_by_role("img", name="A pie")).to_have_js_property("naturalWidth", 20)
        assert Workspace(page).run(RIGHT) == "passed"


def test_a_new_deployment_replaces_the_tests_on_the_next_visit(browser, tmp_path):
    course, www = write_course(tmp_path / "course"), tmp_path / "www"
    grader_site(www, "--course", course)
    with new_context(browser, service_workers="allow") as context:
        with file_host(www) as (root, requested):
            workspace = Workspace(context.new_page(), root)
            assert workspace.run(RIGHT) == "passed"
            workspace.page.locator("[data-offline=ready]").wait_for()
            assert root + "problems/double/tests.json" in workspace.page.evaluate(CACHED)

            edit(course / "problems/shares/test_hidden.py", "[4.0])), [1.0]", "[0.0])), [0.0]")
            edit(course / "reference/shares/solution.py", "x.sum()", "x.sum() or 1")
            write_course(tmp_path / "later", opens="2999-01-01")
            (course / "course.toml").write_text((tmp_path / "later/course.toml").read_text())
            grader_site(www, "--course", course)
            for path in www.rglob("*"):  # As a reproducible build would date them.
                os.utime(path, (1e9, 1e9))

            requested.clear()
            workspace.reload()
            assert workspace.run(RIGHT) == "failed"
            workspace.page.locator("[data-offline=ready]").wait_for()
            assert not [path for path in requested if path.startswith(("/runtime/", "/app/"))]
            assert not [address for address in workspace.page.evaluate(CACHED) if "double" in address]

        workspace.reload()
        assert workspace.run(RIGHT) == "failed"


def ready_for_offline(device, member, slug):
    workspace = device(member, slug, python=True, service_workers="allow")
    expect(workspace.page.get_by_text("Ready for offline use")).to_be_visible()
    workspace.page.context.new_cdp_session(workspace.page).send("Network.clearBrowserCache")
    return workspace.page


@pytest.mark.parametrize("fault", ["drop request", "bad gateway", "captive portal", "stall", "stall body"])
def test_with_a_server_every_open_problem_works_offline(room, device, fault):
    page = ready_for_offline(device, room.new_student(), slug=None)
    room.network.fail(fault)
    workspace = Workspace(page, room.network.url)
    expect(page.get_by_role("img", name="A pie")).to_have_js_property("naturalWidth", 20)
    expect(page.locator(".terms")).to_contain_text(
        "3 attempts left · A pass now earns 10 points · as last known"
    )
    assert workspace.run(RIGHT) == "passed"
    expect(page.get_by_text("Ready for offline use")).to_be_visible()


def test_the_copy_is_finished_over_a_network_that_loses_a_third_of_the_requests(room, device):
    chance, faults = random.Random(0), ["drop request", "bad gateway", "cut body", *[None] * 6]
    room.network.fail(lambda: chance.choice(faults), r"/(runtime|problems|labs)/|offline\.json|sw\.js|woff2")
    page = ready_for_offline(device, room.new_student(), slug=None)
    room.network.fail("drop request")
    assert Workspace(page, room.network.url, "double").run("def double(x): return 2 * x") == "passed"


@pytest.mark.parametrize("lost", [r"/app/problem.*\.js", r"/app/problem.*\.css"])
def test_a_first_visit_outlasts_the_loss_of_the_pages_own_files(room, device, lost):
    page = device(room.new_student(), slug=None).page
    room.network.fail("bad gateway", lost, times=2)
    page.goto(room.network.url + "problems/shares/", wait_until="commit")
    expect(page.locator(".workspace")).to_have_css("display", "flex")
    expect(Workspace(page).editor).to_be_visible()
    assert room.network.count(lost) == 3


def test_a_page_that_stalls_while_loading_says_so(room, device):
    page = device(room.new_student(), slug=None).page
    room.network.fail("stall", r"/app/.*\.js")
    page.goto(room.network.url + "problems/shares/", wait_until="commit")
    expect(page.get_by_text("This page has not finished loading")).to_be_visible()


def test_a_page_with_no_copy_says_so(room, device):
    page = ready_for_offline(device, room.new_student(), slug=None)
    room.network.fail("drop request")
    for path in ("class/", "problems/opened-since/"):
        page.goto(room.network.url + path)
        expect(page.get_by_role("heading")).to_have_text("This page is not available offline")
    page.get_by_role("link", name="All problems").click()
    room.network.heal()
    page.get_by_role("link", name="Marks").click()
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def test_a_figure_of_any_name_is_kept(browser, tmp_path):
    course = write_course(tmp_path / "course")
    (course / "problems/shares/pie.svg").rename(course / "problems/shares/50% (β), #1.svg")
    edit(course / "problems/shares/statement.md", "pie.svg", "<50%25 (β), %231.svg>")
    grader_site(tmp_path / "www", "--course", course)
    with new_context(browser, python=False, service_workers="allow") as context:
        page = context.new_page()
        with file_host(tmp_path / "www") as (root, _):
            page.goto(root)
            expect(page.get_by_text("Ready for offline use")).to_be_visible()
        Workspace(page, root)
        expect(page.get_by_role("img", name="A pie")).to_have_js_property("naturalWidth", 20)


def test_a_copy_that_is_behind_the_site_is_not_passed_off_as_current(room, device):
    page = ready_for_offline(device, room.new_student(), slug=None)
    room.stop()
    edit(room.course / "problems/shares/test_hidden.py", "One part is the whole", "A new title")
    room.start()
    room.network.fail("bad gateway", "shares/tests.json")
    workspace = Workspace(page, room.network.url)
    assert workspace.run(RIGHT) == "passed"
    expect(workspace.results.get_by_role("heading")).to_have_text("Earlier tests: All 2 tests passed")
    expect(page.get_by_text("Saving for offline use")).to_be_visible()
    expect(page.get_by_label("Updated")).to_have_count(0)
    room.network.heal()
    expect(page.get_by_text("Ready for offline use")).to_be_visible()
    workspace.button("Run tests").click()
    expect(workspace.results).to_contain_text("A new title")
