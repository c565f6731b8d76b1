"""The button "Try it", in real Pyodide: it gives the failure again, in view, or it is not there."""

import pytest
from playwright.sync_api import expect

from tests.support.problems import write_problem
from tests.support.runtime_page import file_host
from tests.support.site import grader_site
from tests.support.workspace import Workspace, new_context

pytestmark = pytest.mark.slow

TESTS = """
    def test_short(solution):
        expect(solution.total(np.array([1, 2])), 3)

    def test_long(solution):
        expect_integer(solution.total(np.arange(1000, dtype=np.int64) ** 2), 332833500)

    def test_too_long(solution):
        expect(solution.total(np.arange(20_000) / 7), 19_999 * 10_000 / 7)
"""
RIGHT = "def total(values):\n    return values.sum().item()\n"
FIRST_999 = RIGHT.replace("values.sum", "values[:999].sum")
RUNNING_TOTAL = """\
seen = []
def total(values):
    seen.append(values.sum().item())
    return sum(seen)
"""
REMOVE_SCRIPTS = """async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await done(indexedDB.open("replay-lab:/"));
    const store = database.transaction("history", "readwrite").objectStore("history");
    const [keys, entries] = await Promise.all([done(store.getAllKeys()), done(store.getAll())]);
    for (const [index, entry] of entries.entries()) {
        for (const test of entry.report?.tests ?? []) delete test.detail?.script;
        await done(store.keyPath ? store.put(entry) : store.put(entry, keys[index]));
    }
    database.close();
}"""
# Whether the start of an element's text is on the screen, and neither cut off nor covered.
IS_IN_VIEW = """(element) => {
    const range = document.createRange();
    range.selectNodeContents(element);
    const { left, top, bottom } = range.getBoundingClientRect();
    return [top + 1, bottom - 1].every((y) => element.contains(document.elementFromPoint(left + 2, y)));
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("try-it")
    write_problem(folder / "course", TESTS, RIGHT, limits="cpu_seconds = 20")
    grader_site(folder / "www", "--course", folder / "course")
    with file_host(folder / "www") as (address, _):
        yield address


@pytest.fixture(scope="module")
def loaded(browser, site):
    with new_context(browser, permissions=["clipboard-read", "clipboard-write"]) as context:
        yield Workspace(context.new_page(), site, "sample")


def failure(workspace, title):
    found = workspace.results.locator("details").filter(has=workspace.page.get_by_text(title, exact=True))
    if found.get_attribute("open") is None:
        found.locator("summary").click()
    return found


def try_it(workspace, title):
    workspace.tab("Tests")
    failure(workspace, title).get_by_role("button", name="Try it").click()
    return workspace.page.get_by_role("log")


def write_scratch(workspace, code):
    workspace.write(code, workspace.tab("Scratch").get_by_role("textbox"))


def scratch_text(workspace):
    """All of it: the editor draws only the lines that are in view."""
    workspace.page.get_by_role("textbox", name="Scratch code").focus()
    workspace.page.keyboard.press("ControlOrMeta+a")
    workspace.page.keyboard.press("ControlOrMeta+c")
    return workspace.page.evaluate("navigator.clipboard.readText()")


def run_scratch(workspace):
    workspace.button("Run scratch").click()
    output = workspace.page.get_by_role("log")
    expect(output).to_have_attribute("aria-busy", "false")
    return output


def test_a_long_input_gives_the_same_wrong_result_and_is_copied_whole(loaded):
    assert loaded.run(FIRST_999) == "failed"
    long = failure(loaded, "Long")
    expect(long.locator(".call pre")).to_contain_text("...")
    expect(long.locator(".got pre")).to_have_text("331835499")
    long.get_by_role("button", name="Copy").click()
    copied = loaded.page.evaluate("navigator.clipboard.readText()")
    assert "..." not in copied and "998001" in copied

    expect(try_it(loaded, "Long")).to_have_text("331835499")
    assert scratch_text(loaded).endswith(copied + "\n")
    loaded.write(RIGHT)
    expect(run_scratch(loaded)).to_have_text("332833500")


def test_a_failure_that_cannot_be_run_again_offers_only_the_debugger(loaded):
    assert loaded.run(FIRST_999) == "failed"
    call = failure(loaded, "Too long").locator(".call")
    expect(call).to_contain_text("total(np.array([0.0,")
    expect(call.get_by_role("button")).to_have_text(["Step through"])


def test_a_result_that_was_stored_without_scripts_offers_only_the_debugger(loaded):
    assert loaded.run(FIRST_999 + "# stored\n") == "failed"
    history = loaded.tab("History").get_by_role("listitem")
    expect(history.first).to_be_visible()
    loaded.page.evaluate(REMOVE_SCRIPTS)
    loaded.reload()
    loaded.write(RIGHT)
    loaded.tab("History")
    history.first.get_by_role("button", name="Restore").click()
    long = failure(loaded, "Long")
    expect(long.locator(".got pre")).to_have_text("331835499")
    expect(long.locator(".call").get_by_role("button")).to_have_text(["Step through"])


def test_the_students_own_code_is_kept_and_cannot_change_the_result(loaded):
    own = "print('mine', total(np.array([50])))  \nraise ValueError('also mine')\n"
    write_scratch(loaded, own)
    assert loaded.run(RUNNING_TOTAL) == "failed"
    expect(failure(loaded, "Long").locator(".got pre")).to_have_text("332833503")
    expect(try_it(loaded, "Long")).to_have_text("332833503")
    again = run_scratch(loaded)
    expect(again).to_contain_text("mine 50")
    expect(again).to_contain_text("ValueError: also mine # Try it (runs by itself) 332833503")
    assert scratch_text(loaded).startswith(own)


def test_a_script_is_replaced_by_the_next_only_if_it_was_not_edited(loaded):
    write_scratch(loaded, "# mine\n")
    assert loaded.run("def total(values):\n    return 1 / (len(values) - len(values))\n") == "failed"
    try_it(loaded, "Long")
    expect(try_it(loaded, "Short")).to_contain_text('File "scratch", line 4')
    short = "# mine\n\n# Try it (runs by itself)\ntotal(np.array([1, 2]))\n"
    assert scratch_text(loaded) == short
    loaded.page.keyboard.press("ControlOrMeta+End")
    loaded.page.keyboard.insert_text("# a note\n")
    try_it(loaded, "Long")
    assert scratch_text(loaded).startswith(short + "# a note\n\n# Try it")


@pytest.mark.parametrize(("width", "height"), [(1366, 650), (900, 650), (700, 650), (360, 640)])
@pytest.mark.parametrize(
    ("title", "call", "got"),
    [("Short", "total(np.array([1, 2]))", "4"), ("Long", "total(values)", "332833501")],
)
def test_the_call_and_its_output_are_in_view(loaded, width, height, title, call, got):
    loaded.page.set_viewport_size({"width": width, "height": height})
    write_scratch(loaded, "# mine\n" * 80)
    if title == "Long":
        loaded.reload()  # So that the button also has to open the pane.
    assert loaded.run(RIGHT.replace("return", "return 1 +")) == "failed"
    output = try_it(loaded, title)
    expect(output).to_have_text(got)
    line = loaded.page.locator(".scratch .cm-line").filter(has_text=call)
    for element in (line, output):
        loaded.page.wait_for_function(IS_IN_VIEW, arg=element.element_handle())
