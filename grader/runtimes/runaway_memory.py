"""Whether a call that has run out of time is said to have run out of memory."""

from collections.abc import Sequence
from typing import Literal

from grader.judge.report import Runtime

_RUNAWAY_BYTES: dict[Runtime, int] = {"native": 16 << 20, "pyodide": 2 << 20}
"""The same loop takes less in Pyodide, where pointers are half the size and Python is slower."""


def overrun_status(sizes: Sequence[int], runtime: Runtime) -> Literal["memory", "timeout"]:
    """A loop that keeps appending may meet the time limit first, but memory is what it would exhaust.

    `sizes` are the bytes in use, read at about even intervals during the call. They must have grown after
    its first eighth, which may build something large, and still be growing in its second half. The growth
    need not be even: a virtual machine is slow to give out pages that it has never used.
    """
    if not sizes:
        return "timeout"
    start, first_half = sizes[: len(sizes) // 8 + 1], sizes[: (len(sizes) + 1) // 2]
    growth, lately = max(sizes) - max(start), max(sizes) - max(first_half)
    runaway = _RUNAWAY_BYTES[runtime]
    return "memory" if growth > runaway and lately > runaway / 4 else "timeout"
