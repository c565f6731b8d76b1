"""On small screens, what a run found is in view without scrolling, and so is Stop."""

import pytest
from playwright.sync_api import expect

from tests.support.site import BY_MAXIMUM, ENDLESS, RIGHT
from tests.support.workspace import Workspace, new_context

pytestmark = pytest.mark.slow

LAPTOP, PHONE = {"width": 1366, "height": 650}, {"width": 360, "height": 640}


@pytest.fixture(scope="module")
def loaded(browser, root):
    with new_context(browser) as context:
        yield Workspace(context.new_page(), root)


def expect_uncovered(element):
    expect(element).to_be_in_viewport(ratio=0.99)
    assert element.evaluate("""(element) => {
        const { left, bottom } = element.getBoundingClientRect();
        return element.contains(document.elementFromPoint(left + 10, bottom - 3));
    }""")


@pytest.mark.parametrize("screen", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_the_hint_the_call_and_both_values_are_in_view(loaded, screen):
    loaded.page.set_viewport_size(screen)
    assert loaded.run(BY_MAXIMUM) == "failed"
    for part in (".verdict", ".diagnosis", ".call", ".got", ".expected"):
        expect_uncovered(loaded.results.locator(part))


def test_the_editor_gets_its_height_back_when_the_student_returns_to_it(loaded):
    loaded.page.set_viewport_size(LAPTOP)
    pane = loaded.page.locator(".code-pane")
    assert loaded.run(RIGHT) == "passed"
    usual = pane.bounding_box()["height"]
    assert loaded.run(BY_MAXIMUM) == "failed"
    assert pane.bounding_box()["height"] < usual
    loaded.editor.click()
    assert pane.bounding_box()["height"] == usual
    expect_uncovered(loaded.results.locator(".expected"))


def test_a_new_result_starts_at_its_top(loaded):
    loaded.page.set_viewport_size(LAPTOP)
    assert loaded.run("print('\\n' * 80)\n" + BY_MAXIMUM) == "failed"
    loaded.results.hover()
    loaded.page.mouse.wheel(0, 5000)
    expect(loaded.results.locator(".verdict")).not_to_be_in_viewport()
    loaded.tab("Scratch")
    assert loaded.run("print('\\n' * 80)\n" + RIGHT) == "passed"
    expect_uncovered(loaded.results.locator(".verdict"))


def test_stop_stays_in_view_on_a_phone(loaded):
    loaded.page.set_viewport_size(PHONE)
    loaded.write(ENDLESS)
    loaded.button("Run tests").click()
    for place in (None, 0, 10_000):
        if place is not None:
            loaded.page.evaluate("top => scrollTo(0, top)", place)
        expect_uncovered(loaded.button("Stop"))
    loaded.button("Stop").click()
    assert loaded.verdict() == "stopped"
