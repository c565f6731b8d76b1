"""Your probabilities sum to a little under 1, as if a small constant were added to the divisor. The sum is
always positive, so add nothing.
"""

import numpy as np


def per_probabilities(priorities: np.ndarray, alpha: float) -> np.ndarray:
    p_alpha = priorities**alpha
    return p_alpha / (p_alpha.sum() + 1e-8)
