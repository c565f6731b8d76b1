"""Your weights are the ones for 1 − β, so the correction fades as β rises. Use −β as the exponent of
N·P.
"""

import numpy as np


def is_weights(probs: np.ndarray, N: int, beta: float) -> np.ndarray:
    w = (N * probs) ** (beta - 1)
    return w / w.max()
