"""You draw from all `capacity` slots, even those that are still empty. Draw from the `len(buffer)` that are
filled.
"""

import numpy as np
from replay_types import Transition


class ReplayBuffer:
    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.slots: list[Transition | None] = [None] * capacity
        self.cursor = self.size = 0

    def add(self, transition: Transition) -> None:
        self.slots[self.cursor] = transition
        self.cursor = (self.cursor + 1) % self.capacity
        self.size = min(self.size + 1, self.capacity)

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, index: int) -> Transition:
        if not -len(self) <= index < len(self):
            raise IndexError("buffer index out of range")
        return self.slots[(self.cursor + index) % self.size]

    def sample(self, batch_size: int, rng: np.random.Generator) -> Transition:
        if not self.size:
            raise ValueError("cannot sample from an empty buffer")
        drawn = [self.slots[slot] for slot in rng.integers(self.capacity, size=batch_size)]
        return Transition(*(np.array([getattr(row, name) for row in drawn]) for name in Transition._fields))
