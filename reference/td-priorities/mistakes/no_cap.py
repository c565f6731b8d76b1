"""Your β keeps rising after step T. Cap t/T at 1, so that β stays at 1."""

import numpy as np


def proportional_priorities(td_errors: np.ndarray, eps: float) -> np.ndarray:
    return np.abs(td_errors) + eps


def anneal_beta(beta_0: float, t: int, T: int) -> float:
    progress = t / T
    return beta_0 + (1 - beta_0) * progress


def weighted_loss(td_errors: np.ndarray, weights: np.ndarray) -> float:
    return float(np.mean(weights * td_errors**2) / 2)
