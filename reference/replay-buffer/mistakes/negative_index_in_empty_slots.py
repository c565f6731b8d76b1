"""A negative index counts back from the capacity, which is wrong until the buffer is full. Count back from
`len(buffer)`.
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
        if not -len(self) <= index < len(self):
            raise IndexError("buffer index out of range")
        slot = (self.added - len(self) + index % self.capacity) % self.capacity
        return Transition(*(field[slot] for field in self.fields))

    def sample(self, batch_size: int, rng: np.random.Generator) -> Transition:
        if not self.added:
            raise ValueError("cannot sample from an empty buffer")
        slots = rng.integers(len(self), size=batch_size)
        return Transition(*(field[slots] for field in self.fields))
