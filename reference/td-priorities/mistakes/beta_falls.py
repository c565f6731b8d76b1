"""Your β runs backwards, from 1 down to β₀. It starts at β₀ and rises to 1."""

import numpy as np


def proportional_priorities(td_errors: np.ndarray, eps: float) -> np.ndarray:
    return np.abs(td_errors) + eps


def anneal_beta(beta_0: float, t: int, T: int) -> float:
    progress = min(t / T, 1.0)
    return 1 + (beta_0 - 1) * progress


def weighted_loss(td_errors: np.ndarray, weights: np.ndarray) -> float:
    return float(np.mean(weights * td_errors**2) / 2)
