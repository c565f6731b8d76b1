"""Finds the known mistake that a submission behaves like. A wrong hint is worse than none."""

from typing import TypedDict

from grader.judge.fingerprint import Fingerprint, alike

_BREAKDOWNS = {"exception", "not finite", "tripped"}
"""Kinds of failure that one way of writing a wrong formula may meet and another may not."""
_LIMITS = {"timeout", "memory", "crashed", "struck"}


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
    scored = [(score, mistake) for mistake in mistakes if (score := _score(seen, mistake["behaviour"]))]
    for unit in dict.fromkeys(failure["unit"] for failure in seen["failures"].values()):
        rivals = [(score, mistake) for score, mistake in scored if unit in _units(mistake["behaviour"])]
        best = [mistake for score, mistake in rivals if score == max(score for score, _ in rivals)]
        if len({mistake["advice"] for mistake in best}) == 1:
            return best[0]
    return None


def _units(behaviour: Behaviour) -> set[str]:
    return {failure["unit"] for failure in behaviour["failures"].values() if failure["kind"] != "struck"}


def _score(seen: Behaviour, known: Behaviour) -> tuple[bool, int] | None:
    """Whether every failure agrees, and how many do. None if anything speaks against the match."""
    units = _units(known)
    # What goes wrong in other functions, written or not, says nothing about these.
    mine = {test: failure for test, failure in seen["failures"].items() if failure["unit"] in units}
    theirs = known["failures"]
    if mine and _only_changes(mine) and _only_changes(mine) == _only_changes(theirs):
        return False, len(mine)

    agreed, excused, open_ = [], 0, 0
    for test in mine.keys() | theirs.keys():
        if test not in seen["failures"] or test not in theirs:
            # One of the two passed. Only a draw, or the time left, can make that an accident.
            failure = theirs.get(test) or mine[test]
            if failure["kind"] != "struck":
                return None
        elif test in mine:
            kinds = {mine[test]["kind"], theirs[test]["kind"]}
            verdict = alike(mine[test], theirs[test])
            if "struck" in kinds or verdict is None:
                open_ += 1
            elif verdict or kinds == {"slow", "timeout"}:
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
    if any(failure["kind"] != "changed" for failure in failures.values()):
        return set()
    return {(failure["unit"], failure["key"]) for failure in failures.values()}
