"""A part of the file that loading left out, as plain data."""

from typing import Any, NamedTuple

MAX_SKIPPED = 1000
_MAX_MESSAGE = 1500


class Skipped(NamedTuple):
    line: int
    message: str
    names: tuple[str, ...] = ()
    """Those that it would have bound, and that the module now lacks."""
    cause: int = 0
    """If it only lacked a name: the line whose failure began that."""


def checked_skipped(value: Any) -> Skipped:
    """The record as a reply's JSON gives it, which the judge cannot trust. Raises TypeError if malformed."""
    match value:
        case [int(line), str(message), list(names), int(cause)] if all(type(name) is str for name in names):
            return Skipped(max(1, min(line, 1 << 20)), message[:_MAX_MESSAGE], tuple(names), cause)
    raise TypeError
