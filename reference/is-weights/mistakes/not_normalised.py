"""You return the raw weights (N·P)^−β. Divide them by the largest one, so that the maximum is 1."""

import numpy as np


def is_weights(probs: np.ndarray, N: int, beta: float) -> np.ndarray:
    w = (N * probs) ** -beta
    return w
