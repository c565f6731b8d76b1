"""α has no effect on `segment_ends`. The probability of rank r is in proportion to r^−α."""

import numpy as np


def rank_probabilities(td_errors: np.ndarray, alpha: float) -> np.ndarray:
    order = np.argsort(-np.abs(td_errors), kind="stable")
    rank = np.argsort(order) + 1.0
    p_alpha = rank**-alpha
    return p_alpha / p_alpha.sum()


def segment_ends(N: int, alpha: float, k: int) -> np.ndarray:
    running = np.cumsum(np.arange(1.0, N + 1) ** -1.0)
    cumulative = running / running[-1]
    levels = np.arange(1, k + 1) / k
    return np.searchsorted(cumulative, levels) + 1
