"""You divide by the largest probability. Divide by the largest weight, so that the maximum is 1."""

import numpy as np


def is_weights(probs: np.ndarray, N: int, beta: float) -> np.ndarray:
    w = (N * probs) ** -beta
    return w / probs.max()
