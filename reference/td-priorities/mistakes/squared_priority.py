"""Your priorities are δ² + ε. The square belongs to the loss: a priority uses |δ|."""

import numpy as np


def proportional_priorities(td_errors: np.ndarray, eps: float) -> np.ndarray:
    return td_errors**2 + eps


def anneal_beta(beta_0: float, t: int, T: int) -> float:
    progress = min(t / T, 1.0)
    return beta_0 + (1 - beta_0) * progress


def weighted_loss(td_errors: np.ndarray, weights: np.ndarray) -> float:
    return float(np.mean(weights * td_errors**2) / 2)
