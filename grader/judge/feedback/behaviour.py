"""How code fails the hidden tests, as plain data. The server reads it, so this imports no NumPy or pytest."""

from typing import NotRequired, TypedDict


class Fingerprint(TypedDict):
    kind: str
    unit: str
    """The function or class that is blamed."""
    where: list[int]
    """Which case and example, and after how many calls."""
    lines: list[int]
    """Of the test, and then of the helpers that it had called."""
    key: str
    values: list[float]
    """The wrong elements, if the result can be compared element by element. Otherwise its first numbers."""
    expected: NotRequired[list[float]]
    """The right value of each wrong element."""
    places: NotRequired[list[int]]
    """The index of each wrong element, unless chance decides it."""
    rest: NotRequired[float]
    """A checksum of the wrong elements that are not listed."""
    manner: NotRequired[str]
    """`close` if the result is nearly right, or `reordered` if it holds the right values in other places."""
    draws: NotRequired[int]
    random: NotRequired[bool]
    error: NotRequired[int]
    """A checksum of an exception's words, without the names and numbers in them."""


class Behaviour(TypedDict):
    """How a piece of code fares on the hidden tests."""

    failures: dict[str, Fingerprint]
    """By test id, in the tests' order."""
    working: list[str]
    """The functions and classes that a passed test used."""
