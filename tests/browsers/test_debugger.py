"""The debugger in Firefox and WebKit."""

import pytest
from selenium.webdriver import Keys

from tests.support.webdriver_workspace import Workspace

pytestmark = pytest.mark.slow

SAYS = "(selector, text) => document.querySelector(selector)?.textContent.includes(text)"


def test_a_failure_is_stepped_through_and_deep_recursion_is_cut_short(browser, host):
    workspace = Workspace(browser, host.url)
    code = "def shares(x):\n    whole = x.sum() * 0\n    return x / whole\n"
    assert workspace.run(code) == "failed"
    browser.click_button("Step through")
    browser.wait_until(SAYS, ".narration", "shares is called")
    assert "Line 3 made the first infinity, in x / whole." in browser.text(".landmarks")
    browser.press(Keys.ARROW_RIGHT, Keys.SHIFT + Keys.ARROW_RIGHT)
    browser.wait_until(SAYS, ".narration", "Line 2 set whole = 0.0. Line 3 runs next.")
    browser.click_button("Back")
    browser.wait_until(SAYS, ".narration", "Line 2 runs next.")

    workspace.write("def shares(x):\n    return shares(x)\n")
    browser.click_button("Record again")
    browser.wait_until(SAYS, ".landmarks", "calls deep")
    browser.press(Keys.END)
    browser.wait_until(SAYS, ".variables", "float64")
    browser.press(Keys.ESCAPE)
    browser.wait_until("() => !document.querySelector('.debugger')")
    assert workspace.run("def shares(x):\n    return x / x.sum()\n") == "passed"
