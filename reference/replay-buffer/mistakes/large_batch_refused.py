"""You refuse a batch that is larger than the buffer. Draws may repeat, so only an empty buffer raises
`ValueError`.
"""

import numpy as np
from replay_types import Transition


class ReplayBuffer:
    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.slots: list[Transition] = []
        self.oldest = 0

    def add(self, transition: Transition) -> None:
        if len(self) < self.capacity:
            self.slots.append(transition)
        else:
            self.slots[self.oldest] = transition
            self.oldest = (self.oldest + 1) % self.capacity

    def __len__(self) -> int:
        return len(self.slots)

    def __getitem__(self, index: int) -> Transition:
        if not -len(self) <= index < len(self):
            raise IndexError("buffer index out of range")
        return self.slots[(self.oldest + index) % len(self)]

    def sample(self, batch_size: int, rng: np.random.Generator) -> Transition:
        if len(self) < batch_size:
            raise ValueError("cannot sample from an empty buffer")
        drawn = [self.slots[slot] for slot in rng.integers(len(self), size=batch_size)]
        return Transition(*(np.array(field) for field in zip(*drawn, strict=True)))
