import numpy as np


def per_probabilities(priorities: np.ndarray, alpha: float) -> np.ndarray:
    p_alpha = priorities**alpha  # 0.0**0 is 1, so α = 0 needs no special case.
    return p_alpha / p_alpha.sum()
