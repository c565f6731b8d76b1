"""This is the plain Huber loss, in which α plays no part. PAL builds LAP's priority into each branch and
divides by λ.
"""

import numpy as np


def pal_loss(td_errors: np.ndarray, alpha: float, kappa: float = 1.0) -> np.ndarray:
    size = np.abs(td_errors)
    return np.where(size <= kappa, size**2 / 2, kappa * (size - kappa / 2))


def pal_grad(td_errors: np.ndarray, alpha: float, kappa: float = 1.0) -> np.ndarray:
    return np.clip(td_errors, -kappa, kappa)
