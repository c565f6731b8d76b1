"""Running the tests on a static site's page, in Firefox and WebKit."""

import pytest
from selenium.webdriver import Keys

from tests.support.faulty_host import cut, drop, status
from tests.support.site import BY_MAXIMUM, ENDLESS, RIGHT
from tests.support.webdriver_workspace import BOOT_IS_SAVED, EDITOR, IS_IN_HISTORY, Workspace

pytestmark = pytest.mark.slow


def test_a_pass_on_a_first_visit_over_a_bad_network(browser, host):
    host.requested.clear()
    faults = {"/manifest-": status(502), "/frame-": drop, "/python-": cut, "/packages-": status(503)}
    for part, fault in faults.items():
        host.fail(part, fault)
    workspace = Workspace(browser, host.url)
    assert workspace.run(RIGHT) == "passed", workspace.results()
    assert all(host.count(part) > 1 for part in faults)


def test_a_failure_gets_its_hint(browser, host):
    workspace = Workspace(browser, host.url)
    workspace.write(BY_MAXIMUM)
    browser.press(Keys.CONTROL + Keys.RETURN)
    assert workspace.verdict() == "failed"
    assert "You divided by the largest part" in workspace.results()


def test_an_endless_loop_runs_out_of_time(browser, host):
    workspace = Workspace(browser, host.url, "double")
    assert workspace.run(ENDLESS.replace("shares", "double")) == "failed"
    assert "2 s" in workspace.results()
    assert workspace.run("def double(x):\n    return 2 * x\n") == "passed"


def test_stop_ends_a_run_and_the_next_one_passes(browser, host):
    workspace = Workspace(browser, host.url)
    # The first test passes, which shows that the code is running.
    workspace.write("def shares(x):\n    while len(x) > 1:\n        pass\n    return x / sum(x)\n")
    browser.click_button("Run tests")
    browser.wait_for(".tests .state.passed")
    browser.click_button("Stop")
    assert workspace.verdict() == "stopped"
    assert workspace.run(RIGHT) == "passed"


def test_a_return_visit_has_the_draft_and_starts_from_the_saved_boot(browser, host):
    workspace = Workspace(browser, host.url)
    assert workspace.run(RIGHT) == "passed"
    browser.wait_until(BOOT_IS_SAVED)
    browser.goto("about:blank")

    workspace = Workspace(browser, host.url)
    workspace.expect_code(RIGHT)
    browser.click_button("Run tests")
    assert workspace.verdict() == "passed"
    # This lists what came from a cache too.
    fetched = browser.evaluate("() => performance.getEntriesByType('resource').map(({ name }) => name)")
    assert [name for name in fetched if "/runtime/manifest-" in name]
    assert not [name for name in fetched if name.endswith(".bin")]


def test_leaving_while_a_draft_is_being_saved_blocks_no_later_page(browser, host):
    workspace = Workspace(browser, host.url)
    workspace.write("# kept")
    # Real keys cannot be timed to fall in the instant of leaving.
    type_and_leave = """(address) => {
        setInterval(() => document.execCommand("insertText", false, "!"), 1);
        setTimeout(() => location.assign(address), 100);
    }"""
    with browser.navigating():
        browser.evaluate(type_and_leave, f"{host.url}problems/double/")
    browser.wait_for(EDITOR)

    Workspace(browser, host.url)
    assert browser.text(EDITOR).startswith("# kept!")


def test_python_loads_on_going_back_to_a_page_that_was_left_while_it_loaded(browser, host):
    workspace = Workspace(browser, host.url)
    browser.goto(f"{host.url}problems/double/")
    browser.back()
    browser.wait_until("() => location.pathname.endsWith('/shares/')")
    workspace.wait_for_python()
    assert workspace.run(RIGHT) == "passed"


def test_a_page_that_has_let_go_of_the_storage_opens_it_again(browser, host):
    workspace = Workspace(browser, host.url)
    browser.evaluate("() => dispatchEvent(new PageTransitionEvent('pagehide', { persisted: true }))")
    assert workspace.run(RIGHT + "# later") == "passed"
    browser.wait_until(IS_IN_HISTORY, "# later")
