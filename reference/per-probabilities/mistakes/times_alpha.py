"""α cancels out of your result, and α = 0 gives 0/0, which is what multiplying by α does. It is an
exponent: use `priorities ** alpha`.
"""

import numpy as np


def per_probabilities(priorities: np.ndarray, alpha: float) -> np.ndarray:
    p_alpha = priorities * alpha
    return p_alpha / p_alpha.sum()
