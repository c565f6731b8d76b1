"""Your weights average 1, so some are above 1. Divide by the largest weight, not the mean."""

import numpy as np


def is_weights(probs: np.ndarray, N: int, beta: float) -> np.ndarray:
    w = (N * probs) ** -beta
    return w / w.mean()
