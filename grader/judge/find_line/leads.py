"""What a search has learnt, and which lines that is good enough to report."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

MARGIN = 0.3
"""Edits on other lines are reported too if they cost no more than this above the likeliest."""
_ALTERNATIVES = 3
_MOST_LINES = 4


class Evidence(StrEnum):
    """The strongest first. `python -m benchmarks find_line` measures how often each is right."""

    ONE_EDIT = "one edit passes every test"
    SEVERAL_EDITS = "several edits together pass every test"
    SOME_TESTS = "an edit repairs some tests and breaks none"
    UNFINISHED = "the line raised NotImplementedError"
    ONLY_LINES = "a failing example runs only one or two lines"
    FAILING_LINES = "one or two lines run in every failing example, and in no passing test"
    RAISED = "the line raised another exception"
    ONE_EXAMPLE = "an edit repairs only a failing example"


REPORTED = list(Evidence)[: list(Evidence).index(Evidence.RAISED)]
"""The rest are too often wrong."""


class Lead(NamedTuple):
    evidence: Evidence
    lines: tuple[int, ...]
    cost: float = 0


def lines_on(evidence: Evidence, leads: Iterable[Lead]) -> list[int]:
    """The likeliest lead's lines, with those of any that are about as likely."""
    ranked = sorted((lead for lead in leads if lead.evidence == evidence), key=lambda lead: lead.cost)
    close = [lead for lead in ranked[:_ALTERNATIVES] if lead.cost <= ranked[0].cost + MARGIN]
    return sorted(list(dict.fromkeys(line for lead in close for line in lead.lines))[:_MOST_LINES])


def suspect_lines(leads: list[Lead]) -> list[int]:
    return next(filter(None, (lines_on(evidence, leads) for evidence in REPORTED)), [])
