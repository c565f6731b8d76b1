"""Your tree has three faults that many published ones share. Its indices are rotated unless the capacity
is a power of two, so round the number of leaves up to one. A mass on a boundary goes left, so compare
with `<`. And it adds each change to the ancestors, which keeps old rounding errors, so recompute them
from their children.
"""

import numpy as np


class SumTree:
    def __init__(self, capacity: int) -> None:
        self.first_leaf = capacity - 1
        self.sums = np.zeros(2 * capacity - 1)

    def update(self, index: int, priority: float) -> None:
        node = self.first_leaf + index
        change = priority - self.sums[node]
        self.sums[node] = priority
        while node > 0:
            node = (node - 1) // 2
            self.sums[node] += change

    def get(self, index: int) -> float:
        return self.sums[self.first_leaf + index]

    def total(self) -> float:
        return self.sums[0]

    def find(self, mass: float) -> int:
        node = 0
        while node < self.first_leaf:
            node = 2 * node + 1
            if mass > self.sums[node]:
                mass -= self.sums[node]
                node += 1
        return node - self.first_leaf
