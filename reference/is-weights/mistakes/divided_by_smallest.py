"""Your smallest weight is 1, where the largest should be. The largest raw weight belongs to the smallest
probability: divide by that one.
"""

import numpy as np


def is_weights(probs: np.ndarray, N: int, beta: float) -> np.ndarray:
    w = (N * probs) ** -beta
    return w / (N * probs.max()) ** -beta
