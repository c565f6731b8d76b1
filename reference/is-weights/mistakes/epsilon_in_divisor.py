"""Your largest weight is a little under 1, as if a small constant were added to the divisor. That is always
positive, so add nothing.
"""

import numpy as np


def is_weights(probs: np.ndarray, N: int, beta: float) -> np.ndarray:
    w = (N * probs) ** -beta
    return w / (w.max() + 1e-8)
