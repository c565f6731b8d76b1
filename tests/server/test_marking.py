"""Marking by hand, questions, groups of the same mistake and similar code: by HTTP and in Chromium."""

import json
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.support.arithmetic import RIGHT, SQUARE, UNSIGNED, replace_in, write_course
from tests.support.class_pages import check_page, follow, hidden_fields, press, sign_in, words_of
from tests.support.classroom import enrol
from tests.support.server import eventually, serve

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)>"
SLUGS = ("double", "keyed", "raced", "grouped")
ALSO_UNSIGNED = "# by Cy\ndef double(number):\n    size = abs(number)\n    return size + size\n"
ZERO_IF_NEGATIVE = "def double(x):\n    return max(0, 2 * x)\n"
LONG = """
def double(x):
    total, steps = 0, []
    for digit in str(abs(x))[::-1]:
        steps.append(int(digit) * 10 ** len(steps))
    while steps:
        total += 2 * steps.pop()
    return total if x >= 0 else -total
"""


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    folder = tmp_path_factory.mktemp("marking")
    course, data = write_course(folder / "course", slugs=SLUGS), folder / "data"
    roles = {
        "teacher": "instructor",
        "tutor": "assistant",
        "ana": "student",
        "bo": "student",
        "cy": "student",
    }
    members = {name: enrol(data, name, role) for name, role in roles.items()}
    with serve(data, course, "--judges", 1) as server:

        def ask(member, path, form=None, status=200):
            answer = server.client.request(
                "GET" if form is None else "POST", path, data=form, headers=member.headers
            )
            assert answer.status_code == status, answer.text
            return answer

        def hand_in(member, slug, code):
            body = {"problem": slug, "code": code}
            return server.client.post(
                "/api/v1/submissions?wait=120", json=body, headers=member.headers
            ).json()

        def make_rubric(slug, **settings):
            ask(members["teacher"], f"/class/problems/{slug}/marking/rubric", {"points": 5, **settings}, 303)
            for title, points in (("Clear names", 3.25), (MARKUP, 1)):
                ask(
                    members["teacher"],
                    f"/class/problems/{slug}/marking/item",
                    {"title": title, "points": points},
                    303,
                )

        yield SimpleNamespace(
            url=server.url,
            data=data,
            course=course,
            ask=ask,
            hand_in=hand_in,
            make_rubric=make_rubric,
            **members,
        )


def item_ids(page):
    return [part.split('"')[0] for part in page.text.split('name="item" value="')[1:]]


def test_students_see_nothing_until_it_is_released_and_an_item_changes_everyone(ours):
    ours.make_rubric("double")
    work = ours.hand_in(ours.ana, "double", RIGHT)["id"]
    sheet = f"/class/marking/{work}"
    first, _ = item_ids(ours.ask(ours.tutor, sheet))
    ours.ask(ours.tutor, f"{sheet}/comments", {"revision": 0, "line": 2, "text": "Why not `2 * x`?"}, 303)
    ours.ask(ours.tutor, sheet, {"revision": 0, "item": first}, 303)
    assert ",13.25," in ours.ask(ours.teacher, "/api/v1/marks").text

    def seen():
        paths = ("/class/", "/class/account/data.json", f"/class/submissions/{work}", "/api/v1/me")
        text = "".join(ours.ask(ours.ana, path).text for path in paths)
        return [words for words in ("Why not", "Clear names", "13.25", "Rubric") if words in text]

    assert seen() == []
    ours.ask(ours.tutor, "/class/problems/double/marking/release", {"released": True}, 403)
    ours.ask(ours.teacher, "/class/problems/double/marking/release", {"released": True}, 303)
    assert len(seen()) == 4
    ours.ask(ours.bo, f"/class/submissions/{work}", status=404)
    ours.ask(
        ours.teacher,
        "/class/problems/double/marking/item",
        {"item": first, "title": "Names", "points": 9},
        303,
    )
    assert "13.25 → 15. A rubric item changed" in words_of(ours.ask(ours.ana, "/class/"))


def test_two_markers_get_different_students_and_never_overwrite_each_other(ours):
    ours.make_rubric("raced")
    for member in (ours.ana, ours.bo):
        ours.hand_in(member, "raced", RIGHT)
    one, other = (
        ours.ask(marker, "/class/problems/raced/marking/next", {}, 303).headers["Location"]
        for marker in (ours.tutor, ours.teacher)
    )
    assert one != other
    late = ours.ask(ours.teacher, one)
    assert "Tutor is marking this now" in late.text
    first, second = item_ids(late)
    ours.ask(ours.tutor, one, {"revision": 0, "item": first}, 303)
    refused = ours.ask(ours.teacher, one, hidden_fields(late.text) | {"item": second}, 409)
    assert (
        "Tutor has marked this since you opened it" in refused.text
        and "They ticked: Clear names." in refused.text
    )
    assert "Marked by Tutor 3.25" in words_of(ours.ask(ours.teacher, "/class/problems/raced/marking"))
    ours.ask(ours.teacher, one, hidden_fields(refused.text) | {"item": second}, 303)
    assert "Marked by Teacher 1" in words_of(ours.ask(ours.teacher, "/class/problems/raced/marking"))


def test_marking_by_keyboard_and_a_question_with_its_answer(page, ours):
    ours.make_rubric("keyed", anonymous=True)
    for member in (ours.ana, ours.bo):
        ours.hand_in(member, "keyed", RIGHT)
    sign_in(page, ours, ours.teacher)
    follow(page, "Results", "Problem keyed", "Marking")
    check_page(page)
    press(page, "Mark the next")

    def keys(*names):
        page.wait_for_load_state()
        for name in names[:-1]:
            page.keyboard.press(name)
        with page.expect_navigation():
            page.keyboard.press(names[-1])

    page.wait_for_load_state()
    assert "Ana" not in page.content() and "Bo" not in page.locator("main").inner_text()
    page.keyboard.type(f"1jc**Good** {MARKUP} [x](javascript:alert(1))")
    keys("Control+Enter")
    expect(page.locator("#rubric-mark")).to_have_text("3.25")
    check_page(page)
    keys("n")
    keys("1", "2", "j", "r", "ArrowDown", "Control+Enter")
    keys("n")
    expect(page.get_by_text("Marked: 2 of 2")).to_be_visible()
    press(page, "Release to students")

    sign_in(page, ours, ours.bo)
    page.goto(f"{ours.url}/class/")
    page.get_by_role("listitem").filter(has_text="staff have commented").get_by_role("link").click()
    expect(page.locator(".code .comment")).to_contain_text(f"on line 2 Good {MARKUP} [x]")
    assert page.locator("main img, .comment a").count() == 0
    page.get_by_label("Your message").fill(f"Look again {MARKUP}")
    press(page, "Request a review")
    check_page(page)

    sign_in(page, ours, ours.tutor)
    follow(page, "Inbox")
    check_page(page)
    follow(page, "Read and answer")
    page.get_by_label("Your answer").fill("It stands.")
    press(page, "Answer")
    expect(page.get_by_text("oldest first: 0")).to_be_visible()
    assert "answered" in ours.ask(ours.bo, "/class/").text


def test_advice_reaches_those_who_fail_alike_and_nobody_else(page, ours, grader):
    codes = [(ours.ana, UNSIGNED), (ours.cy, ALSO_UNSIGNED), (ours.bo, ZERO_IF_NEGATIVE), (ours.bo, SQUARE)]
    handed = [(member, ours.hand_in(member, "grouped", code)["id"]) for member, code in codes]

    def advised():
        reports = (ours.ask(member, f"/api/v1/submissions/{key}").json()["report"] for member, key in handed)
        return [report.get("advice") for report in reports]

    sign_in(page, ours, ours.teacher)
    follow(page, "Results", "Problem grouped", "Same mistakes")
    largest = page.locator("section.card").first
    expect(largest).to_contain_text("2 students")
    expect(largest).to_contain_text("return 2 * abs(x)")
    expect(largest).to_contain_text("double(-3)")
    largest.get_by_label("Advice").fill(advice := f"Keep the sign {MARKUP}.")
    with page.expect_navigation():
        largest.get_by_role("button", name="Save advice").click()
    check_page(page)
    assert advised() == [advice, advice, None, None]
    assert ours.hand_in(ours.bo, "grouped", ALSO_UNSIGNED)["report"]["advice"] == advice
    exported = ours.ask(ours.teacher, f"/class/problems/grouped/groups/{handed[1][1]}/mistake.py").text
    assert "by Cy" not in exported
    (ours.course / "reference/grouped/mistakes/unsigned.py").write_text(exported)
    (ours.course / "try.py").write_text(UNSIGNED)
    graded = grader("grade", "grouped", ours.course / "try.py", "--course", ours.course, "--json", status=1)
    assert json.loads(graded.stdout)["hint"] == advice
    assert "abs(" not in ours.ask(ours.bo, "/problems/grouped/tests.json").text

    sign_in(page, ours, ours.bo)
    page.goto(f"{ours.url}/problems/grouped/")
    results = page.get_by_role("region", name="Results")
    for code, count in (
        ("def double(y):\n    return abs(y * 2)", 1),
        ("def double(y):\n    return 2 * y * (y > 0)", 0),
    ):
        page.locator(".cm-content").fill(code)
        page.get_by_role("button", name="Run tests").click()
        expect(page.locator("[data-verdict=failed]:not([data-changed])")).to_contain_text(
            "Practice", timeout=180_000
        )
        assert results.get_by_text(advice).count() == count

    replace_in(ours.course / "problems/grouped/test_hidden.py", "-3), -6", "-4), -8")
    ours.ask(ours.teacher, "/api/v1/course/load", {})
    regrade = "/class/problems/grouped/regrade"
    ours.ask(ours.teacher, regrade, {}, 303)
    eventually(lambda: "Marks that would change" in ours.ask(ours.teacher, regrade).text)
    ours.ask(ours.teacher, f"{regrade}/apply", {"previewed": 1}, 303)
    assert advised() == [advice, advice, None, None]


def test_similar_code_is_shown_side_by_side(page, ours, grader):
    ours.hand_in(ours.cy, "double", LONG)
    ours.hand_in(ours.bo, "double", f"# {MARKUP}\n" + LONG.replace("steps", "parts"))
    sign_in(page, ours, ours.tutor)
    follow(page, "Results", "Problem double", "Similar code")
    press(page, "Compare")
    page.get_by_role("link", name=" and ").first.wait_for()
    expect(page.get_by_text("too short to judge")).to_be_visible()
    check_page(page)
    page.get_by_role("link", name=" and ").first.click()
    expect(page.locator("mark", has_text="while ")).to_have_count(2)
    expect(page.get_by_text("Received")).to_have_count(2)
    check_page(page)
    first, *_ = json.loads(grader("similar", "double", "--data", ours.data, "--json").stdout)
    assert {first["a"], first["b"]} == {"bo", "cy"}
