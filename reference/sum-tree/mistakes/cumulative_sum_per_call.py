"""Your answers are right, but at least one method does work that grows with the size of the tree. A sum,
a cumulative sum or a rebuild over all priorities is O(n). Store the partial sums, and visit one node on
each level.
"""

import numpy as np


class SumTree:
    def __init__(self, capacity: int) -> None:
        self.priorities = np.zeros(capacity)

    def update(self, index: int, priority: float) -> None:
        self.priorities[index] = priority

    def get(self, index: int) -> float:
        return self.priorities[index]

    def total(self) -> float:
        return self.priorities.sum()

    def find(self, mass: float) -> int:
        return int(np.searchsorted(np.cumsum(self.priorities), mass, side="right"))
