"""Gives a Report its hint: a known mistake's advice, or else a relation to the expected values."""

from collections import defaultdict

from grader.judge.client.errors import Comparison
from grader.judge.feedback import render
from grader.judge.feedback.behaviour import Behaviour
from grader.judge.feedback.diagnosis import KnownMistake, diagnose
from grader.judge.feedback.failure import Failure
from grader.judge.feedback.relations import relation
from grader.judge.report import Report
from grader.judge.wire.error_info import Kind


def advise(
    report: Report, failures: dict[str, Failure], seen: Behaviour, mistakes: list[KnownMistake]
) -> None:
    """`failures` are those that the report shows, by test id."""
    if mistake := diagnose(seen, mistakes):
        report.hint, report.mistake = mistake["advice"], mistake["name"]
        return
    notes = _relations(failures, seen)
    for result in report.tests:
        if (note := notes.get(result.id)) and result.detail:
            result.detail.note = " ".join(filter(None, [result.detail.note, note]))
            result.message = render.message_of(result.detail, report.cells)
    if len(set(notes.values())) == 1 and len(notes) > 1:
        report.hint = notes.popitem()[1]


def _relations(failures: dict[str, Failure], seen: Behaviour) -> dict[str, str | None]:
    """For each test that met a wrong value: its function's relation, or else one of that result alone."""
    by_function: dict[str, dict[str, Comparison]] = defaultdict(dict)
    ever_right = set(seen["working"])
    for test, failure in failures.items():
        if failure.comparison and failure.kind is Kind.VALUE:
            by_function[failure.call.name if failure.call else ""][test] = failure.comparison
            ever_right.update(call.name for call in failure.calls[:-1])
    notes = {}
    for name, compared in by_function.items():
        is_ever_right = name in ever_right
        shared = relation(list(compared.values()), is_ever_right=is_ever_right)
        for test, comparison in compared.items():
            notes[test] = shared or relation([comparison], is_ever_right=is_ever_right)
    return notes
