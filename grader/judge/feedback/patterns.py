"""Whether two submissions fail in the same way. It is stricter than diagnosis: every failure must agree."""

import zlib
from typing import TypedDict

from grader.judge.feedback.agreement import Agreement, agreement
from grader.judge.feedback.behaviour import Behaviour, Fingerprint

Pattern = dict[str, Fingerprint]
"""By hidden test. It goes to every browser, so it holds numbers and checksums, and no text of a student's."""


class GroupAdvice(TypedDict):
    pattern: Pattern
    text: str


def pattern_of(behaviour: Behaviour) -> Pattern:
    pattern = {test: failure.copy() for test, failure in behaviour["failures"].items()}
    for failure in pattern.values():
        failure["key"] = str(zlib.crc32(failure["key"].encode(errors="replace")))
        failure["unit"] = ""
    return pattern


def fail_alike(one: Pattern, other: Pattern) -> bool:
    if one.keys() != other.keys() or any(one[test].get("error") != other[test].get("error") for test in one):
        return False
    found = {agreement(a[test], b[test]) for test in one for a, b in ((one, other), (other, one))}
    return Agreement.SAME in found and found <= {Agreement.SAME, Agreement.OPEN}


def advice_for(pattern: Pattern, known: list[GroupAdvice]) -> str | None:
    return next((each["text"] for each in known if fail_alike(pattern, each["pattern"])), None)
