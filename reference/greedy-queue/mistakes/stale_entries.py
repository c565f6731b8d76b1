"""A priority that has been lowered still counts at its old value. In a heap, its old entry is still
there: keep each index's current priority, and in `top` pop the entries that disagree with it.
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
        return self.heap[0][1]
