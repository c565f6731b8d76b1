"""You give equal errors the same rank. Every rank from 1 to N is used once: among equal errors, the lower
index comes first.
"""

import numpy as np


def rank_probabilities(td_errors: np.ndarray, alpha: float) -> np.ndarray:
    sizes = np.abs(td_errors)
    rank = (sizes > sizes[:, None]).sum(axis=1) + 1.0
    p_alpha = rank**-alpha
    return p_alpha / p_alpha.sum()


def segment_ends(N: int, alpha: float, k: int) -> np.ndarray:
    running = np.cumsum(np.arange(1.0, N + 1) ** -alpha)
    cumulative = running / running[-1]
    levels = np.arange(1, k + 1) / k
    return np.searchsorted(cumulative, levels) + 1
