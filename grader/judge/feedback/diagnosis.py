"""Finds a known mistake that a submission has made. A wrong hint is worse than none.

A mistake is named only if it accounts for how a function fails, alone or with one other known mistake.
Sharing some of its failures is not enough, since related mistakes agree on many inputs.
"""

import itertools
from collections import Counter
from typing import TypedDict

from grader.judge.feedback.agreement import BREAKDOWNS, LIMITS, Agreement, agreement
from grader.judge.feedback.behaviour import Behaviour
from grader.judge.wire.error_info import Kind

_MATCHES_PER_MISFIT = 5
"""So many matches outweigh one failure that a lone mistake does not account for."""
_MATCHES_PER_OVERLAP = 2
"""Two mistakes in one result could give any value, so a pair needs so many matches for each such result."""
_OVERLAPS = {Agreement.AND_MORE, Agreement.DIFFERENT, Agreement.SIMILAR}
_CONSISTENT = {Agreement.SAME, Agreement.SIMILAR, Agreement.OPEN}


class KnownMistake(TypedDict):
    name: str
    advice: str
    behaviour: Behaviour


def diagnose(seen: Behaviour, mistakes: list[KnownMistake]) -> KnownMistake | None:
    """Of mistakes in different functions, the one that the earliest failed test meets is named."""
    units = dict.fromkeys(failure["unit"] for failure in seen["failures"].values())
    for search in (_alone, _one_of_two):
        for unit in units:
            if found := search(seen, [mistake for mistake in mistakes if unit in _units(mistake)], unit):
                return found
    return None


class _Evidence:
    """How a submission compares with one mistake, in some of its functions and classes."""

    def __init__(self, seen: Behaviour, mistake: KnownMistake, units: set[str]) -> None:
        self.mistake = mistake
        mine, theirs = seen["failures"], mistake["behaviour"]["failures"]
        # A test that either fails in another function says nothing about these.
        tests = [
            test
            for test in mine | theirs
            if all(failures[test]["unit"] in units for failures in (mine, theirs) if test in failures)
        ]
        self.agreements = {test: agreement(mine.get(test), theirs[test]) for test in tests if test in theirs}
        self.count = Counter(self.agreements.values())
        self.extra = {test for test in tests if test not in theirs}
        """The tests that only the submission fails."""
        same = [theirs[test] for test, found in self.agreements.items() if found is Agreement.SAME]
        telling = [failure for failure in same if failure["kind"] not in BREAKDOWNS | LIMITS]
        self.matches = len({tuple(failure["values"] or failure["lines"]) for failure in telling})
        """Identical failures, other than exceptions and time-outs. A wrong result that recurs counts once."""


def _alone(seen: Behaviour, rivals: list[KnownMistake], unit: str) -> KnownMistake | None:
    # A mistake that spans functions may be made in just one, with the others right or still unwritten.
    for whole in (True, False):
        fits = [_fit(seen, rival, _units(rival) if whole else {unit}) for rival in rivals]
        top = max(filter(None, fits), default=None)
        best = [rival for rival, fit in zip(rivals, fits, strict=True) if top and fit == top]
        if len({mistake["advice"] for mistake in best}) == 1:
            return best[0]
    return None


def _fit(seen: Behaviour, mistake: KnownMistake, units: set[str]) -> tuple[bool, bool, int] | None:
    """Higher is better. None if this mistake does not account for the failures in these units."""
    evidence = _Evidence(seen, mistake, units)
    count, matches, same = evidence.count, evidence.matches, evidence.count[Agreement.SAME]
    misfits = len(evidence.extra) + count[Agreement.DIFFERENT] + count[Agreement.EARLIER]
    changes = _only_changes(seen, units)
    accounts_for_them = (
        not count[Agreement.RIGHT]
        # Any number of slips make a function raise every time; few make it raise on just the same inputs.
        and (matches or (same and units <= set(seen["working"])))
        and matches >= _MATCHES_PER_MISFIT * misfits
        and matches >= count[Agreement.AND_MORE] + count[Agreement.SIMILAR]
        and (not count[Agreement.BREAKDOWN] or matches >= max(2, count[Agreement.BREAKDOWN]))
    )
    if accounts_for_them or (changes and changes == _only_changes(mistake["behaviour"], units)):
        return not misfits, same == count.total(), same
    return None


def _one_of_two(seen: Behaviour, rivals: list[KnownMistake], unit: str) -> KnownMistake | None:
    """A mistake that is in every one of the pairs that account for the failures best."""
    every = [_Evidence(seen, rival, {unit}) for rival in rivals]
    candidates = [one for one in every if one.count[Agreement.SAME] and not one.count[Agreement.RIGHT]]
    fits = {pair: _joint_fit(*pair) for pair in itertools.combinations(candidates, 2)}
    if not (top := max(fits.values(), default=0)):
        return None
    best = [pair for pair, fit in fits.items() if fit == top]
    for evidence in sorted(best[0], key=lambda evidence: -evidence.matches):
        advice = evidence.mistake["advice"]
        if evidence.matches and all(advice in (a.mistake["advice"], b.mistake["advice"]) for a, b in best):
            return evidence.mistake
    return None


def _joint_fit(one: _Evidence, other: _Evidence) -> int:
    """How many failures match just one of the two. 0 unless both show and account for every failure."""
    if one.extra & other.extra:
        return 0
    shown, overlaps = [0, 0], 0
    for test in one.agreements | other.agreements:
        found = [one.agreements.get(test), other.agreements.get(test)]
        if _OVERLAPS.issuperset(found) or set(found) == {Agreement.SAME, Agreement.DIFFERENT}:
            overlaps += 1
        elif found.count(Agreement.SAME) == 1:
            shown[found.index(Agreement.SAME)] += 1
        elif _CONSISTENT.isdisjoint(found):
            return 0
    matches = min(shown[0], one.matches or 1) + min(shown[1], other.matches or 1)
    return matches if all(shown) and matches >= _MATCHES_PER_OVERLAP * overlaps else 0


def _units(mistake: KnownMistake) -> set[str]:
    return {failure["unit"] for failure in mistake["behaviour"]["failures"].values() if failure["unit"]}


def _only_changes(behaviour: Behaviour, units: set[str]) -> set[tuple[str, str]]:
    """The changed arguments, if changing them is all that is wrong."""
    failures = [failure for failure in behaviour["failures"].values() if failure["unit"] in units]
    if any(failure["kind"] != Kind.CHANGED_ARGUMENT for failure in failures):
        return set()
    return {(failure["unit"], failure["key"]) for failure in failures}
