"""You return p^α itself. Divide by the sum of those powers to turn them into probabilities."""

import numpy as np


def per_probabilities(priorities: np.ndarray, alpha: float) -> np.ndarray:
    p_alpha = priorities**alpha
    return p_alpha
