"""Your largest weight is not 1, because the weights and their maximum differ by a factor of N^β. Divide the
weights by their own largest value.
"""

import numpy as np


def is_weights(probs: np.ndarray, N: int, beta: float) -> np.ndarray:
    w = (N * probs) ** -beta
    return w / probs.min() ** -beta
