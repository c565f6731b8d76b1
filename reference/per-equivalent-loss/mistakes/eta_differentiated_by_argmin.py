"""Your gradient includes the change of η with δ. η comes from the sampling and is held constant:
differentiate only |δ|^e / e.
"""

import numpy as np


def per_equivalent_loss(td_errors: np.ndarray, alpha: float, beta: float, tau: float) -> np.ndarray:
    N, size = len(td_errors), np.abs(td_errors)
    e = tau + alpha - alpha * beta
    return _eta(size, alpha, beta) * N * size**e / e


def per_equivalent_grad(td_errors: np.ndarray, alpha: float, beta: float, tau: float) -> np.ndarray:
    N, size = len(td_errors), np.abs(td_errors)
    e = tau + alpha - alpha * beta
    through_min = alpha * beta * (np.arange(N) == size.argmin()) / size
    through_sum = alpha * size ** (alpha - 1) / np.sum(size**alpha)
    slope = size ** (e - 1) + size**e / e * (through_min - through_sum)
    return _eta(size, alpha, beta) * N * np.sign(td_errors) * slope


def _eta(size: np.ndarray, alpha: float, beta: float) -> float:
    return np.min(size) ** (alpha * beta) / np.sum(size**alpha)
