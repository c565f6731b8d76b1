"""Your largest value is always 1. Probabilities must sum to 1: divide by the sum of the powers, not by
the largest.
"""

import numpy as np


def per_probabilities(priorities: np.ndarray, alpha: float) -> np.ndarray:
    p_alpha = priorities**alpha
    return p_alpha / p_alpha.max()
