"""Your weights grow with the probability, which doubles the bias instead of undoing it. The exponent is
−β, not β.
"""

import numpy as np


def is_weights(probs: np.ndarray, N: int, beta: float) -> np.ndarray:
    w = (N * probs) ** beta
    return w / w.max()
