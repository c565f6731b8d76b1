"""course.toml and the edits that are made in the page, together."""

import tomllib

import pytest

from grader.course import CourseError, load_course
from grader.server.classroom import people, policy_text
from grader.server.classroom.policy_changes import Change, changed
from grader.server.classroom.policy_document import PolicyDocument
from grader.server.errors import Refusal
from grader.server.web.pages import assignment_form
from tests.support.arithmetic import write_course

SLUGS = ("a", "b", "c", "d")
ONE = '[[assignments]]\nid = "hw1"\nproblems = ["a"]\ndue = 2030-03-02\nattempts = 3\n'
EVERYTHING = """
late_days = 2
[[assignments]]
id = "hw1"
title = 'Ünïcode "quoted" \\ title'
problems = { a = 2.5, b = 10 }
bonus = ["b"]
opens = 2030-03-01T09:00:30
due = 2030-03-12
closes = 2030-03-20T12:00:00Z
late = { percent = 5, percent_per_day = 0.5, grace_minutes = 3 }
sections = { "Lab 1.a" = { due = 2030-03-14 }, "Mon, Wed" = { opens = 2030-03-02 } }
max_late_days = 0
attempts = 4
[[assignments]]
id = "exam"
problems = ["c"]
exam_minutes = 50
hints = false
published = false
[[assignments]]
id = "free"
problems = ["d"]
due = 2030-05-05
late = {}
hold_results = true
"""
LATER = "2030-04-01T12:00:00Z"


@pytest.fixture
def course(tmp_path):
    return lambda text: load_course(write_course(tmp_path, text, SLUGS))


def edit(document, key="hw1", **values):
    return changed(document, Change(kind="edit", key=key, values=values))


def conflicts(document):
    return {each.key: each.is_conflict for each in document.differences()}


def test_the_file_still_decides_what_the_page_has_not_touched(course):
    document = edit(PolicyDocument().with_file(course(ONE)), due=LATER)
    document = document.with_file(course(ONE.replace("= 3", "= 5")))
    (terms,) = document.policy().assignments
    assert (terms.due.month, terms.attempts, conflicts(document)) == (4, 5, {"hw1": False})


@pytest.mark.parametrize(("choice", "month", "left"), [("use file", 5, {}), ("keep page", 4, {"hw1": False})])
def test_a_conflict_stands_until_an_instructor_settles_it(course, choice, month, left):
    moved = course(ONE.replace("03-02", "05-02"))
    document = edit(PolicyDocument().with_file(course(ONE)), due=LATER).with_file(moved)
    document = edit(document, attempts=9).with_file(moved)
    assert (document.policy().assignments[0].due.month, conflicts(document)) == (4, {"hw1": True})
    document = changed(document, Change(kind=choice, key="hw1")).with_file(moved)
    assert (document.policy().assignments[0].due.month, conflicts(document)) == (month, left)


def test_neither_side_can_drop_the_others_assignment_in_silence(course):
    start = PolicyDocument().with_file(course(ONE))
    assert start.with_file(course("")).policy().assignments == []
    kept = edit(start, attempts=9).with_file(course("")).with_file(course(""))
    assert ([each.points for each in kept.policy().assignments], conflicts(kept)) == (
        [{"a": 10}],
        {"hw1": True},
    )
    deleted = changed(start, Change(kind="delete", key="hw1")).with_file(course(ONE.replace("= 3", "= 5")))
    assert (deleted.policy().assignments, conflicts(deleted)) == ([], {"hw1": True})


def test_an_assignment_keeps_its_key_when_ids_change_or_swap(course):
    two = ONE + '[[assignments]]\nid = "hw2"\nproblems = ["b"]\n'
    document = PolicyDocument().with_file(course(two))
    shifted = (
        two.replace("hw2", "hw3").replace("hw1", "hw2") + '[[assignments]]\nid = "hw1"\nproblems = ["c"]'
    )
    keys = {each.id: each.key for each in document.with_file(course(shifted)).policy().assignments}
    assert (keys["hw2"], keys["hw3"]) == ("hw1", "hw2") and keys["hw1"] not in ("hw1", "hw2")


def test_the_export_is_a_file_that_agrees_with_the_page(course, tmp_path):
    document = edit(PolicyDocument().with_file(course(EVERYTHING)), attempts=7, id="first")
    text = policy_text.as_toml(document)
    assert tomllib.loads(text)["late_days"] == 2
    (tmp_path / "course.toml").write_text(text, encoding="utf-8")
    again = document.with_file(load_course(tmp_path))
    assert again.policy() == document.policy() and conflicts(again) == {}


def test_a_form_that_is_sent_as_it_came_changes_nothing(course):
    loaded = course(EVERYTHING)
    zone = loaded.policy.zone
    for settings in loaded.assignments:
        fields = assignment_form.with_sections(assignment_form.fields_of(settings, zone), ["Lab 9"])
        assert assignment_form.settings_of(fields, zone).model_dump() == settings.model_dump()


@pytest.mark.parametrize(
    ("key", "values"),
    [
        ("", {"timezone": "America"}),
        ("", {"late_days": -1}),
        ("hw1", {"problems": {"a": 1e308}}),
        ("hw1", {"id": "HW 1"}),
    ],
)
def test_a_faulty_edit_is_refused(course, key, values):
    with pytest.raises(Refusal, match="cannot be saved"):
        edit(PolicyDocument().with_file(course(ONE)), key, **values)


def test_an_edit_does_not_overwrite_one_that_was_made_meanwhile(course):
    document = edit(PolicyDocument().with_file(course(ONE)), attempts=4)
    with pytest.raises(Refusal, match="since you opened it"):
        changed(document, Change(kind="edit", key="hw1", values={"attempts": 9}, seen={"attempts": 3}))


@pytest.mark.parametrize("last", ['[[tracks]]\nid = "t"\ntitle = "T"', ONE, "[feedback]\nfind_line = true"])
def test_a_time_zone_at_the_end_of_the_file_is_the_courses(tmp_path, last):
    write_course(tmp_path, slugs=SLUGS)
    (tmp_path / "course.toml").write_text(f'{last}\ntimezone = "Asia/Tokyo"\n')
    assert str(load_course(tmp_path).policy.zone) == "Asia/Tokyo"
    (tmp_path / "course.toml").write_text(f'timezone = "UTC"\n{last}\ntimezone = "Asia/Tokyo"\n')
    with pytest.raises(CourseError, match="given twice"):
        load_course(tmp_path)


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("Lab 2", "Ødegård Zoë"),
        ("lab 1", "Émile Ødegård"),
        ("emile", "Émile"),
        ("ODEGARD", "Ødegård"),
        ("zoë lab 2", "Zoë"),
    ],
)
def test_find_knows_sections_and_needs_no_accents(search, found):
    listed = [
        ("12", "Émile", "Lab 1"),
        ("3", "Ødegård", "Lab 1 and Lab 2"),
        ("4", "Zoë", "Lab 2"),
        ("2", "Zoe", "Lab 21"),
    ]
    persons = [
        people.Person(0, "", number, name, "", "student", True, cell, {}) for number, name, cell in listed
    ]
    assert " ".join(person.name for person in people.matching(persons, search)) == found
