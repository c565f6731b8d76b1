"""Finds the two values that a failed `assert a == b` or `assertEqual(a, b)` compared."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from _pytest.assertion import util

_latest: list[tuple[Any, Any]] = []


@contextmanager
def noting_comparisons() -> Iterator[None]:
    """While entered, pytest's rewritten assertions tell this module of each `==` that they word."""

    def note(operator: str, left: object, right: object) -> None:
        _latest[:] = [(left, right)] * (operator == "==")

    _latest.clear()
    outer, util._reprcompare = util._reprcompare, note
    try:
        yield
    finally:
        util._reprcompare = outer


def compared_values(error: AssertionError) -> tuple[Any, Any] | None:
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_name == "assertEqual" and "__unittest" in frame.f_globals:
            return frame.f_locals["first"], frame.f_locals["second"]
    return _latest[0] if _latest and "assert " in str(error) else None
