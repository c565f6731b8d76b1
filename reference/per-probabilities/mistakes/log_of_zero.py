"""A priority of 0 at α = 0 gives NaN, as 0·log 0 does. Use `priorities ** alpha`, which makes 0^0 equal
1, or treat α = 0 separately.
"""

import numpy as np


def per_probabilities(priorities: np.ndarray, alpha: float) -> np.ndarray:
    p_alpha = np.exp(alpha * np.log(priorities))
    return p_alpha / p_alpha.sum()
