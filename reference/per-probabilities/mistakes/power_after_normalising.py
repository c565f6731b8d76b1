"""Your values are (p / Σp)^α, which do not sum to 1. Take the power first, then divide by the sum of the
powers.
"""

import numpy as np


def per_probabilities(priorities: np.ndarray, alpha: float) -> np.ndarray:
    return (priorities / priorities.sum()) ** alpha
