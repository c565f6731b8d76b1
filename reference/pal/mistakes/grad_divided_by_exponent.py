"""Beyond κ your gradient is 1 + α times too small. The power rule brings down that factor, which cancels
the loss's divisor.
"""

import numpy as np


def pal_loss(td_errors: np.ndarray, alpha: float, kappa: float = 1.0) -> np.ndarray:
    size = np.abs(td_errors)
    inner = kappa**alpha * size**2 / 2
    outer = kappa * size ** (1 + alpha) / (1 + alpha)
    return np.where(size <= kappa, inner, outer) / _lambda(size, alpha, kappa)


def pal_grad(td_errors: np.ndarray, alpha: float, kappa: float = 1.0) -> np.ndarray:
    size = np.abs(td_errors)
    inner = kappa**alpha * td_errors
    outer = kappa * size**alpha * np.sign(td_errors) / (1 + alpha)
    return np.where(size <= kappa, inner, outer) / _lambda(size, alpha, kappa)


def _lambda(size: np.ndarray, alpha: float, kappa: float) -> float:
    return np.mean(np.maximum(size, kappa) ** alpha)
