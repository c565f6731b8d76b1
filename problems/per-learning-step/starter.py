import numpy as np
from replay_types import Transition


def learning_step(
    q: np.ndarray,
    q_target: np.ndarray,
    buffer,
    batch_size: int,
    beta: float,
    rate: float,
    rng: np.random.Generator,
) -> None:
    """Learn from one batch: change `q` in place, then give the buffer the batch's TD errors."""
    raise NotImplementedError
