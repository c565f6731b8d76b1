import heapq


class GreedyQueue:
    def __init__(self, capacity: int) -> None:
        self.priorities: dict[int, float] = {}
        # heapq keeps the smallest entry first: here the highest priority, then the lowest index.
        self.heap: list[tuple[float, int]] = []

    def update(self, index: int, priority: float) -> None:
        self.priorities[index] = priority
        heapq.heappush(self.heap, (-priority, index))

    def top(self) -> int:
        while True:
            negated, index = self.heap[0]
            if self.priorities[index] == -negated:
                return index
            heapq.heappop(self.heap)  # Stale: the index has had another priority since.
