"""Your `top` takes the index out of the queue, so the next call gives another. Look at `heap[0]`, and pop
only stale entries.
"""

import heapq


class GreedyQueue:
    def __init__(self, capacity: int) -> None:
        self.priorities: dict[int, float] = {}
        self.heap: list[tuple[float, int]] = []

    def update(self, index: int, priority: float) -> None:
        self.priorities[index] = priority
        heapq.heappush(self.heap, (-priority, index))

    def top(self) -> int:
        while True:
            negated, index = heapq.heappop(self.heap)
            if self.priorities[index] == -negated:
                return index
