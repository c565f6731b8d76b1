"""You return the index with the lowest priority. `heapq` keeps the smallest entry first, so push the
negated priority.
"""

import heapq


class GreedyQueue:
    def __init__(self, capacity: int) -> None:
        self.priorities: dict[int, float] = {}
        self.heap: list[tuple[float, int]] = []

    def update(self, index: int, priority: float) -> None:
        self.priorities[index] = priority
        heapq.heappush(self.heap, (priority, index))

    def top(self) -> int:
        while True:
            priority, index = self.heap[0]
            if self.priorities[index] == priority:
                return index
            heapq.heappop(self.heap)
