"""You raise α to the power of each priority. It is the other way round: p^α."""

import numpy as np


def per_probabilities(priorities: np.ndarray, alpha: float) -> np.ndarray:
    p_alpha = alpha**priorities
    return p_alpha / p_alpha.sum()
