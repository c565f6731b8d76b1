"""Your last end is sometimes N + 1. A sum of probabilities can round to just under 1, and then never
reaches k/k. Set the last end to N.
"""

import numpy as np


def rank_probabilities(td_errors: np.ndarray, alpha: float) -> np.ndarray:
    order = np.argsort(-np.abs(td_errors), kind="stable")
    rank = np.argsort(order) + 1.0
    p_alpha = rank**-alpha
    return p_alpha / p_alpha.sum()


def segment_ends(N: int, alpha: float, k: int) -> np.ndarray:
    p_alpha = np.arange(1.0, N + 1) ** -alpha
    cumulative = np.cumsum(p_alpha / p_alpha.sum())
    levels = np.arange(1, k + 1) / k
    return np.searchsorted(cumulative, levels) + 1
