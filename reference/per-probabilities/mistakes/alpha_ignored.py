"""α has no effect on your result. Raise each priority to the power α before you normalise."""

import numpy as np


def per_probabilities(priorities: np.ndarray, alpha: float) -> np.ndarray:
    p_alpha = priorities
    return p_alpha / p_alpha.sum()
