"""Beyond κ your loss is negative for negative errors. The linear part uses |δ|: κ(|δ| − κ/2)."""

import numpy as np


def lap_priorities(td_errors: np.ndarray, alpha: float, kappa: float = 1.0) -> np.ndarray:
    return np.maximum(np.abs(td_errors), kappa) ** alpha


def huber_loss(td_errors: np.ndarray, kappa: float = 1.0) -> np.ndarray:
    size = np.abs(td_errors)
    return np.where(size <= kappa, size**2 / 2, kappa * (td_errors - kappa / 2))


def huber_grad(td_errors: np.ndarray, kappa: float = 1.0) -> np.ndarray:
    return np.clip(td_errors, -kappa, kappa)
