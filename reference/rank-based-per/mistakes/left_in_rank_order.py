"""Your probabilities are in the order of the ranks, largest first. Put each one back at the index of its
error.
"""

import numpy as np


def rank_probabilities(td_errors: np.ndarray, alpha: float) -> np.ndarray:
    order = np.argsort(-np.abs(td_errors), kind="stable")
    rank = np.arange(1.0, len(order) + 1)
    p_alpha = rank**-alpha
    return p_alpha / p_alpha.sum()


def segment_ends(N: int, alpha: float, k: int) -> np.ndarray:
    running = np.cumsum(np.arange(1.0, N + 1) ** -alpha)
    cumulative = running / running[-1]
    levels = np.arange(1, k + 1) / k
    return np.searchsorted(cumulative, levels) + 1
