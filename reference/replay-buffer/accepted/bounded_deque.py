"""A deque drops the oldest by itself, and brings its own indices and iterator."""

from collections import deque

import numpy as np
from replay_types import Transition


class ReplayBuffer:
    def __init__(self, capacity):
        self.memory = deque(maxlen=capacity)

    def add(self, transition):
        self.memory.append(transition)

    def __len__(self):
        return len(self.memory)

    def __getitem__(self, index):
        return self.memory[index]

    def __iter__(self):
        return iter(self.memory)

    def sample(self, batch_size, rng):
        if len(self) == 0:
            raise ValueError("the buffer is empty")
        rows = [self.memory[i] for i in rng.choice(len(self), batch_size)]
        return Transition._make(np.stack([getattr(row, name) for row in rows]) for name in Transition._fields)
