"""Your β is never below 1. 1 is its upper limit: apply it with `min`, not `max`."""

import numpy as np


def proportional_priorities(td_errors: np.ndarray, eps: float) -> np.ndarray:
    return np.abs(td_errors) + eps


def anneal_beta(beta_0: float, t: int, T: int) -> float:
    progress = max(t / T, 1.0)
    return beta_0 + (1 - beta_0) * progress


def weighted_loss(td_errors: np.ndarray, weights: np.ndarray) -> float:
    return float(np.mean(weights * td_errors**2) / 2)
