"""Your ends never repeat, because each segment moves on by at least one rank. One likely rank can reach
several values of j/k, and then it ends all those segments.
"""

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
    ends = np.searchsorted(cumulative, levels) + 1
    for j in range(1, k):
        ends[j] = max(ends[j], ends[j - 1] + 1)
    return ends
