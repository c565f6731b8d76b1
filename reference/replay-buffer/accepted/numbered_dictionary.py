"""Keeps copies under their serial numbers, inherits iteration from Sequence, and draws one row at a time."""

import copy
from collections.abc import Sequence

import numpy as np
import replay_types


class EmptyBuffer(ValueError):
    pass


class ReplayBuffer(Sequence):
    def __init__(self, capacity):
        self._capacity, self._by_number, self._numbers = capacity, {}, range(0)

    def add(self, transition):
        number = self._numbers.stop
        self._by_number[number] = copy.deepcopy(transition)
        self._by_number.pop(number - self._capacity, None)
        self._numbers = range(number + 1)[-self._capacity :]

    def __len__(self):
        return len(self._numbers)

    def __getitem__(self, index):
        return self._by_number[self._numbers[index]]

    def sample(self, batch_size, rng):
        if not self:
            raise EmptyBuffer
        columns = {name: [] for name in replay_types.Transition._fields}
        for _ in range(batch_size):
            for name, value in self[int(rng.integers(len(self)))]._asdict().items():
                columns[name].append(value)
        return replay_types.Transition(**{name: np.asarray(column) for name, column in columns.items()})
