import numpy as np


class GreedyQueue:
    def __init__(self, capacity: int) -> None:
        """Make room for the indices 0 to capacity - 1. None of them has a priority yet."""
        raise NotImplementedError

    def update(self, index: int, priority: float) -> None:
        """Set or replace the priority of `index`."""
        raise NotImplementedError

    def top(self) -> int:
        """Return the index with the highest priority, and remove nothing."""
        raise NotImplementedError
