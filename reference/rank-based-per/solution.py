import numpy as np


def rank_probabilities(td_errors: np.ndarray, alpha: float) -> np.ndarray:
    order = np.argsort(-np.abs(td_errors), kind="stable")  # The index that holds each rank.
    rank = np.argsort(order) + 1.0  # The rank that each index holds.
    p_alpha = rank**-alpha
    return p_alpha / p_alpha.sum()


def segment_ends(N: int, alpha: float, k: int) -> np.ndarray:
    running = np.cumsum(np.arange(1.0, N + 1) ** -alpha)
    cumulative = running / running[-1]  # Ends at exactly 1, however the sum was rounded.
    levels = np.arange(1, k + 1) / k
    return np.searchsorted(cumulative, levels) + 1
