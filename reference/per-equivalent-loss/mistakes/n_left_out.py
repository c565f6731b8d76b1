"""Your values are N times too small. Uniform sampling picks a transition with probability 1/N, so the loss
and its gradient need the factor N = len(td_errors).
"""

import numpy as np


def per_equivalent_loss(td_errors: np.ndarray, alpha: float, beta: float, tau: float) -> np.ndarray:
    size = np.abs(td_errors)
    e = tau + alpha - alpha * beta
    return _eta(size, alpha, beta) * size**e / e


def per_equivalent_grad(td_errors: np.ndarray, alpha: float, beta: float, tau: float) -> np.ndarray:
    size = np.abs(td_errors)
    e = tau + alpha - alpha * beta
    return _eta(size, alpha, beta) * np.sign(td_errors) * size ** (e - 1)


def _eta(size: np.ndarray, alpha: float, beta: float) -> float:
    return np.min(size) ** (alpha * beta) / np.sum(size**alpha)
