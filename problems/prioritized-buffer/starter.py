import numpy as np


class PrioritizedBuffer:
    def __init__(self, capacity: int, alpha: float, eps: float) -> None:
        """Make an empty buffer with room for `capacity` items."""
        raise NotImplementedError

    def __len__(self) -> int:
        """Return the number of items stored."""
        raise NotImplementedError

    def add(self, item: int) -> int:
        """Store an item, over the oldest if the buffer is full, and return its slot."""
        raise NotImplementedError

    def update(self, slots: np.ndarray, td_errors: np.ndarray) -> None:
        """Set the priorities of these slots from their new errors."""
        raise NotImplementedError

    def sample(
        self, batch_size: int, beta: float, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Draw a batch and return (slots, items, weights), each of shape (batch_size,)."""
        raise NotImplementedError
