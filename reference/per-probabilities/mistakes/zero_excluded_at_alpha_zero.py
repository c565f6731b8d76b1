"""At α = 0 you still give a priority of 0 no probability. There 0^0 counts as 1, so every transition is
equally likely.
"""

import numpy as np


def per_probabilities(priorities: np.ndarray, alpha: float) -> np.ndarray:
    p_alpha = np.where(priorities > 0, priorities**alpha, 0.0)
    return p_alpha / p_alpha.sum()
