"""Your `top` calls itself once for each stale entry, and there can be more of those than Python allows
nested calls. Use a loop.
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
        negated, index = self.heap[0]
        if self.priorities[index] == -negated:
            return index
        heapq.heappop(self.heap)
        return self.top()
