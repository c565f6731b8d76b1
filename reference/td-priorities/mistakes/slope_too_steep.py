"""Your β rises by t/T, and so reaches 1 too early. It only has 1 − β₀ to cover: multiply t/T by that."""

import numpy as np


def proportional_priorities(td_errors: np.ndarray, eps: float) -> np.ndarray:
    return np.abs(td_errors) + eps


def anneal_beta(beta_0: float, t: int, T: int) -> float:
    progress = min(t / T, 1.0)
    return min(beta_0 + progress, 1.0)


def weighted_loss(td_errors: np.ndarray, weights: np.ndarray) -> float:
    return float(np.mean(weights * td_errors**2) / 2)
