"""The page before Python has loaded: layout, keyboard, completion, files and hints."""

import pytest
from playwright.sync_api import expect

from tests.support.site import RIGHT, STARTER
from tests.support.workspace import Workspace, axe_violations

pytestmark = pytest.mark.slow


def boxes(page):
    return (page.locator(pane).bounding_box() for pane in (".reading-pane", ".code-pane", ".output-pane"))


def test_readable_and_editable_while_python_loads(workspace):
    page = workspace.page
    expect(page.get_by_role("heading", level=1)).to_have_text("Shares of a whole")
    expect(page.locator(".katex")).to_be_visible()
    expect(page.get_by_role("img", name="A pie")).to_have_js_property("naturalWidth", 20)
    expect(workspace.results.get_by_role("listitem")).to_contain_text(["One part is", "Three parts add"])
    workspace.expect_code(STARTER)
    workspace.write(RIGHT)
    workspace.expect_code(RIGHT)
    expect(page.get_by_role("progressbar", name="Loading Python")).to_be_visible()
    expect(page.locator("[data-verdict]")).to_have_count(0)


def test_authors_html_stays_text(workspace):
    expect(workspace.page.get_by_text("<script>window.injected = true</script>")).to_be_visible()
    expect(workspace.page.get_by_role("link", name="Arrays <b>101</b>")).to_be_visible()


def test_panes_sit_side_by_side_and_resize(workspace):
    page = workspace.page
    statement, code, _ = boxes(page)
    assert statement["y"] == code["y"] and statement["x"] + statement["width"] < code["x"]

    page.get_by_role("separator", name="Width").hover()
    page.mouse.down()
    page.mouse.move(760, 300)
    page.mouse.up()
    page.get_by_role("separator", name="Height").press("ArrowDown")
    workspace.reload()
    _, moved, _ = boxes(page)
    assert moved["x"] == pytest.approx(760, abs=15)
    assert moved["height"] > code["height"]


def test_a_phone_stacks_the_panes(workspace):
    page = workspace.page
    page.set_viewport_size({"width": 320, "height": 640})
    statement, code, output = boxes(page)
    assert statement["y"] + statement["height"] < code["y"] < output["y"]
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.get_by_role("link", name="Go to the code").click()
    expect(workspace.editor).to_be_in_viewport()
    assert axe_violations(page) == []


def test_theme_follows_the_system_until_one_is_chosen(workspace):
    page = workspace.page
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(14, 16, 22)")
    page.get_by_role("button", name="Switch to the light theme").click()
    workspace.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(244, 245, 248)")


def test_tabbing_passes_through_the_editor(workspace):
    keyboard = workspace.page.keyboard
    reached = []
    while "Run tests" not in reached and len(reached) < 30:
        keyboard.press("Tab")
        reached.append(
            workspace.page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.innerText")
        )
    assert reached[0] == "Skip to the editor"
    assert reached[-4:] == ["Reset", "Your code", "Stop", "Run tests"]
    workspace.expect_code(STARTER)


def test_tab_indents_while_editing_and_leaves_after_escape(workspace):
    keyboard = workspace.page.keyboard
    workspace.write("x")
    keyboard.press("Enter")
    keyboard.press("Tab")
    keyboard.type("1")
    workspace.expect_code("x\n    1")
    keyboard.press("Escape")
    keyboard.press("Tab")
    expect(workspace.button("Stop")).to_be_focused()


def test_arrow_keys_move_between_tabs(workspace):
    workspace.page.get_by_role("tab", name="Problem").press("ArrowLeft")
    expect(workspace.page.get_by_role("tab", name="Solution", selected=True)).to_be_focused()


def test_completion(workspace):
    page = workspace.page
    for before, typed, name in [
        ("", "np.searchso", "searchsorted"),
        ("", "np.linalg.nor", "norm"),
        ("import numpy as xp\n", "xp.cumsu", "cumsum"),
        ("", "rng.integ", "integers"),
        ("", "x[1:].argm", "argmax"),
        ("running_total = 0\n", "runni", "running_total"),
        ("class A:\n  def f(self):\n    self.leaves = 0\n    ", "self.lea", "leaves"),
    ]:
        workspace.write(before + "\n")
        page.keyboard.type(typed)
        page.keyboard.press("Control+Space")
        expect(page.get_by_role("option", selected=True)).to_have_text(name)
        page.keyboard.press("Tab")
        expect(workspace.editor).to_contain_text(typed[: typed.rfind(".") + 1] + name)


def upload(workspace, name, content):
    with workspace.page.expect_file_chooser() as chooser:
        workspace.button("Upload").click()
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})


def test_a_windows_file_uploads_and_downloads_clean(workspace):
    code = "# β\n" + RIGHT
    upload(workspace, "mine.py", code.replace("\n", "\r\n").encode("utf-8-sig"))
    workspace.expect_code(code)
    with workspace.page.expect_download() as download:
        workspace.button("Download").click()
    assert download.value.suggested_filename == "shares.py"
    assert download.value.path().read_bytes() == code.encode()


def test_an_unfit_upload_is_refused_and_loses_nothing(workspace):
    workspace.write(RIGHT)
    for name, content, cause in [
        ("wide.py", RIGHT.encode("utf-16"), "is not UTF-8"),
        ("latin.py", "# Zoë".encode("cp1252"), "is not UTF-8"),
        ("<b>big.py", b"#" * (256 * 1024 + 1), "is larger than the limit of 256 KiB"),
        ("work.ipynb", b'{"cells": []}', "has no code cell"),
        ("cut.ipynb", b'{"cells": [', "is not a readable notebook"),
        ("blank.py", b"", "is empty"),
    ]:
        upload(workspace, name, content)
        expect(workspace.page.get_by_text(f"{name} {cause}")).to_be_visible()
        workspace.expect_code(RIGHT)


def test_hints_open_one_at_a_time_and_stay_open(workspace):
    panel = workspace.tab("Hints")
    expect(panel).not_to_contain_text("Add up")
    workspace.button("Show hint 1 of 2").click()
    expect(panel.locator(".katex")).to_be_visible()
    workspace.reload()
    expect(workspace.tab("Hints")).to_contain_text("Add up")
    expect(panel).not_to_contain_text("Then divide")
    workspace.button("Show hint 2 of 2").click()
    expect(panel).to_contain_text("Then divide")
    assert axe_violations(workspace.page) == []


def test_the_list_is_in_teaching_order_and_says_what_is_next(context, root):
    page = context.new_page()
    page.goto(root)
    expect(page.get_by_role("heading", level=2)).to_have_text(["Warm-up", "Onward", "Labs"])
    expect(page.locator(".problems li")).to_have_text(["Shares of a wholeeasy", "Twice as muchhard"])
    expect(page.get_by_role("link", name="Start")).to_have_attribute("href", "./problems/shares/")

    Workspace(page, root, "double").write("def double(x): ...")
    page.get_by_role("link", name="All problems").click()
    expect(page.locator(".problems li").last).to_contain_text("In progress")
    expect(page.get_by_role("link", name="Continue")).to_have_attribute("href", "./problems/double/")
    assert axe_violations(page) == []
