import numpy as np


def is_weights(probs: np.ndarray, N: int, beta: float) -> np.ndarray:
    """Return the importance-sampling weight of each entry of probs, shape (B,)."""
    raise NotImplementedError
