"""Your `top` returns the highest priority. Return the index that has it."""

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
            negated, index = self.heap[0]
            if self.priorities[index] == -negated:
                return -negated
            heapq.heappop(self.heap)
