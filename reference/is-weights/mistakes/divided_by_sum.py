"""Your weights sum to 1. Divide by the largest weight, not the sum."""

import numpy as np


def is_weights(probs: np.ndarray, N: int, beta: float) -> np.ndarray:
    w = (N * probs) ** -beta
    return w / w.sum()
