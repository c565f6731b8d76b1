"""Your answers are right, but `update` slows down as the queue fills. In a sorted list, `bisect` finds the
place in O(log n), but `insort`, `insert` and `del` then shift every entry after it. That is O(n). A heap or
a tree moves only O(log n) entries.
"""

import bisect


class GreedyQueue:
    def __init__(self, capacity: int) -> None:
        self.priorities = {}
        self.entries = []

    def update(self, index: int, priority: float) -> None:
        if index in self.priorities:
            del self.entries[bisect.bisect_left(self.entries, (-self.priorities[index], index))]
        self.priorities[index] = priority
        bisect.insort(self.entries, (-priority, index))

    def top(self) -> int:
        return self.entries[0][1]
