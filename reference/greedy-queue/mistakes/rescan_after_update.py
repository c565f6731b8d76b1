"""Your answers are right, but a change of priority sets off a pass over all the entries, such as a
search, `list.remove` or `heapify`. That is O(n). Leave the old entry in the heap, and skip it when it
reaches the front.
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
