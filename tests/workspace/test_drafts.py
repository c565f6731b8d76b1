"""No work is lost."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import TIMEOUT_MS, chromium_path
from tests.support.processes import descendants_with, kill_tree
from tests.support.site import RIGHT, STARTER
from tests.support.workspace import Workspace, withhold_python

BLOCK = (
    "Object.defineProperty(window, '%s', { get() { throw new DOMException('Blocked', 'SecurityError'); } })"
)


def test_the_last_keystroke_survives_a_reload(workspace):
    workspace.write("# a")
    workspace.page.keyboard.type("bc")
    workspace.reload()
    workspace.expect_code("# abc")


def test_an_emptied_editor_stays_empty(workspace):
    workspace.editor.press("ControlOrMeta+a")
    workspace.editor.press("Delete")
    workspace.reload()
    workspace.expect_code("")


def test_a_draft_survives_the_whole_browser_being_killed(browser, root, tmp_path):
    def launch():
        context = browser.browser_type.launch_persistent_context(tmp_path, executable_path=chromium_path())
        context.set_default_timeout(TIMEOUT_MS)
        withhold_python(context)
        return context

    workspace = Workspace(launch().new_page(), root)
    workspace.write(RIGHT)
    expect(workspace.page.get_by_text("Saved", exact=True)).to_be_visible()
    kill_tree(descendants_with(f"--user-data-dir={tmp_path}")[0])

    with launch() as context:
        Workspace(context.new_page(), root).expect_code(RIGHT)


def test_two_tabs_keep_in_step(context, root):
    first, second = Workspace(context.new_page(), root), Workspace(context.new_page(), root)
    first.write("# one\n")
    second.expect_code("# one\n")
    second.editor.press("ControlOrMeta+End")
    second.page.keyboard.type("# two")
    first.expect_code("# one\n# two")
    second.page.close()
    first.reload()
    first.expect_code("# one\n# two")


def test_a_tab_that_missed_the_news_sets_the_others_work_aside(context, root):
    asleep = context.new_page()
    asleep.add_init_script("""
        for (const name of ["storage", "focus"]) {
            addEventListener(name, (event) => {
                window.missed ||= name === "storage";
                event.stopImmediatePropagation();
            });
        }
    """)
    stale, other = Workspace(asleep, root), Workspace(context.new_page(), root)
    other.write(RIGHT)
    asleep.wait_for_function("() => window.missed")
    stale.write("# stale")
    expect(asleep.get_by_text("Another tab had changed this draft")).to_be_visible()
    stale.tab("History").get_by_role("button", name="Restore").click()
    stale.expect_code(RIGHT)


def test_reset_can_be_undone_even_after_a_reload(workspace):
    workspace.write(RIGHT)
    workspace.button("Reset").click()
    workspace.expect_code(STARTER)
    workspace.editor.press("ControlOrMeta+z")
    workspace.expect_code(RIGHT)

    workspace.button("Reset").click()
    expect(workspace.page.get_by_text("What you had is in History")).to_be_visible()
    workspace.reload()
    workspace.expect_code(STARTER)
    workspace.tab("History").get_by_role("button", name="Restore").click()
    workspace.expect_code(RIGHT)


@pytest.mark.parametrize("store", ["localStorage", "indexedDB"])
def test_either_store_is_enough(context, root, store):
    page = context.new_page()
    page.add_init_script(BLOCK % store)
    workspace = Workspace(page, root)
    workspace.write(RIGHT)
    expect(workspace.page.get_by_text("Saved", exact=True)).to_be_visible()
    workspace.reload()
    workspace.expect_code(RIGHT)


def test_a_browser_that_stores_nothing_says_so_and_asks_before_leaving(context, root):
    page = context.new_page()
    for store in ("localStorage", "indexedDB"):
        page.add_init_script(BLOCK % store)
    workspace = Workspace(page, root)
    workspace.write(RIGHT)
    expect(workspace.page.get_by_text("This browser is not saving your work")).to_be_visible()
    page.wait_for_function("() => !dispatchEvent(new Event('beforeunload', { cancelable: true }))")


def test_format_1_opens(context, root):
    """Students' browsers hold exactly this. Never change it: add a test for the next format."""
    page = context.new_page()
    page.goto(root + "icon.svg")
    page.evaluate("""async () => {
        const place = "/~ada/my%20course/";
        localStorage.setItem(`replay-lab:1:${place}:local:draft:double`, '{"code": "# quick", "at": 5}');
        localStorage.setItem(`replay-lab:1:${place}:local:hints:shares`, "2");
        const opening = indexedDB.open(`replay-lab:${place}`, 1);
        opening.onupgradeneeded = () => {
            const db = opening.result;
            db.createObjectStore("drafts").put({ code: "# durable", at: 5 }, ["local", "shares"]);
            db.createObjectStore("passes").put({ code: "# passed", onServer: false }, ["local", "shares"]);
            const history = db.createObjectStore("history", { keyPath: "id", autoIncrement: true });
            history.createIndex("problem", ["user", "slug"]);
            const test = { id: "t", title: "Old", status: "passed", points: 1, max_points: 1, secret: false };
            const report = { schema: 1, verdict: "passed", score: 1, max_score: 1, tests: [test] };
            history.add({ user: "local", slug: "shares", kind: "run", code: "# passed", at: 4, report });
        };
        await new Promise((resolve) => (opening.onsuccess = resolve));
    }""")
    Workspace(page, root, "double").expect_code("# quick")
    workspace = Workspace(page, root)
    workspace.expect_code("# durable")
    expect(page.get_by_text("Solved", exact=True)).to_be_visible()
    expect(workspace.tab("Hints")).to_contain_text("Then divide")
    workspace.tab("History").get_by_role("button", name="Restore").click()
    workspace.expect_code("# passed")
    assert workspace.verdict() == "passed"
