"""Your result has a small constant added to each p^α. Add none here: ε belongs inside the power, and is
already part of the priorities.
"""

import numpy as np


def per_probabilities(priorities: np.ndarray, alpha: float) -> np.ndarray:
    p_alpha = priorities**alpha + 1e-6
    return p_alpha / p_alpha.sum()
