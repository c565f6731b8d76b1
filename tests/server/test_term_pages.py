"""A term in Chromium: an instructor with no shell, and a student in an exam."""

import re
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from grader.server.storage.columns import utc_now
from tests.support.arithmetic import RIGHT, SQUARE, days_from_now, write_course
from tests.support.class_pages import check_page, follow, press, row_of, sign_in
from tests.support.classroom import enrol
from tests.support.server import serve

pytestmark = pytest.mark.slow

POLICY = f"""
late_days = 2
[[assignments]]
id = "old"
title = "Warm-up"
problems = ["closed"]
due = {days_from_now(-9)}

[[assignments]]
id = "hw1"
title = "Homework 1"
problems = ["double"]
due = {days_from_now(-2.5)}
late = {{ percent_per_day = 10 }}

[[assignments]]
id = "midterm"
title = "Midterm"
problems = ["timed"]
exam_minutes = 60
hints = false
"""
NEXT_YEAR = utc_now().year + 1


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    folder = tmp_path_factory.mktemp("term")
    course, data = (
        write_course(folder / "course", POLICY, ("closed", "double", "free", "timed")),
        folder / "data",
    )
    teacher = enrol(data, "teacher", "instructor")
    ana, bo = enrol(data, "ana", section="Lab 1"), enrol(data, "bo", section="Lab 2")
    with serve(data, course, "--judges", 1) as server:
        server.submit("free", RIGHT, token=ana.token)
        yield SimpleNamespace(url=server.url, teacher=teacher, ana=ana, bo=bo)


def test_an_assignment_is_made_published_and_moved(page, ours):
    sign_in(page, ours, ours.teacher)
    follow(page, "Assignments", "New assignment")
    page.get_by_label("Title").fill("Homework <2>")
    page.get_by_label("Id, such as").fill("hw2")
    page.get_by_label("Problem free", exact=True).check()
    page.get_by_label("Points for Problem free").fill("12.5")
    page.get_by_label("Opens", exact=True).fill(f"{NEXT_YEAR}-07-01T09:00")
    page.get_by_label("Due", exact=True).fill(f"{NEXT_YEAR}-06-01T23:59")
    page.get_by_text("Other dates for a section").click()
    page.get_by_label("Due for Lab 2").fill(f"{NEXT_YEAR}-06-03T23:59")
    press(page, "Preview")
    expect(page.get_by_role("alert")).to_contain_text("must be in that order")
    check_page(page)
    page.get_by_label("Opens", exact=True).fill("")
    press(page, "Preview", "Apply")
    card = page.get_by_role("region", name="Homework <2>")
    expect(card).to_contain_text(re.compile(f"Draft.*Lab 2.*03 Jun {NEXT_YEAR}, 23:59", re.DOTALL))
    check_page(page)
    press(page, "Publish…")
    assert row_of(page, "Ana")[-2:] == ["–", "12.5"]
    check_page(page)
    press(page, "Apply")
    with page.expect_navigation():
        card.get_by_role("button", name="Move up").click()
    card.get_by_role("link", name="Extensions").click()
    check_page(page)
    follow(page, "Gradebook")
    assert re.search("Homework <2>.*Midterm", page.locator("thead").inner_text(), re.DOTALL)


def test_a_student_sees_what_is_open_and_what_it_would_earn(page, ours):
    sign_in(page, ours, ours.bo)
    rows = page.get_by_role("region", name="Assignments").get_by_role("listitem")
    expect(rows.nth(0)).to_contain_text(re.compile(r"Warm-up.*Closed.*20\d\d"))
    expect(rows.nth(1)).to_contain_text(re.compile("Homework 1.*Late"))
    expect(page.locator(".next-up")).to_contain_text("Problem double")
    check_page(page)
    follow(page, "Start")
    expect(page.locator(".terms")).to_contain_text("A pass now earns 9 of 10 points, using 2 late days")


def test_an_exam_shows_its_clock_and_no_hint_and_holds_the_result(page, ours):
    sign_in(page, ours, ours.ana)
    follow(page, "Go to the exam")
    check_page(page)
    press(page, "Start the exam")
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"0:5\d:\d\d left"), timeout=60_000)
    page.locator(".cm-content").fill(SQUARE)
    results = page.get_by_role("region", name="Results")
    page.get_by_role("button", name="Run tests").click()
    expect(results).to_contain_text("2 of 3 tests passed", timeout=180_000)
    assert "Hint" not in results.inner_text()
    page.get_by_role("button", name="Submit").click()
    expect(results).to_contain_text("Secret tests and marks are held", timeout=90_000)
    page.goto(f"{ours.url}/class/")
    assert row_of(page, "Problem timed")[-5:] == ["Handed", "in", "Held", "/", "10"]
    expect(page.get_by_role("timer")).to_contain_text("left")
    check_page(page)


def test_an_instructor_views_as_a_student_and_stops(page, ours):
    sign_in(page, ours, ours.teacher)
    follow(page, "Bo")
    press(page, "View as this student")
    check_page(page)
    follow(page, "Problem double")
    expect(page.get_by_role("form", name="Viewing as")).to_contain_text("Bo")
    expect(page.get_by_role("button", name="Submit")).to_be_disabled()
    press(page, "Stop viewing")
    follow(page, "Bo", "Revoke all sign-ins…")
    expect(page.get_by_role("heading")).to_have_text("Revoke all sign-ins?")


def test_back_after_signing_out_lets_nobody_in(page, ours):
    sign_in(page, ours, ours.teacher)
    press(page, "Sign out")
    for _ in range(2):
        page.go_back()
        assert "/link/" not in page.url
        assert page.get_by_role("button", name="Sign in").count() == 0
    assert page.request.get(f"{ours.url}/api/v1/me").status == 401
