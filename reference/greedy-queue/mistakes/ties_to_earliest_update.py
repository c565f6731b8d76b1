"""Among equal priorities you return the index that was updated first. The lowest index wins, so put the
index right after the priority in each entry.
"""

import heapq


class GreedyQueue:
    def __init__(self, capacity: int) -> None:
        self.priorities: dict[int, float] = {}
        self.heap = []
        self.count = 0

    def update(self, index: int, priority: float) -> None:
        self.priorities[index] = priority
        self.count += 1
        heapq.heappush(self.heap, (-priority, self.count, index))

    def top(self) -> int:
        while True:
            negated, _, index = self.heap[0]
            if self.priorities[index] == -negated:
                return index
            heapq.heappop(self.heap)
