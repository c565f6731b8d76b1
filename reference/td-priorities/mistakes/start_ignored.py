"""Your β starts at 0. It starts at β₀, and covers the remaining 1 − β₀ by step T."""

import numpy as np


def proportional_priorities(td_errors: np.ndarray, eps: float) -> np.ndarray:
    return np.abs(td_errors) + eps


def anneal_beta(beta_0: float, t: int, T: int) -> float:
    progress = min(t / T, 1.0)
    return progress


def weighted_loss(td_errors: np.ndarray, weights: np.ndarray) -> float:
    return float(np.mean(weights * td_errors**2) / 2)
