"""Your λ counts every negative error as small. The priority is max(|δ|, κ)^α, with the absolute value."""

import numpy as np


def pal_loss(td_errors: np.ndarray, alpha: float, kappa: float = 1.0) -> np.ndarray:
    size = np.abs(td_errors)
    inner = kappa**alpha * size**2 / 2
    outer = kappa * size ** (1 + alpha) / (1 + alpha)
    return np.where(size <= kappa, inner, outer) / _lambda(td_errors, alpha, kappa)


def pal_grad(td_errors: np.ndarray, alpha: float, kappa: float = 1.0) -> np.ndarray:
    size = np.abs(td_errors)
    inner = kappa**alpha * td_errors
    outer = kappa * size**alpha * np.sign(td_errors)
    return np.where(size <= kappa, inner, outer) / _lambda(td_errors, alpha, kappa)


def _lambda(td_errors: np.ndarray, alpha: float, kappa: float) -> float:
    return np.mean(np.maximum(td_errors, kappa) ** alpha)
