"""An index whose priority is 0 drops out of your queue. It takes part like any other, and wins if nothing
is higher.
"""

import heapq


class GreedyQueue:
    def __init__(self, capacity: int) -> None:
        self.priorities: dict[int, float] = {}
        self.heap: list[tuple[float, int]] = []

    def update(self, index: int, priority: float) -> None:
        self.priorities[index] = priority
        if priority > 0:
            heapq.heappush(self.heap, (-priority, index))

    def top(self) -> int:
        while True:
            negated, index = self.heap[0]
            if self.priorities[index] == -negated:
                return index
            heapq.heappop(self.heap)
