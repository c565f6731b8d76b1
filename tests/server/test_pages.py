"""The classroom's pages in Chromium, as an instructor and a student use them."""

from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from grader.course import load_course
from grader.server.storage.columns import utc_now
from grader.server.storage.database import open_database
from tests.support.arithmetic import ADVICE, RIGHT, SQUARE, UNSIGNED, days_from_now, replace_in, write_course
from tests.support.class_pages import check_page, follow, press, row_of, sign_in
from tests.support.classroom import enrol_all, hand_in
from tests.support.server import serve

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)>"
LATE = f"""
[[assignments]]
id = "hw1"
title = "Homework 1"
problems = ["double"]
due = {days_from_now(-0.5)}
late = {{ percent_per_day = 20 }}
"""


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    course = write_course(folder / "course", LATE)
    with open_database(folder / "data", None) as database:
        names = {"1": "Ana", "2": "Bo", "3": "Cy", "4": MARKUP, "5": "Di"}
        ana, bo, cy, odd, _ = enrol_all(database, names)
        (teacher,) = enrol_all(database, {"t": "Teacher"}, "instructor")
        # Cy had full marks before the tests changed.
        hand_in(database, load_course(course), cy.person, 4, code=UNSIGNED)
    replace_in(course / "problems/double/test_hidden.py", "-3), -6", "-4), -8")
    with serve(folder / "data", course, "--judges", 1) as server:
        for member, code in [(ana, RIGHT), *[(bo, SQUARE)] * 3, (odd, f"print({MARKUP!r})\n{UNSIGNED}")]:
            server.submit("double", code, token=member.token)
        yield SimpleNamespace(url=server.url, ana=ana, bo=bo, odd=odd, teacher=teacher)


def test_an_extension_takes_a_students_penalty_away(page, ours):
    sign_in(page, ours, ours.teacher)
    assert row_of(page, "Ana")[-3:] == ["late", "8", "8"]
    check_page(page)
    follow(page, "Ana")
    check_page(page)
    form = page.locator("form", has_text="Save extension")
    form.get_by_label("New due time").fill(f"{utc_now().year + 1}-06-01T23:59")
    form.get_by_label("Reason").fill("In hospital")
    form.get_by_role("button").click()
    expect(page.get_by_text("Extension: In hospital")).to_be_visible(timeout=90_000)
    page.get_by_role("button", name="Sign out").click()
    page.get_by_role("heading", name="Sign in").wait_for()

    sign_in(page, ours, ours.ana)
    page.goto(f"{ours.url}/class/")
    assert row_of(page, "Problem double")[-3:] == ["10", "/", "10"]
    assert "01 Jun" in page.locator(".terms").inner_text()
    check_page(page)
    follow(page, "History")
    assert "Passed" in row_of(page, "Problem double")


def test_staff_see_who_is_stuck_on_what_and_can_override(page, ours):
    sign_in(page, ours, ours.teacher)
    follow(page, "Results", "Problem double")
    bars = [" ".join(text.split()) for text in page.locator(".chart li").all_inner_texts()]
    assert "A negative number stays negative. 2 still, 2 ever" in bars
    assert f"{ADVICE} 1 still, 1 ever" in bars
    assert row_of(page, "stuck")[:3] == ["Bo", "stuck", "3"]
    assert page.locator("h3:has-text('Never submitted') + ul").inner_text() == "Di"
    check_page(page)

    follow(page, "Bo")
    form = page.locator("form", has_text="Save override")
    form.get_by_label("Points").fill("6.5")
    form.get_by_label("Reason").fill("Explained it in person")
    form.get_by_role("button").click()
    page.get_by_text("Set by an instructor").wait_for()
    follow(page, "Log")
    assert "4 → 6.5. Reason: Explained it in person Bo Teacher" in " ".join(row_of(page, "Override"))


def test_a_students_name_code_and_output_stay_text(page, ours):
    sign_in(page, ours, ours.teacher)
    follow(page, MARKUP)
    page.locator("a[href^='/class/submissions/']").first.click()
    assert MARKUP in page.locator(".code").inner_text()
    assert page.locator("h3 + pre").inner_text().strip() == MARKUP
    assert page.locator("main img").count() == 0
    check_page(page)


def test_a_regrade_shows_the_marks_that_would_change_and_then_applies(page, ours):
    sign_in(page, ours, ours.teacher)
    page.goto(f"{ours.url}/class/problems/double/regrade")
    page.get_by_role("button", name="Start a regrade").click()
    page.get_by_role("heading", name="Marks that would change: 1").wait_for()
    assert row_of(page, "Cy") == ["Cy", "falls", "8", "6"]
    follow(page, "Gradebook")
    assert row_of(page, "Cy")[-1] == "8"
    page.go_back()
    page.get_by_role("button", name="Apply").click()
    page.get_by_text("Regrade applied").wait_for()
    follow(page, "Gradebook")
    assert row_of(page, "Cy")[-1] == "6"


def test_a_roster_is_imported_and_its_links_downloaded(page, ours):
    sign_in(page, ours, ours.teacher)
    follow(page, "People")
    check_page(page)
    roster = "ID;Name;E-mail\r\n00123;Zoë;zoe@example.edu\r\n".encode("utf-8-sig")
    page.locator("[type=file]").set_input_files(
        {"name": "class.csv", "mimeType": "text/csv", "buffer": roster}
    )
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Apply").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download links").click()
    _, only = download.value.path().read_text(encoding="utf-8-sig").splitlines()
    assert only.startswith("00123,Zoë,zoe@example.edu,")
    page.goto(only.rpartition(",")[2])
    assert page.get_by_role("heading").inner_text() == "Welcome, Zoë"


def test_unknown_columns_are_chosen_in_the_page_and_an_export_warns(page, ours):
    sign_in(page, ours, ours.teacher)
    follow(page, "People")
    upload = {"name": "class.csv", "mimeType": "text/csv", "buffer": b"Tunnus;Nimi\n007;Aino"}
    page.locator("[type=file]").set_input_files(upload)
    press(page, "Preview")
    check_page(page)
    page.get_by_role("combobox", name="Id").select_option(label="Tunnus")
    page.get_by_label("Full name").select_option(label="Nimi")
    press(page, "Preview", "Apply")
    assert row_of(page, "Aino")[3] == "007"
    follow(page, "Gradebook", "Canvas CSV…")
    expect(page.get_by_role("alert")).to_contain_text("can erase a mark")
    check_page(page)
    follow(page, "Homework 1")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert "Ana" in download.value.path().read_text() and "Aino" not in download.value.path().read_text()
