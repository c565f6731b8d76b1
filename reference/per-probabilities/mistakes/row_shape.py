"""The values are right, but they come as one row of shape (1, N). Return a flat array of shape (N,)."""

import numpy as np


def per_probabilities(priorities: np.ndarray, alpha: float) -> np.ndarray:
    p_alpha = priorities**alpha
    return np.array([p_alpha / p_alpha.sum()])
