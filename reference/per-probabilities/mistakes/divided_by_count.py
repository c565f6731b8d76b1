"""You divide p^α by the number of priorities. Divide by the sum of the powers, so that the result sums to
1.
"""

import numpy as np


def per_probabilities(priorities: np.ndarray, alpha: float) -> np.ndarray:
    p_alpha = priorities**alpha
    return p_alpha / len(p_alpha)
