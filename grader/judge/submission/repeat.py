"""The loop whose time `expect_log_time` measures."""

from collections.abc import Callable, Sequence
from typing import Any

_STACK_SLOTS = 1 << 16


def repeat(calls: Sequence[tuple[Callable[..., Any], Sequence[Any]]], rounds: int) -> None:
    """Make the calls, each a function and its arguments, so many times over."""
    for _ in range(rounds):
        for function, args in calls:
            function(*args)


# CPython keeps frames in chunks of 16 KiB, and frees a chunk as soon as it is empty. A recursion that
# crosses a chunk's end pays for a new one on every call, which can cost many times the call itself, and only
# the larger object recurses that deep. A frame of this size gets a chunk of twice the size, and the calls
# run in its free half.
repeat.__code__ = repeat.__code__.replace(co_stacksize=_STACK_SLOTS)
