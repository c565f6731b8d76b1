"""Iteration over a proxy: one item at a time, so that an endless or lazy generator works."""

from collections import deque
from dataclasses import dataclass, field
from typing import Any

from grader.judge.client.errors import Unsupported
from grader.judge.client.state import Call, RunState

ONE_BY_ONE = 1000
"""After this many items, an iterator is read up to an eighth ahead, to save round trips."""
MAX_BYTES = 256 << 20
LIST = "__list__"
"""The name of a call that stands for a whole iteration."""


@dataclass
class Iteration:
    taken: int = 0
    ahead: deque[Any] = field(default_factory=deque)
    end: BaseException | None = None
    """What was raised after the items that are ahead."""
    size: int = 0
    """Of the messages that brought its items, which the test may be keeping."""

    @property
    def batch(self) -> int:
        return min(self.taken // 8, 10_000)

    def check_size(self) -> None:
        if self.size > MAX_BYTES:
            summary = f"Your iterator has given over {MAX_BYTES >> 20} MiB of data. Does it ever end?"
            raise Unsupported(summary, "Take fewer items from it.")


def fold(iterator: Any, state: RunState) -> None:
    """Record an iteration that has just ended as `list(x)`, if nothing else happened during it."""
    start = len(state.calls) - 1
    while start >= 0 and state.calls[start].name in ("__next__", "__len__"):
        start -= 1
    if start < 0 or state.calls[start].name != "__iter__" or state.calls[start].result is not iterator:
        return
    first, *later = state.calls[start:]
    is_alone = all(call.target is (iterator if call.name == "__next__" else first.target) for call in later)
    if is_alone and state.log.fold(1 + len(later)):
        items = [call.result for call in later[:-1] if call.name == "__next__"]
        state.current = Call(first.target, LIST, (), {}, items)
        state.calls[start:] = [state.current]
