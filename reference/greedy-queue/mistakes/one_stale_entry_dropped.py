"""Your `top` drops one stale entry, but the next may be stale too. Use `while`, not `if`."""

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
        if self.priorities[index] != -negated:
            heapq.heappop(self.heap)
        return self.heap[0][1]
