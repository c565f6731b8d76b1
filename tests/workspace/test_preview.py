"""What an author sees under `grader serve --reload`."""

import pytest
from playwright.sync_api import expect

from tests.support.authoring import append, edit
from tests.support.forms import write_forms
from tests.support.server import serve
from tests.support.workspace import axe_violations

pytestmark = pytest.mark.slow

PARAGRAPHS = "".join(f"\nParagraph {number}.\n" for number in range(80))


@pytest.fixture
def preview(context, tmp_path):
    course = write_forms(tmp_path / "course", "total")
    append(course / "problems/total/statement.md", PARAGRAPHS)
    append(course / "problems/total/starter.py", "# More.\n" * 120)
    with serve(tmp_path / "data", course, "--reload") as server:
        yield context.new_page(), f"{server.url}/problems/total/", course / "problems/total"


def wheel(page, over, pixels):
    over.hover()
    page.mouse.wheel(0, pixels)


def test_a_reload_keeps_the_panes_where_they_were(preview):
    page, address, folder = preview
    page.goto(address)
    statement, code = page.locator("#panel-problem"), page.locator(".cm-scroller").first
    expect(code).to_contain_text("# More.")
    for pane, pixels in ((statement, 900), (code, 700)):
        wheel(page, pane, pixels)
        expect(pane).to_have_js_property("scrollTop", pixels)
    edit(folder / "statement.md", "Paragraph 30.", "Changed $\\alhpa$.")
    expect(page.get_by_role("alert")).to_contain_text("Undefined control sequence")
    expect(statement).to_contain_text("Changed")
    expect(statement).to_have_js_property("scrollTop", 900)
    expect(code).to_have_js_property("scrollTop", 700)
    assert axe_violations(page) == []

    page.get_by_role("tab", name="History").click()
    edit(folder / "statement.md", "$\\alhpa$", "again")
    expect(page.get_by_text("No errors or warnings")).to_be_visible()
    expect(page.get_by_role("tab", name="History")).to_have_attribute("aria-selected", "true")


def test_a_narrow_page_stays_at_its_paragraph_and_shows_errors_there(preview):
    page, address, folder = preview
    page.set_viewport_size({"width": 400, "height": 700})
    page.goto(address)
    paragraph = page.get_by_text("Paragraph 50.")
    paragraph.scroll_into_view_if_needed()
    expect(page.get_by_text("No errors or warnings")).to_be_visible()
    before = paragraph.bounding_box()["y"]
    edit(folder / "statement.md", "Paragraph 70.", "Changed $\\alhpa$.")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    expect(paragraph).to_be_in_viewport()
    assert paragraph.bounding_box()["y"] == pytest.approx(before, abs=2)
