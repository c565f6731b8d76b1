"""The denominator of your η is Σ|δ|. Raise each |δ| to the power α first."""

import numpy as np


def per_equivalent_loss(td_errors: np.ndarray, alpha: float, beta: float, tau: float) -> np.ndarray:
    N, size = len(td_errors), np.abs(td_errors)
    e = tau + alpha - alpha * beta
    return _eta(size, alpha, beta) * N * size**e / e


def per_equivalent_grad(td_errors: np.ndarray, alpha: float, beta: float, tau: float) -> np.ndarray:
    N, size = len(td_errors), np.abs(td_errors)
    e = tau + alpha - alpha * beta
    return _eta(size, alpha, beta) * N * np.sign(td_errors) * size ** (e - 1)


def _eta(size: np.ndarray, alpha: float, beta: float) -> float:
    return np.min(size) ** (alpha * beta) / np.sum(size)
