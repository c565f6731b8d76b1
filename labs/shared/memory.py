"""Where transitions are kept. Which of them to replay is for each lab, or a solution, to say."""

import numpy as np


class Memory:
    """A ring of rows. The columns are those of the first call to `add`."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.size = 0
        self.cursor = 0
        """The slot that is written next."""
        self._columns: list[np.ndarray] = []

    def add(self, *columns: np.ndarray) -> np.ndarray:
        """Store rows over the oldest ones, and return their slots."""
        if not self._columns:
            self._columns = [np.zeros((self.capacity, *new.shape[1:]), new.dtype) for new in columns]
        count = len(columns[0])
        slots = (self.cursor + np.arange(count)) % self.capacity
        for stored, new in zip(self._columns, columns, strict=True):
            stored[slots] = new
        self.cursor = (self.cursor + count) % self.capacity
        self.size = min(self.size + count, self.capacity)
        return slots

    def __getitem__(self, slots: np.ndarray) -> list[np.ndarray]:
        return [column[slots] for column in self._columns]

    def uniform(self, batch_size: int, rng: np.random.Generator) -> list[np.ndarray]:
        return self[rng.integers(self.size, size=batch_size)]
