"""Runs in real Pyodide, on a static site. Most tests share one page, and so one Python."""

import psutil
import pytest
from playwright.sync_api import expect

from tests.support.site import BY_MAXIMUM, ENDLESS, RIGHT
from tests.support.workspace import Workspace, axe_violations, new_context

MARKUP = "<img src=x onerror='window.injected=true'>"


@pytest.fixture(scope="module")
def loaded(browser, root):
    with new_context(browser, permissions=["clipboard-read", "clipboard-write"]) as context:
        yield Workspace(context.new_page(), root)


def scratch(workspace, snippet):
    panel = workspace.tab("Scratch")
    workspace.write(snippet, panel.get_by_role("textbox"))
    workspace.page.keyboard.press("Control+Enter")
    return panel.get_by_role("log")


def test_the_keyboard_runs_and_the_result_is_announced(loaded):
    loaded.write(RIGHT)
    loaded.page.keyboard.press("Control+Enter")
    assert loaded.verdict() == "passed"
    loaded.expect_code(RIGHT)
    expect(loaded.results).to_contain_text("Practice, in your browser")
    expect(loaded.page.get_by_role("status").filter(has_text="All 2 tests passed.")).to_be_attached()

    loaded.write(BY_MAXIMUM)
    loaded.page.keyboard.press("Meta+Enter")
    assert loaded.verdict() == "failed"
    spoken = "1 of 2 tests passed. First failure: Three parts add up to 1. Hint: You divided by the largest"
    expect(loaded.page.get_by_role("status").filter(has_text=spoken)).to_be_attached()


def test_a_failure_shows_the_call_the_marked_values_and_the_advice(loaded):
    assert loaded.run(BY_MAXIMUM) == "failed"
    results = loaded.results
    expect(results.locator(".diagnosis")).to_have_text(
        "Hint: You divided by the largest part. Divide by x.sum()."
    )
    expect(results.locator(".expected pre mark")).to_have_text(["0.25", "0.75"])
    expect(results.locator(".got pre mark")).to_have_count(2)
    got, expected = (results.locator(side).bounding_box() for side in (".got", ".expected"))
    assert got["y"] == expected["y"] and got["x"] < expected["x"]
    assert axe_violations(loaded.page) == []

    loaded.button("Copy").click()
    call = loaded.page.evaluate("navigator.clipboard.readText()")
    assert call == results.locator(".call pre").inner_text()
    loaded.button("Try it").click()
    expect(loaded.page.get_by_role("log")).to_contain_text("0.33333333")
    assert axe_violations(loaded.page) == []


def test_shapes_come_first(loaded):
    assert loaded.run("def shares(x):\n    return (x / x.sum())[None]\n") == "failed"
    expect(loaded.results.locator("[open] .shape mark")).to_contain_text(["(1, 1)", "(1,)"])


def test_an_exception_marks_its_line_until_the_next_edit(loaded):
    assert loaded.run("def part(x):\n    return x[99]\n\n\ndef shares(x):\n    return part(x)\n") == "failed"
    expect(loaded.results.locator("[open] .frame pre")).to_have_text(["return part(x)", "return x[99]"])
    expect(loaded.page.locator(".cm-fault-line")).to_have_text("    return x[99]")
    assert axe_violations(loaded.page) == []
    loaded.button("Line 6").first.click()
    loaded.page.keyboard.type(" ")
    loaded.expect_code("def part(x):\n    return x[99]\n\n\ndef shares(x):\n    return part(x) \n")
    expect(loaded.page.locator(".cm-fault-line")).to_have_count(0)


def test_a_long_error_under_its_line_can_be_read_without_scrolling(loaded):
    assert loaded.run(f"def shares(x):\n    raise ValueError('{'long ' * 30}{'x' * 90}')\n") == "failed"
    message, editor = (loaded.page.locator(name).first for name in (".cm-fault-message", ".cm-scroller"))
    for scrolled in (0, 400):
        assert (
            editor.evaluate("(editor, x) => (editor.scrollTo(x, 0), editor.scrollLeft)", scrolled) == scrolled
        )
        inner, outer = message.bounding_box(), editor.bounding_box()
        assert outer["x"] < inner["x"] and inner["x"] + inner["width"] <= outer["x"] + outer["width"] + 1
        assert message.evaluate("message => message.scrollWidth <= message.clientWidth")


def test_a_syntax_error_marks_its_column(loaded):
    assert loaded.run("def shares(x):\n    return '𝛽' + “x”\n") == "invalid"
    expect(loaded.page.locator(".cm-fault-column")).to_have_text("“")
    expect(loaded.button("Go to line 2")).to_be_visible()
    assert axe_violations(loaded.page) == []


def test_what_the_code_prints_or_raises_stays_text(loaded):
    assert (
        loaded.run(f'def shares(x):\n    print("{MARKUP}")\n    raise ValueError("{MARKUP}")\n') == "failed"
    )
    expect(loaded.results.locator(".printed")).to_contain_text(MARKUP)
    expect(loaded.results.locator("[open] .summary")).to_contain_text(MARKUP)
    expect(scratch(loaded, "shares(1)")).to_contain_text(f"ValueError: {MARKUP}")
    expect(loaded.page.locator("img[src=x]")).to_have_count(0)


def test_results_arrive_one_by_one_and_stop_ends_the_run(loaded):
    assert not loaded.page.evaluate("crossOriginIsolated")
    loaded.write("def shares(x):\n    while len(x) > 1:\n        pass\n    return [1.0]\n")
    loaded.button("Run tests").click()
    expect(loaded.results.locator("[data-status=passed]")).to_have_count(1)
    expect(loaded.page.locator("[data-verdict]")).to_have_count(0)
    loaded.button("Stop").click()
    assert loaded.results.get_attribute("data-verdict") == "stopped"
    assert loaded.run(RIGHT) == "passed"


def test_running_again_after_an_edit_replaces_the_run(loaded):
    loaded.write(ENDLESS)
    loaded.button("Run tests").click()
    expect(loaded.results).to_contain_text("Running the tests")
    assert loaded.run(RIGHT) == "passed"


def test_scratch_shows_values_and_prints_and_can_be_stopped(loaded):
    loaded.write(RIGHT)
    expect(scratch(loaded, "print('β')\nshares(np.ones(2))")).to_have_text("β array([0.5, 0.5])")
    output = scratch(loaded, "while True: print('again')")
    expect(output).to_contain_text("again")
    loaded.button("Stop").click()
    expect(output).to_contain_text("Stopped.")


def test_a_past_run_is_restored_with_its_results(loaded):
    loaded.run(BY_MAXIMUM + "# kept\n")
    loaded.run(RIGHT)
    history = loaded.tab("History").get_by_role("listitem")
    expect(history.first).to_contain_text("All 2 tests passed")
    history.nth(1).get_by_role("button", name="Code").click()
    assert axe_violations(loaded.page) == []
    history.nth(1).get_by_role("button", name="Restore").click()
    loaded.expect_code(BY_MAXIMUM + "# kept\n")
    assert loaded.verdict() == "failed"


def test_a_pass_opens_the_published_reference_and_the_lab(browser, root):
    with new_context(browser) as context:
        workspace = Workspace(context.new_page(), root)
        page = workspace.page
        expect(workspace.tab("Solution")).to_contain_text("opens once your code passes")
        assert workspace.run(RIGHT) == "passed"
        expect(workspace.tab("Solution")).to_contain_text("only_in_the_reference")
        workspace.write("# a later draft, which does not pass")

        page.get_by_role("link", name="All problems").click()
        expect(page.get_by_role("progressbar", name="Problems solved")).to_have_attribute("value", "1")
        expect(page.locator(".next-up")).to_contain_text("Twice as much")
        page.get_by_role("link", name="A shrinking slice").click()
        needed = page.get_by_role("region", name="This lab runs on your solutions").get_by_role("listitem")
        expect(needed).to_have_text(["Shares of a wholeSolved", "Twice as muchStill to solve"])
        page.get_by_role("button", name="Run").click()
        expect(page.get_by_role("main")).to_contain_text("0.125")
        assert axe_violations(page) == []


def test_a_pass_is_kept_by_one_who_leaves_as_soon_as_it_shows(browser, root):
    # A page that is put away for the Back button gives up what it has not yet stored.
    leave_at_verdict = """root => new MutationObserver(() => {
        if (!document.querySelector("[data-verdict]")) return;
        dispatchEvent(new PageTransitionEvent("pagehide", { persisted: true }));
        location.href = root;
    }).observe(document.body, { subtree: true, childList: true, attributes: true })"""
    with new_context(browser) as context:
        workspace = Workspace(context.new_page(), root)
        page = workspace.page
        workspace.write(RIGHT)
        page.evaluate(leave_at_verdict, root)
        workspace.button("Run tests").click()
        page.wait_for_url(root)
        expect(page.get_by_role("progressbar", name="Problems solved")).to_have_attribute("value", "1")


def test_an_early_run_waits_for_python(workspace):
    workspace.write(RIGHT)
    workspace.button("Run tests").click()
    expect(workspace.results).to_contain_text("Waiting for Python to load")
    expect(workspace.page.locator("[data-verdict]")).to_have_count(0)
    workspace.page.evaluate("""() => {
        const bar = document.querySelector("progress");
        window.shown = new Set();
        new MutationObserver(() => shown.add(bar.value)).observe(bar, { attributes: true });
        releasePython();
    }""")
    assert workspace.verdict() == "passed"
    assert workspace.page.evaluate("[...shown].filter(value => value > 0 && value < 1).length") > 2


@pytest.mark.slow
def test_a_hundred_runs_keep_memory_and_history_bounded(browser, loaded):
    session, page_session = (
        browser.new_browser_cdp_session(),
        loaded.page.context.new_cdp_session(loaded.page),
    )

    def megabytes_after(numbers):
        for number in numbers:
            # Each run leaves 20 MB behind, where a later one could find it.
            hoard = f"import sys\nsys.hoard_{number} = bytearray(b'x') * 20_000_000\n"
            assert loaded.run(hoard + BY_MAXIMUM) == "failed"
        page_session.send("HeapProfiler.collectGarbage")
        processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
        renderers = [psutil.Process(each["id"]) for each in processes if each["type"] == "renderer"]
        return sum(renderer.memory_info().rss for renderer in renderers) / 1e6

    warm = megabytes_after(range(20))
    assert megabytes_after(range(20, 120)) - warm < 300
    expect(loaded.tab("History").get_by_text("Browser run")).to_have_count(50)
