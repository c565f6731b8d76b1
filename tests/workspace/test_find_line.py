"""The button "Find the line", in real Pyodide on a static site."""

import pytest
from playwright.sync_api import expect

from tests.support.authoring import append
from tests.support.runtime_page import file_host
from tests.support.site import BY_MAXIMUM, RIGHT, grader_site, write_course
from tests.support.workspace import Workspace, axe_violations, new_context

pytestmark = pytest.mark.slow

WRONG = "def shares(x):\n    total = sum(x)\n    print('total', total)\n    return x * total\n"
# No small edit helps, and each candidate is slow.
HOPELESS = """\
import time
def shares(x):
    time.sleep(0.05)
    first = 'a'
    second = 'b'
    return {first: second}
"""
RECORD_MESSAGES = """
    window.heard = [];
    const parse = JSON.parse;
    JSON.parse = (text) => (window.heard.push(text), parse(text));
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("static")
    course = write_course(folder / "course")
    append(course / "problems/double/problem.toml", "[feedback]\nfind_line = false\n")
    grader_site(folder / "www", "--course", course)
    with file_host(folder / "www") as (address, _):
        yield address


@pytest.fixture(scope="module")
def student(browser, site):
    with new_context(browser) as context:
        yield Workspace(context.new_page(), site)


def finder(workspace):
    return workspace.page.get_by_role("region", name="Find the line")


def test_by_keyboard_and_offline_it_leads_to_the_line_until_the_code_changes(student):
    page = student.page
    assert student.run(WRONG) == "failed"
    page.context.set_offline(True)
    page.evaluate(f"() => {{ {RECORD_MESSAGES} }}")
    student.button("Find the line").press("Enter")
    expect(finder(student).get_by_role("status")).to_contain_text("Look at line 4.")
    page.context.set_offline(False)
    events = [text for text in page.evaluate("heard") if text.startswith('{"event"')]
    assert events and not any("total" in text for text in events)
    assert axe_violations(page) == []

    expect(student.button("Line 4")).to_be_focused()
    page.keyboard.press("Enter")
    expect(student.editor).to_be_focused()
    expect(page.locator(".cm-activeLine")).to_have_text("return x * total")
    page.keyboard.type(" ")
    expect(finder(student)).to_contain_text("Your code has changed since the search")
    expect(student.button("Line 4")).to_have_count(0)


def test_it_is_not_offered_after_a_pass_a_known_mistake_or_a_syntax_error(student):
    for code, verdict in ((RIGHT, "passed"), (BY_MAXIMUM, "failed"), ("def shares(:", "invalid")):
        student.run(code)
        expect(student.results).to_have_attribute("data-verdict", verdict)
        expect(finder(student)).to_have_count(0)


def test_stop_and_run_tests_end_a_search_and_a_search_in_vain_says_what_to_do(student):
    assert student.run(HOPELESS) == "failed"
    student.button("Find the line").click()
    expect(student.page.locator(".find-line progress[value]")).to_be_visible()
    student.button("Stop searching").click()
    expect(finder(student)).to_contain_text("The search was stopped.")

    student.button("Find the line").click()
    expect(student.page.locator(".find-line progress[value]")).to_be_visible()
    student.button("Run tests").click()
    expect(finder(student)).to_have_attribute("data-find-line", "offered")

    student.button("Find the line").click()
    expect(finder(student)).to_contain_text("No line stands out.")


def test_the_check_that_follows_an_edit_does_not_end_a_search(student):
    assert student.run(HOPELESS) == "failed"
    student.editor.press("End")
    student.page.keyboard.type(" ")
    student.page.keyboard.press("Backspace")
    student.button("Find the line").click()
    expect(finder(student)).to_contain_text("No line stands out.")


def test_an_instructor_can_switch_it_off(student, site):
    other = Workspace(student.page.context.new_page(), site, "double")
    assert other.run("def double(x):\n    return 3 * x\n") == "failed"
    expect(finder(other)).to_have_count(0)
