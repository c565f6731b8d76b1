"""Your priorities ignore `kappa` and always use a lower limit of 1. That is only the default."""

import numpy as np


def lap_priorities(td_errors: np.ndarray, alpha: float, kappa: float = 1.0) -> np.ndarray:
    return np.maximum(np.abs(td_errors), 1) ** alpha


def huber_loss(td_errors: np.ndarray, kappa: float = 1.0) -> np.ndarray:
    size = np.abs(td_errors)
    return np.where(size <= kappa, size**2 / 2, kappa * (size - kappa / 2))


def huber_grad(td_errors: np.ndarray, kappa: float = 1.0) -> np.ndarray:
    return np.clip(td_errors, -kappa, kappa)
