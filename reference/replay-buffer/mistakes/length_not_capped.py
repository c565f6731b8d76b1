"""`len` counts every transition ever added. It should count those stored, which is never more than
`capacity`.
"""

import numpy as np
from replay_types import Transition


class ReplayBuffer:
    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.slots: list[Transition] = []
        self.oldest = 0
        self.added = 0

    def add(self, transition: Transition) -> None:
        self.added += 1
        if len(self.slots) < self.capacity:
            self.slots.append(transition)
        else:
            self.slots[self.oldest] = transition
            self.oldest = (self.oldest + 1) % self.capacity

    def __len__(self) -> int:
        return self.added

    def __getitem__(self, index: int) -> Transition:
        if not -len(self.slots) <= index < len(self.slots):
            raise IndexError("buffer index out of range")
        return self.slots[(self.oldest + index) % len(self.slots)]

    def sample(self, batch_size: int, rng: np.random.Generator) -> Transition:
        if not self.slots:
            raise ValueError("cannot sample from an empty buffer")
        drawn = [self.slots[slot] for slot in rng.integers(len(self.slots), size=batch_size)]
        return Transition(*(np.array(field) for field in zip(*drawn, strict=True)))
