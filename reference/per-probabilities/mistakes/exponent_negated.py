"""Your probabilities fall as the priority rises. The exponent is α, not −α."""

import numpy as np


def per_probabilities(priorities: np.ndarray, alpha: float) -> np.ndarray:
    p_alpha = priorities**-alpha
    return p_alpha / p_alpha.sum()
