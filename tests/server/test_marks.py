"""From course.toml's policy and the stored results to marks, on both databases."""

from dataclasses import replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from grader.course import CourseError, load_course
from grader.server.classroom import audit, decisions, exports, gradebook, policies, policy_changes, regrade
from grader.server.classroom.terms import Accommodation, Extension
from grader.server.errors import Refusal
from grader.server.queue import jobs, results
from grader.server.queue.grading import Graded
from grader.server.release import released_references
from tests.support.arithmetic import replace_in, write_course
from tests.support.classroom import enrol_all, hand_in, made_up_report

DUE = "due = 2026-03-02T23:59:00\n"
LATE = DUE + "closes = 2026-03-06\nlate = { percent = 5, percent_per_day = 10 }\n"


def chicago(day, hour, minute=0, second=0):
    return datetime(2026, 3, day, hour, minute, second, tzinfo=ZoneInfo("America/Chicago"))


def homework(folder, policy):
    table = f'[[assignments]]\nid = "hw1"\ntitle = "Homework 1"\nproblems = {{ double = 20 }}\n{policy}'
    return load_course(write_course(folder / "course", table))


class Class:
    def __init__(self, database, folder):
        self.database, self.folder = database, folder
        self.ana, self.bo = (each.person for each in enrol_all(database, {"1": "Ana", "2": "Bo"}))
        self.teacher = enrol_all(database, {"t": "Teacher"}, "instructor")[0].person
        self.policy(LATE)

    def policy(self, text):
        self.course = homework(self.folder, text)
        with self.database.write_alone() as connection:
            policy_changes.adopt(connection, None, self.course)

    def released(self, now):
        with self.database.read() as connection:
            return released_references(policies.current(connection), now, connection)

    def hand_in(self, score, received=None, person=None):
        return hand_in(self.database, self.course, person or self.ana, score, received or chicago(1, 12))

    def record(self, job, score):
        with self.database.write() as connection:
            return results.record(
                connection, job, Graded(made_up_report(self.course.problems["double"], score))
            )

    def book(self):
        with self.database.snapshot() as connection:
            return gradebook.gradebook(connection, policies.current(connection))

    def mark(self):
        return self.book().rows[0].points

    def extend(self, due=None, extra_attempts=0, reason="Ill"):
        with self.database.write() as connection:
            about = (connection, self.teacher, self.ana, policies.current(connection).assignments[0])
            if due or extra_attempts:
                decisions.extend(*about, Extension(due, extra_attempts, 0, reason))
            else:
                decisions.withdraw_extension(*about, reason)

    def override(self, points, reason):
        with self.database.write() as connection:
            decisions.override(
                connection, self.course.policy, self.teacher, self.ana, "double", points=points, reason=reason
            )

    def log(self):
        with self.database.read() as connection:
            return [
                (entry.actor, entry.action, entry.detail) for entry in audit.entries(connection, self.ana)
            ]


@pytest.fixture
def ours(database, tmp_path):
    return Class(database, tmp_path)


def test_the_receipt_in_the_courses_zone_decides_and_the_best_result_counts(ours):
    # Each is better than all before it.
    for received, expected in [
        (chicago(7, 0, 0, 1), None),
        (chicago(6, 23, 59, 30), 11),
        (chicago(4, 0, 0, 1), 15),
        (chicago(3, 0, 0, 1), 17),
        (chicago(2, 22), 20),
    ]:
        ours.hand_in(4, received)
        assert ours.mark() == expected
    ours.hand_in(1, chicago(2, 23))
    assert ours.mark() == 20


def test_part_marks_on_time_can_beat_full_marks_late(ours):
    ours.hand_in(3, chicago(2, 23, 59, 59))
    ours.hand_in(4, chicago(5, 12))
    assert ours.mark() == 15


@pytest.mark.parametrize(("policy", "before"), [(LATE, 15), (DUE, None)])
def test_an_extension_after_a_late_hand_in_takes_the_penalty_away(ours, policy, before):
    ours.policy(policy)
    ours.hand_in(4, chicago(4, 12))
    ours.hand_in(4, chicago(4, 12), ours.bo)
    assert ours.mark() == before
    ours.extend(datetime(2026, 3, 4, 23, 59))
    assert [row.points for row in ours.book().rows] == [20, before]
    assert ours.log()[0] == (
        "Teacher",
        "Extension",
        "Homework 1: due Wed 04 Mar 2026, 23:59 CST. Reason: Ill",
    )
    ours.extend(reason="A slip")
    assert ours.mark() == before


def test_a_late_day_is_a_calendar_day_when_the_clocks_change(tmp_path):
    (terms,) = homework(tmp_path, "due = 2026-10-31\nlate = { percent_per_day = 10 }").policy.assignments
    sunday_night = datetime(2026, 11, 1, 23, 30, tzinfo=ZoneInfo("America/Chicago"))
    assert [terms.penalty(sunday_night), terms.penalty(sunday_night + timedelta(hours=1))] == [10, 20]


def test_marks_follow_a_changed_policy(ours):
    ours.hand_in(4, chicago(3, 0, 10))
    ours.policy(DUE + "late = { percent = 50, grace_minutes = 15 }")
    assert ours.mark() == 20
    ours.policy(DUE + "late = { percent = 50 }")
    assert ours.mark() == 10


def test_code_that_does_not_load_and_our_faults_use_no_attempt(ours):
    ours.policy(DUE + "late = { percent = 5 }\nattempts = 2")
    faulted = ours.hand_in("grader_error")
    assert (ours.mark(), ours.book().waiting) == (None, 1)
    for minute, score in enumerate(["invalid", 1, "invalid", 3], 1):
        ours.hand_in(score, chicago(1, 12, minute))
    with pytest.raises(Refusal, match="no attempts left"):
        ours.hand_in(4, chicago(1, 13))
    ours.record(faulted, 2)
    assert ours.mark() == 15, "a retry that succeeds must not push a later attempt over the cap"
    ours.extend(extra_attempts=1)
    ours.hand_in(4, chicago(2, 12))
    assert ours.mark() == 20
    ours.extend(reason="Withdrawn")
    assert ours.mark() == 15


def test_a_waiting_submission_holds_its_attempt(ours):
    ours.policy(LATE + "attempts = 1")
    waiting = ours.hand_in(None)
    with pytest.raises(Refusal, match="still waiting"):
        ours.hand_in(4)
    ours.record(waiting, "invalid")
    ours.hand_in(4, chicago(2, 12))
    assert ours.mark() == 20


def test_a_submission_that_is_graded_twice_keeps_its_first_result(ours):
    job = ours.hand_in(2)
    assert ours.record(job, 4) is None
    assert ours.record(job, "grader_error") is None
    assert ours.mark() == 10


def test_an_override_needs_a_reason_and_is_logged(ours):
    ours.hand_in(4)
    for points, reason in [(5, " "), (21, "Too many"), (float("nan"), "Odd"), (None, "Nothing to withdraw")]:
        with pytest.raises(Refusal):
            ours.override(points, reason)
    ours.override(0, "Copied")
    assert ours.mark() == 0
    ours.override(None, "Cleared on appeal")
    assert ours.mark() == 20
    assert ours.log()[:2] == [
        ("Teacher", "Override withdrawn", "double: 0 → 20. Reason: Cleared on appeal"),
        ("Teacher", "Override", "double: 20 → 0. Reason: Copied"),
    ]


def test_a_regrade_changes_no_mark_until_it_is_applied(ours):
    ours.hand_in(2)
    ours.hand_in(4, person=ours.bo)
    replace_in(ours.course.root / "problems/double/test_hidden.py", "-3), -6", "-4), -8")
    ours.course = load_course(ours.course.root)
    problem = ours.course.problems["double"]
    with ours.database.write() as connection:
        assert regrade.stale_results(connection, problem) == 2
        regrade.start(connection, ours.teacher, problem)
        first, second = jobs.outstanding(connection, ours.course)
    ours.record(first, 3)
    ours.record(first, 1)
    ours.record(second, "grader_error")
    with pytest.raises(Refusal, match="still to be regraded"), ours.database.write() as connection:
        regrade.apply(connection, ours.teacher, problem, regrade.preview(connection, problem))
    ours.record(second, 4)
    with ours.database.write() as connection:
        assert regrade.preview(connection, problem).changes == [regrade.Change(ours.ana, "double", 10, 15)]
    assert ours.mark() == 10
    with ours.database.write() as connection:
        regrade.apply(connection, ours.teacher, problem, regrade.preview(connection, problem))
        assert regrade.stale_results(connection, problem) == 0
    ours.record(first, 0)
    assert ours.mark() == 15
    assert ours.log()[0] == ("Teacher", "Regraded", "double: 10 → 15")


def test_a_reference_waits_for_the_last_extension(ours):
    closed = chicago(7, 0, 1)
    assert ours.released(chicago(6, 23)) == set()
    assert ours.released(closed) == {"double"}
    ours.extend(datetime(2026, 3, 4, 23, 59))
    assert ours.released(closed) == set()
    assert ours.released(closed + timedelta(days=2)) == {"double"}


def test_a_reference_waits_for_accommodations_and_late_days(ours):
    ours.policy(DUE + "late_days = 2")
    assert [ours.released(chicago(day, 1)) for day in (4, 5)] == [set(), {"double"}]
    with ours.database.write() as connection:
        decisions.accommodate(connection, ours.teacher, ours.ana, Accommodation(extra_days=1))
    assert [ours.released(chicago(day, 1)) for day in (5, 6)] == [set(), {"double"}]


def test_a_second_extension_adds_to_the_first(ours):
    ours.policy(DUE + "attempts = 1")
    with pytest.raises(Refusal, match=r"closed for them .* would do nothing"):
        ours.extend(extra_attempts=1)
    ours.extend(datetime(2035, 1, 1), reason="Ill")
    ours.extend(extra_attempts=1, reason="Power cut")
    ours.extend(datetime(2030, 1, 1), extra_attempts=2, reason="Ill")
    (entry,) = ours.book().rows[0].entries
    assert (entry.terms.due.year, entry.terms.attempts, entry.extension.reason) == (2035, 4, "Ill; Power cut")


def test_practice_before_an_assignment_and_after_it_uses_no_attempt(ours):
    elsewhere = load_course(write_course(ours.folder / "no assignments"))
    with ours.database.write_alone() as connection:
        policy_changes.adopt(connection, None, elsewhere)
    ours.hand_in(1, chicago(1, 1))
    ours.policy(DUE + "opens = 2026-03-02\nattempts = 1")
    ours.hand_in(1, chicago(1, 2))
    ours.hand_in(1, chicago(3, 1))
    ours.extend(datetime(2026, 3, 5))
    assert ours.book().rows[0].mark("double").used == 0
    ours.hand_in(4, chicago(4, 1))
    assert ours.mark() == 20
    with pytest.raises(Refusal, match="no attempts left"):
        ours.hand_in(4, chicago(4, 2))


def test_late_attempts_that_raise_no_mark_use_no_late_day_and_are_still_capped(ours):
    ours.policy(DUE + "attempts = 3\nlate_days = 2")
    ours.hand_in(2)
    ours.hand_in(1, chicago(3, 12))
    assert (ours.mark(), ours.book().rows[0].late_days_left) == (10, 2)
    ours.hand_in(3, chicago(4, 12))
    assert (ours.mark(), ours.book().rows[0].late_days_left) == (15, 0)
    for _ in range(3):
        ours.hand_in(0, chicago(3, 12), ours.bo)
    with pytest.raises(Refusal, match="no attempts left"):
        ours.hand_in(4, chicago(3, 13), ours.bo)


def test_halves_round_up_and_code_that_never_loaded_has_no_mark(ours):
    ours.policy(DUE + "late = { percent = 97.5 }")
    ours.hand_in(1, chicago(3, 1))
    ours.hand_in("invalid", person=ours.bo)
    assert exports.marks_csv(ours.book(), "moodle").split()[-2:] == ["1@example.edu,0.13", "2@example.edu,"]


def test_an_export_for_an_lms_warns_and_one_assignment_has_no_blank_cell(ours):
    ours.hand_in(4)
    book = ours.book()
    assert "can erase a mark" in exports.warnings(book, "moodle")[0]
    one = exports.one_assignment(book, "hw1", "canvas")
    assert exports.marks_csv(one, "canvas").splitlines()[2:] == ["Ana,,1,1@example.edu,,20"]
    assert exports.warnings(one, "canvas") == []
    renamed = replace(one, assignments=[replace(one.assignments[0], title="Quiz Final Score")])
    assert "Canvas will ignore" in exports.warnings(renamed, "canvas")[0]


def test_the_three_exports(ours):
    ours.hand_in(3, chicago(3, 12))
    assert {
        name: exports.marks_csv(ours.book(), name).splitlines() for name in ("plain", "canvas", "moodle")
    } == {
        "plain": [
            "id,name,email,section,hw1,total",
            "1,Ana,1@example.edu,,12.75,12.75",
            "2,Bo,2@example.edu,,,",
        ],
        "canvas": [
            "Student,ID,SIS User ID,SIS Login ID,Section,Homework 1",
            "Points Possible,,,,,20",
            "Ana,,1,1@example.edu,,12.75",
            "Bo,,2,2@example.edu,,",
        ],
        "moodle": ["Email address,Homework 1", "1@example.edu,12.75", "2@example.edu,"],
    }


@pytest.mark.parametrize(
    ("policy", "cause"),
    [
        (DUE + "opens = 2026-04-01", "must be in that order"),
        ("due = 2026-03-08T02:30:00", "the clocks change"),
        ("due = 2026-11-01T01:30:00", "the clocks change"),
        ("late = { percent = 5 }", "needs a `due` time"),
        (DUE + "exam_minutes = 60\nlate = { percent = 5 }", "an exam takes no late work"),
        (DUE + 'sections."Lab 1".opens = 2026-04-01', "in that order for the section 'Lab 1'"),
        ('bonus = ["triple"]', "bonus problem 'triple'"),
        ("due = 9999-12-31", "too far away"),
        (DUE + "atempts = 3", "nearest valid key is 'attempts'"),
        ('[[assignments]]\nid = "hw2"\nproblems = ["double"]', "already in assignment 'hw1'"),
        ('[[assignments]]\nid = "hw2"\nproblems = ["duble"]', "the nearest is 'double'"),
    ],
)
def test_a_faulty_assignment_is_the_courses_error(tmp_path, policy, cause):
    with pytest.raises(CourseError, match=cause):
        homework(tmp_path, policy)


@pytest.mark.parametrize(("zone", "cause"), [("", "needs a time zone"), ('timezone = "Chicago"', "timezone")])
def test_times_need_a_real_zone(tmp_path, zone, cause):
    root = homework(tmp_path, DUE).root
    replace_in(root / "course.toml", 'timezone = "America/Chicago"', zone)
    with pytest.raises(CourseError, match=cause):
        load_course(root)
