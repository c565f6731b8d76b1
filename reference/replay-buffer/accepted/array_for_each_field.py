"""Five arrays, allocated at the first transition, as in libraries. It iterates with a generator."""

import numpy as np
from replay_types import Transition


class ReplayBuffer:
    def __init__(self, capacity):
        self.capacity, self.size, self.cursor = capacity, 0, 0
        self.arrays = None

    def add(self, transition):
        values = [np.asarray(value) for value in transition]
        if self.arrays is None:
            self.arrays = [np.empty((self.capacity, *value.shape), value.dtype) for value in values]
        for array, value in zip(self.arrays, values, strict=True):
            array[self.cursor] = value
        self.cursor = (self.cursor + 1) % self.capacity
        self.size = min(self.size + 1, self.capacity)

    def __len__(self):
        return self.size

    def __getitem__(self, index):
        return self._at(np.arange(self.cursor - self.size, self.cursor)[index])

    def __iter__(self):
        for slot in range(self.cursor - self.size, self.cursor):
            yield self._at(slot)

    def sample(self, batch_size, rng):
        if self.arrays is None:
            raise ValueError("nothing to sample")
        return self._at((rng.random(batch_size) * self.size).astype(int))

    def _at(self, slots):
        return Transition(*(array[slots] for array in self.arrays))
