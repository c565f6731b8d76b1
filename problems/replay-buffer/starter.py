import numpy as np
from replay_types import Transition


class ReplayBuffer:
    def __init__(self, capacity: int) -> None:
        """Make an empty buffer with room for `capacity` transitions."""
        raise NotImplementedError

    def add(self, transition: Transition) -> None:
        """Store a transition, over the oldest if the buffer is full."""
        raise NotImplementedError

    def __len__(self) -> int:
        """Return the number of transitions stored. Python calls this for len(buffer)."""
        raise NotImplementedError

    def __getitem__(self, index: int) -> Transition:
        """Return a transition, counting from the oldest. Python calls this for buffer[index]."""
        raise NotImplementedError

    def sample(self, batch_size: int, rng: np.random.Generator) -> Transition:
        """Draw a batch, and return it as one Transition of arrays with `batch_size` rows."""
        raise NotImplementedError
