import numpy as np


def rank_probabilities(td_errors: np.ndarray, alpha: float) -> np.ndarray:
    """Return the probability of replaying each transition, in the order given, shape (N,)."""
    raise NotImplementedError


def segment_ends(N: int, alpha: float, k: int) -> np.ndarray:
    """Return the rank at which each segment ends, as integers of shape (k,)."""
    raise NotImplementedError
