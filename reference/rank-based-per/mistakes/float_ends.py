"""Your ends are floats. Ranks are integers: `np.zeros(k)` holds floats unless you give it `dtype=int`."""

import numpy as np


def rank_probabilities(td_errors: np.ndarray, alpha: float) -> np.ndarray:
    order = np.argsort(-np.abs(td_errors), kind="stable")
    rank = np.argsort(order) + 1.0
    p_alpha = rank**-alpha
    return p_alpha / p_alpha.sum()


def segment_ends(N: int, alpha: float, k: int) -> np.ndarray:
    running = np.cumsum(np.arange(1.0, N + 1) ** -alpha)
    cumulative = running / running[-1]
    levels = np.arange(1, k + 1) / k
    return np.searchsorted(cumulative, levels) + 1.0
