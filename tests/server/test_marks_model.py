"""Marks against a simple model, which counts in whole hours and exact fractions."""

import math
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from grader.course.assignment_settings import AssignmentSettings
from grader.course.assignments import Assignment
from grader.course.policy import Policy
from grader.server.classroom.marks import Attempt, Record, row_of
from grader.server.classroom.outlook import outlook
from grader.server.classroom.people import Person
from grader.server.classroom.terms import Accommodation, Circumstances, Extension

STUDENT = Person(1, "key", "1", "Ana", "", "student", True, "Lab 1", {})
HOURS = st.integers(0, 200)
QUICK = settings(max_examples=400, derandomize=True, deadline=None, database=None)


@dataclass(frozen=True)
class Case:
    """One assignment of one problem, and what one student did with it."""

    worth: int
    due: int
    section_due: int | None
    window: int | None
    per_day: int | None
    cap: int | None
    extension: int | None
    work: list[tuple[int, int | None]]
    """When, and the score out of 8. None did not load."""


CASES = st.builds(
    Case,
    worth=st.integers(1, 15),
    due=st.integers(0, 100),
    section_due=st.none() | HOURS,
    window=st.none() | st.integers(0, 100),
    per_day=st.none() | st.sampled_from([0, 15, 50]),
    cap=st.none() | st.integers(1, 3),
    extension=st.none() | HOURS,
    work=st.lists(
        st.tuples(HOURS, st.none() | st.integers(0, 8)), max_size=5, unique_by=lambda each: each[0]
    ),
)
TERMS = (st.lists(CASES, min_size=1, max_size=3), st.integers(0, 3), st.integers(0, 2))


def at(hour):
    return None if hour is None else datetime(2030, 1, 1, tzinfo=UTC) + timedelta(hours=hour)


def own_due(case, extra_days):
    due = (case.due if case.section_due is None else case.section_due) + 24 * extra_days
    return max(due, case.extension or 0)


def model_mark(case, due, late_days):
    if case.window is not None:
        closes = due + case.window
    else:
        closes = due + 24 * late_days if case.per_day is None else math.inf
    loaded = [(hour, score) for hour, score in sorted(case.work) if score is not None and hour <= closes]
    marks = []
    for hour, score in loaded[: case.cap]:
        days = max(0, math.ceil((hour - due) / 24) - late_days)
        kept = Fraction(max(0, 100 - days * (case.per_day or 0)), 100)
        marks.append(math.floor(case.worth * Fraction(score, 8) * kept * 100 + Fraction(1, 2)) / 100)
    return max(marks, default=None)


def model(cases, budget, extra_days):
    """For each assignment, its mark and the late days that it uses."""
    found = {}
    for place, case in sorted(enumerate(cases), key=lambda each: own_due(each[1], extra_days)):
        choices = [(model_mark(case, own_due(case, extra_days), days), days) for days in range(budget + 1)]
        found[place] = max(choices, key=lambda choice: choice[0] or 0)
        budget -= found[place][1]
    return [found[place] for place in range(len(cases))]


def real(cases, budget, extra_days):
    assignments, record = [], Record(Circumstances("lab 1", Accommodation(extra_days)))
    zone = Policy().zone
    for name, case in zip("abc", cases, strict=False):
        written = AssignmentSettings(
            id=name,
            problems={name: case.worth},
            due=at(case.due),
            closes=None if case.window is None else at(case.due + case.window),
            late=None if case.per_day is None else {"percent_per_day": case.per_day},
            sections={"Lab 1": {"due": at(case.section_due)}, "Lab 2": {"due": at(999)}},
            attempts=case.cap,
        )
        assignments.append(Assignment.of(name, written.normalised(zone), zone))
        record.circumstances.extensions[name] = Extension(at(case.extension), 0, 0, "")
        record.attempts[name] = [
            Attempt(
                at(hour),
                str(hour),
                score is not None,
                "invalid" if score is None else "failed",
                score or 0,
                8,
            )
            for hour, score in case.work
        ]
    return row_of(Policy({}, assignments, zone, budget), STUDENT, record)


@QUICK
@given(*TERMS)
def test_marks_and_late_days_are_the_models(cases, budget, extra_days):
    row = real(cases, budget, extra_days)
    assert [(entry.points, entry.late_days) for entry in row.entries] == model(cases, budget, extra_days)


@QUICK
@given(*TERMS)
def test_an_extra_day_never_lowers_the_mark_of_a_lone_assignment(cases, budget, extra_days):
    before, after = (real(cases[:1], budget, days).points or 0 for days in (extra_days, extra_days + 1))
    assert after >= before


@QUICK
@given(CASES, st.integers(0, 3), HOURS)
def test_a_pass_earns_what_the_student_was_told_it_would(case, budget, now):
    case = replace(case, work=[each for each in case.work if each[0] < now])
    row = real([case], budget, 0)
    promised = outlook(row, row.entries[0], at(now)).earns("a")
    after = real([replace(case, work=[*case.work, (now, 8)])], budget, 0)
    assert (after.points or 0) == max(promised, row.points or 0)
