"""A new queue sees the entries of an earlier one. Storage made in the class body or as a default argument
is shared by all instances: create it in `__init__`.
"""

import heapq


class GreedyQueue:
    priorities = {}
    heap = []

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity

    def update(self, index: int, priority: float) -> None:
        self.priorities[index] = priority
        heapq.heappush(self.heap, (-priority, index))

    def top(self) -> int:
        while True:
            negated, index = self.heap[0]
            if self.priorities[index] == -negated:
                return index
            heapq.heappop(self.heap)
