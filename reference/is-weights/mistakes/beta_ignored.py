"""β has no effect on your weights: you always return the answer for β = 1. Raise N·P to the power −β."""

import numpy as np


def is_weights(probs: np.ndarray, N: int, beta: float) -> np.ndarray:
    w = 1 / (N * probs)
    return w / w.max()
