"""This is a softmax, proportional to exp(α·p). PER uses a power of the priority, p^α, with no
exponential.
"""

import numpy as np


def per_probabilities(priorities: np.ndarray, alpha: float) -> np.ndarray:
    p_alpha = np.exp(alpha * (priorities - priorities.max()))
    return p_alpha / p_alpha.sum()
