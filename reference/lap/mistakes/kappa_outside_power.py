"""Your priority is max(|δ|^α, κ), which is right only for κ = 1. Take the maximum of |δ| and κ first, then
the power.
"""

import numpy as np


def lap_priorities(td_errors: np.ndarray, alpha: float, kappa: float = 1.0) -> np.ndarray:
    return np.maximum(np.abs(td_errors) ** alpha, kappa)


def huber_loss(td_errors: np.ndarray, kappa: float = 1.0) -> np.ndarray:
    size = np.abs(td_errors)
    return np.where(size <= kappa, size**2 / 2, kappa * (size - kappa / 2))


def huber_grad(td_errors: np.ndarray, kappa: float = 1.0) -> np.ndarray:
    return np.clip(td_errors, -kappa, kappa)
