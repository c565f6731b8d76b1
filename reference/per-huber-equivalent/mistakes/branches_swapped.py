"""Your two cases are swapped. The Huber loss is quadratic for small errors, so τ = 2 up to |δ| = 1 and τ =
1 beyond.
"""

import numpy as np


def per_huber_equivalent_loss(td_errors: np.ndarray, alpha: float, beta: float) -> np.ndarray:
    N, size = len(td_errors), np.abs(td_errors)
    eta = np.min(size) ** (alpha * beta) / np.sum(size**alpha)
    tau = np.where(size <= 1, 1, 2)
    e = tau + alpha - alpha * beta
    return eta * N * size**e / e
