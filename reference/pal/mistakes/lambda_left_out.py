"""You do not divide by λ. It is constant in the gradient, but it still scales both the loss and the
gradient.
"""

import numpy as np


def pal_loss(td_errors: np.ndarray, alpha: float, kappa: float = 1.0) -> np.ndarray:
    size = np.abs(td_errors)
    inner = kappa**alpha * size**2 / 2
    outer = kappa * size ** (1 + alpha) / (1 + alpha)
    return np.where(size <= kappa, inner, outer)


def pal_grad(td_errors: np.ndarray, alpha: float, kappa: float = 1.0) -> np.ndarray:
    size = np.abs(td_errors)
    inner = kappa**alpha * td_errors
    outer = kappa * size**alpha * np.sign(td_errors)
    return np.where(size <= kappa, inner, outer)
