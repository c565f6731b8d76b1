"""Compares a submission's failure of one test with a known mistake's failure of it."""

import math
from enum import Enum, auto

from grader.judge.feedback.behaviour import Fingerprint
from grader.judge.wire.error_info import Kind

BREAKDOWNS = {Kind.EXCEPTION, Kind.NOT_FINITE, Kind.TEST_ERROR}
"""Kinds of failure that one way of writing a wrong formula may meet and another may not."""
LIMITS = {Kind.TIMEOUT, Kind.MEMORY, Kind.CRASHED, Kind.NOT_RUN}


class Agreement(Enum):
    SAME = auto()
    """Both fail the same check, with the same result."""
    AND_MORE = auto()
    """The submission has the mistake's wrong elements, and other wrong values too."""
    DIFFERENT = auto()
    """Both fail the same check, each in its own way."""
    EARLIER = auto()
    """The submission fails a check that the mistake passes, and gets no further."""
    RIGHT = auto()
    """The submission is right where the mistake is wrong."""
    BREAKDOWN = auto()
    """They differ, but one has no proper result to compare."""
    SIMILAR = auto()
    """Rounding, or the order of ties, may be all that parts them."""
    OPEN = auto()
    """Chance may be all that parts them."""


def agreement(seen: Fingerprint | None, known: Fingerprint) -> Agreement:
    """`seen` is None if the submission passed the test."""
    if seen is None:
        return Agreement.RIGHT
    kinds = {seen["kind"], known["kind"]}
    same_kind = len(kinds) == 1 and seen["key"] == known["key"]
    if kinds == {Kind.SLOW, Kind.TIMEOUT} or (same_kind and kinds <= {Kind.SLOW, Kind.SIGNATURE}):
        return Agreement.SAME
    found = _of_one_kind(seen, known) if same_kind else _by_position(seen, known)
    if found in (Agreement.SAME, Agreement.AND_MORE, Agreement.OPEN):
        return found
    if kinds & BREAKDOWNS:
        return Agreement.BREAKDOWN
    is_similar = seen.get("manner") == "close" or seen.get("manner") == known.get("manner") == "reordered"
    return Agreement.SIMILAR if is_similar and (same_kind or found is not Agreement.RIGHT) else found


def _by_position(seen: Fingerprint, known: Fingerprint) -> Agreement:
    # A check comes to the elements last, after the arguments, the type and the shape.
    mine, theirs = ((found["where"], found["lines"], "expected" in found) for found in (seen, known))
    if mine == theirs:
        return Agreement.DIFFERENT
    return Agreement.EARLIER if mine < theirs else Agreement.RIGHT


def _of_one_kind(seen: Fingerprint, known: Fingerprint) -> Agreement:
    position = _by_position(seen, known)
    # Chance may decide which of a line's calls is blamed.
    same_line = (seen["where"][:2], seen["lines"]) == (known["where"][:2], known["lines"])
    if seen["kind"] == Kind.DISTRIBUTION:
        return Agreement.SAME if same_line and _same_shares(seen, known) else position
    if seen.get("random"):
        return _by_expected_value(seen, known, same_line=same_line)
    if position is not Agreement.DIFFERENT:
        return position
    if "places" in seen and "places" in known:
        return _by_element(seen, known)
    mine, theirs = seen["values"], known["values"]
    noise = _noise(theirs)
    if len(mine) == len(theirs) and all(_close(a, b, noise) for a, b in zip(mine, theirs, strict=True)):
        return Agreement.SAME
    return Agreement.DIFFERENT


def _by_element(seen: Fingerprint, known: Fingerprint) -> Agreement:
    # Past the last element that a shortened list names, nothing is known.
    end = min((found["places"][-1] for found in (seen, known) if "rest" in found), default=math.inf)
    mine, theirs = (
        {place: value for place, value in zip(found["places"], found["values"], strict=True) if place <= end}
        for found in (seen, known)
    )
    if not theirs:
        return Agreement.EARLIER
    if not theirs.keys() <= mine.keys():
        return Agreement.RIGHT
    noise = _noise(known["values"])
    for (place, wrong), right in zip(theirs.items(), known["expected"], strict=False):
        # Two values that are both nearly right match only if they are off by about as much.
        if not _close(mine[place], wrong, noise) or abs(mine[place] - wrong) > abs(wrong - right) / 10:
            return Agreement.DIFFERENT
    if more := [value for place, value in mine.items() if place not in theirs]:
        # The same wrong value in more places is a wider mistake, such as another threshold.
        return Agreement.AND_MORE if set(more).isdisjoint(theirs.values()) else Agreement.DIFFERENT
    return Agreement.SAME if _close(seen.get("rest", 0), known.get("rest", 0)) else Agreement.DIFFERENT


def _by_expected_value(seen: Fingerprint, known: Fingerprint, *, same_line: bool) -> Agreement:
    """Random draws differ, so compare only the elements that should have had the same value."""
    if "expected" not in seen or "expected" not in known:
        return Agreement.SAME if same_line else Agreement.OPEN
    matches = [
        _close(mine, theirs)
        for my_right, mine in zip(seen["expected"], seen["values"], strict=True)
        for their_right, theirs in zip(known["expected"], known["values"], strict=True)
        if _close(my_right, their_right)
    ]
    if any(matches):
        return Agreement.SAME
    return Agreement.DIFFERENT if same_line and matches else Agreement.OPEN


def _same_shares(seen: Fingerprint, known: Fingerprint) -> bool:
    """Within sampling error."""
    mine, theirs, variance = seen["values"], known["values"], 1 / seen["draws"] + 1 / known["draws"]
    return len(mine) == len(theirs) and all(
        abs(a - b) <= 4 * math.sqrt((a + b) / 2 * variance) + 2e-5 for a, b in zip(mine, theirs, strict=True)
    )


def _close(one: float, other: float, noise: float = 0) -> bool:
    return math.isclose(one, other, rel_tol=1e-5, abs_tol=noise)


def _noise(values: list[float]) -> float:
    """Where terms cancel, two ways of writing one formula leave different rounding errors."""
    return 1e-12 * max(map(abs, values), default=0)
