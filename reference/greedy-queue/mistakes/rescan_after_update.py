"""Your answers are right, but some calls make a pass over all the entries, as `max`, `argmax`,
`list.remove` and `heapify` do. That is O(n). Keep a heap, leave replaced entries in it, and skip them
when they reach the front.
"""

import heapq


class GreedyQueue:
    def __init__(self, capacity: int) -> None:
        self.priorities = {}
        self.heap = []

    def update(self, index: int, priority: float) -> None:
        if index in self.priorities:
            self.heap.remove((-self.priorities[index], index))
            heapq.heapify(self.heap)
        self.priorities[index] = priority
        heapq.heappush(self.heap, (-priority, index))

    def top(self) -> int:
        return self.heap[0][1]
