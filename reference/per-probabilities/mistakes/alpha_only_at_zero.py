"""Your result is uniform at α = 0, but at every other α it is the answer for α = 1. Raise the priorities
to the power α: that covers both ends and everything between.
"""

import numpy as np


def per_probabilities(priorities: np.ndarray, alpha: float) -> np.ndarray:
    p_alpha = np.ones_like(priorities) if alpha == 0 else priorities
    return p_alpha / p_alpha.sum()
