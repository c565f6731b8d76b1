"""You draw from all `capacity` slots, even those that are still empty. Draw from the `len(buffer)` that are
filled.
"""

import numpy as np
from replay_types import Transition


class ReplayBuffer:
    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.added = 0

    def add(self, transition: Transition) -> None:
        if not self.added:
            self.fields = [np.zeros_like([value] * self.capacity) for value in transition]
        for field, value in zip(self.fields, transition):
            field[self.added % self.capacity] = value
        self.added += 1

    def __len__(self) -> int:
        return min(self.added, self.capacity)

    def __getitem__(self, index: int) -> Transition:
        slot = range(self.added - len(self), self.added)[index] % self.capacity
        return Transition(*(field[slot] for field in self.fields))

    def sample(self, batch_size: int, rng: np.random.Generator) -> Transition:
        if not self.added:
            raise ValueError("cannot sample from an empty buffer")
        slots = rng.integers(self.capacity, size=batch_size)
        return Transition(*(field[slots] for field in self.fields))
