"""Among equal priorities you return the highest index. The lowest wins: in a min-heap, negate the
priority but not the index.
"""

import heapq


class GreedyQueue:
    def __init__(self, capacity: int) -> None:
        self.priorities: dict[int, float] = {}
        self.heap: list[tuple[float, int]] = []

    def update(self, index: int, priority: float) -> None:
        self.priorities[index] = priority
        heapq.heappush(self.heap, (-priority, -index))

    def top(self) -> int:
        while True:
            negated, index = self.heap[0][0], -self.heap[0][1]
            if self.priorities[index] == -negated:
                return index
            heapq.heappop(self.heap)
