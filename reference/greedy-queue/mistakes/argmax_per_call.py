"""Your answers are right, but `top` looks through every slot, as `argmax` does. That is O(n). Keep a heap
or a tree, so that the winner is always at hand.
"""

import numpy as np


class GreedyQueue:
    def __init__(self, capacity: int) -> None:
        self.priorities = np.full(capacity, -np.inf)

    def update(self, index: int, priority: float) -> None:
        self.priorities[index] = priority

    def top(self) -> int:
        return int(np.argmax(self.priorities))
