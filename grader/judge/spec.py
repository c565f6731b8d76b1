"""What a runtime tells the judge about a problem. All of it is JSON."""

from typing import NotRequired, TypedDict

HIDDEN, SECRET, REFERENCE = "test_hidden.py", "test_secret.py", "solution.py"


class Spec(TypedDict):
    slug: str
    version: str
    cpu_seconds: float
    memory_mib: int
    may_change_arguments: NotRequired[bool]
    files: dict[str, str]
    """The test files, and with secret tests the reference, by name."""


class Fault(TypedDict):
    """Something that a test cannot do through `solution`."""

    file: str
    line: int
    text: str
    """What it is, and the remedy."""
    detail: str
    """How the reference failed."""


class Profile(TypedDict):
    """What the reference did when the tests ran on it. A submission is trusted no further."""

    classes: list[str]
    """The names of the classes of which it sent objects."""
    data_only: list[str]
    """The functions, methods and attributes that gave nothing but plain data."""
    habits: list[str]
    """Values of `trust.Habit`."""
    failed: list[str]
    """The tests that it did not pass."""
    faults: dict[str, Fault]
    """By test id."""
    warnings: list[Fault]
    """Tests that check less than they seem to."""
