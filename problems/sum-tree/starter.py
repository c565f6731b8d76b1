import numpy as np


class SumTree:
    def __init__(self, capacity: int) -> None:
        """Hold `capacity` priorities, all 0 at first."""
        raise NotImplementedError

    def update(self, index: int, priority: float) -> None:
        """Set the priority at `index`."""
        raise NotImplementedError

    def get(self, index: int) -> float:
        """Return the priority at `index`."""
        raise NotImplementedError

    def total(self) -> float:
        """Return the sum of all priorities."""
        raise NotImplementedError

    def find(self, mass: float) -> int:
        """Return the smallest index whose running sum exceeds `mass`."""
        raise NotImplementedError
