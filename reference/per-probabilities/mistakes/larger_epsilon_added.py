"""A priority of 0 gets a small probability, and tiny priorities are evened out. Add no ε here: any that is
wanted is already part of the priorities.
"""

import numpy as np


def per_probabilities(priorities: np.ndarray, alpha: float) -> np.ndarray:
    p_alpha = (priorities + 1e-5) ** alpha
    return p_alpha / p_alpha.sum()
