"""Your η uses the most negative δ, not the one nearest to 0. Take absolute values before the minimum."""

import numpy as np


def per_equivalent_loss(td_errors: np.ndarray, alpha: float, beta: float, tau: float) -> np.ndarray:
    N, size = len(td_errors), np.abs(td_errors)
    e = tau + alpha - alpha * beta
    return _eta(td_errors, alpha, beta) * N * size**e / e


def per_equivalent_grad(td_errors: np.ndarray, alpha: float, beta: float, tau: float) -> np.ndarray:
    N, size = len(td_errors), np.abs(td_errors)
    e = tau + alpha - alpha * beta
    return _eta(td_errors, alpha, beta) * N * np.sign(td_errors) * size ** (e - 1)


def _eta(td_errors: np.ndarray, alpha: float, beta: float) -> float:
    return abs(np.min(td_errors)) ** (alpha * beta) / np.sum(np.abs(td_errors) ** alpha)
