"""Finds the known mistake that a submission behaves like. A wrong hint is worse than none."""

from typing import TypedDict

from grader.judge.feedback.fingerprint import Fingerprint, alike
from grader.judge.wire.error_info import Kind

_BREAKDOWNS = {Kind.EXCEPTION, Kind.NOT_FINITE, Kind.TEST_ERROR}
"""Kinds of failure that one way of writing a wrong formula may meet and another may not."""
_LIMITS = {Kind.TIMEOUT, Kind.MEMORY, Kind.CRASHED}


class Behaviour(TypedDict):
    """How a piece of code fares on the hidden tests."""

    failures: dict[str, Fingerprint]
    """By test id, in the tests' order."""
    working: list[str]
    """The functions and classes that a passed test used."""


class KnownMistake(TypedDict):
    name: str
    advice: str
    behaviour: Behaviour


def diagnose(seen: Behaviour, mistakes: list[KnownMistake]) -> KnownMistake | None:
    """Of mistakes in different functions, the one that the earliest failed test meets is named."""
    for unit in dict.fromkeys(failure["unit"] for failure in seen["failures"].values()):
        rivals = [mistake for mistake in mistakes if unit in _units(mistake["behaviour"])]
        # A mistake that spans functions may be made in just one, with the others right or still unwritten.
        for whole in (True, False):
            scores = [
                _score(seen, rival["behaviour"], _units(rival["behaviour"]) if whole else {unit})
                for rival in rivals
            ]
            top = max(filter(None, scores), default=None)
            best = [rival for rival, score in zip(rivals, scores, strict=True) if top and score == top]
            if len({mistake["advice"] for mistake in best}) == 1:
                return best[0]
    return None


def _units(behaviour: Behaviour) -> set[str]:
    return {failure["unit"] for failure in behaviour["failures"].values() if failure["unit"]}


def _score(seen: Behaviour, known: Behaviour, units: set[str]) -> tuple[bool, int] | None:
    """Whether every failure in these units agrees, and how many do. None if any speaks against the match."""
    mine, theirs = (
        {test: failure for test, failure in behaviour["failures"].items() if failure["unit"] in units}
        for behaviour in (seen, known)
    )
    if mine and _only_changes(mine) and _only_changes(mine) == _only_changes(theirs):
        return False, len(mine)

    agreed, excused, open_ = [], 0, 0
    for test in mine.keys() | theirs.keys():
        if test not in seen["failures"] or test not in known["failures"]:
            return None
        if test in mine and test in theirs:
            kinds = {mine[test]["kind"], theirs[test]["kind"]}
            verdict = alike(mine[test], theirs[test])
            if verdict is None:
                open_ += 1
            elif verdict or kinds == {Kind.SLOW, Kind.TIMEOUT}:
                agreed.append(theirs[test])
            elif kinds & _BREAKDOWNS:
                excused += 1
            else:
                return None

    telling = [failure for failure in agreed if failure["kind"] not in _BREAKDOWNS | _LIMITS]
    if excused and len(telling) < max(2, excused):
        return None
    # Any number of slips make a function raise every time; few make it raise on just the same inputs.
    if not telling and not (agreed and units <= set(seen["working"])):
        return None
    return not (excused or open_), len(agreed)


def _only_changes(failures: dict[str, Fingerprint]) -> set[tuple[str, str]]:
    """The changed arguments, if changing them is all that is wrong."""
    if any(failure["kind"] != Kind.CHANGED_ARGUMENT for failure in failures.values()):
        return set()
    return {(failure["unit"], failure["key"]) for failure in failures.values()}
