"""An index that was never updated wins against one with priority 0. Start the unused ones below every
real priority, for example at −inf.
"""

class GreedyQueue:
    def __init__(self, capacity: int) -> None:
        self.first_leaf = 1 << (capacity - 1).bit_length()
        self.best = [0.0] * (2 * self.first_leaf)

    def update(self, index: int, priority: float) -> None:
        node = self.first_leaf + index
        self.best[node] = priority
        while node > 1:
            node //= 2
            self.best[node] = max(self.best[2 * node], self.best[2 * node + 1])

    def top(self) -> int:
        node = 1
        while node < self.first_leaf:
            node = 2 * node + (self.best[2 * node] < self.best[2 * node + 1])
        return node - self.first_leaf
