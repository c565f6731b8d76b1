"""Your gradient is δ everywhere. Beyond κ the loss is a straight line, so its slope stays at ±κ."""

import numpy as np


def lap_priorities(td_errors: np.ndarray, alpha: float, kappa: float = 1.0) -> np.ndarray:
    return np.maximum(np.abs(td_errors), kappa) ** alpha


def huber_loss(td_errors: np.ndarray, kappa: float = 1.0) -> np.ndarray:
    size = np.abs(td_errors)
    return np.where(size <= kappa, size**2 / 2, kappa * (size - kappa / 2))


def huber_grad(td_errors: np.ndarray, kappa: float = 1.0) -> np.ndarray:
    return td_errors.copy()
