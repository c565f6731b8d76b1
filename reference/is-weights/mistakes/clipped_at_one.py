"""You cut the raw weights off at 1, which loses the proportions between them. Divide them all by the
largest instead.
"""

import numpy as np


def is_weights(probs: np.ndarray, N: int, beta: float) -> np.ndarray:
    w = (N * probs) ** -beta
    return np.minimum(w, 1.0)
