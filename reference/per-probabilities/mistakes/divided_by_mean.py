"""Your values average 1, so they sum to N. Divide by the sum of the powers, not their mean."""

import numpy as np


def per_probabilities(priorities: np.ndarray, alpha: float) -> np.ndarray:
    p_alpha = priorities**alpha
    return p_alpha / p_alpha.mean()
