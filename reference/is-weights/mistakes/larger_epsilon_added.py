"""Your weights are slightly off for tiny probabilities, as if a small constant were added to them. Every
probability is positive, so the formula needs no protection.
"""

import numpy as np


def is_weights(probs: np.ndarray, N: int, beta: float) -> np.ndarray:
    w = (N * probs + 1e-6) ** -beta
    return w / w.max()
