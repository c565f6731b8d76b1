import numpy as np


def per_probabilities(priorities: np.ndarray, alpha: float) -> np.ndarray:
    """Return the probability of replaying each transition, shape (N,)."""
    raise NotImplementedError
