"""Running the tests on a static site's page, in Firefox and WebKit."""

from selenium.webdriver import Keys

from tests.support.faulty_host import cut, drop, status
from tests.support.site import BY_MAXIMUM, ENDLESS, RIGHT
from tests.support.webdriver_workspace import BOOT_IS_SAVED, Workspace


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
