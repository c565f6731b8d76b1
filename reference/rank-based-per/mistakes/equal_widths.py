"""Your segments hold equal numbers of ranks. They should hold equal probability, so the first ones are
narrow: search the cumulative probabilities for j/k.
"""

import numpy as np


def rank_probabilities(td_errors: np.ndarray, alpha: float) -> np.ndarray:
    order = np.argsort(-np.abs(td_errors), kind="stable")
    rank = np.argsort(order) + 1.0
    p_alpha = rank**-alpha
    return p_alpha / p_alpha.sum()


def segment_ends(N: int, alpha: float, k: int) -> np.ndarray:
    running = np.cumsum(np.ones(N))
    cumulative = running / running[-1]
    levels = np.arange(1, k + 1) / k
    return np.searchsorted(cumulative, levels) + 1
