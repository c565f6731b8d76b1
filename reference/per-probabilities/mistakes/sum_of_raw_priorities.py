"""You divide p^α by the sum of the raw priorities. The denominator needs the power too: Σ p^α."""

import numpy as np


def per_probabilities(priorities: np.ndarray, alpha: float) -> np.ndarray:
    p_alpha = priorities**alpha
    return p_alpha / priorities.sum()
