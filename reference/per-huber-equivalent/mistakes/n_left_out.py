"""Your losses are N times too small. Multiply by N = len(td_errors), which makes up for uniform sampling's
1/N.
"""

import numpy as np


def per_huber_equivalent_loss(td_errors: np.ndarray, alpha: float, beta: float) -> np.ndarray:
    size = np.abs(td_errors)
    eta = np.min(size) ** (alpha * beta) / np.sum(size**alpha)
    tau = np.where(size <= 1, 2, 1)
    e = tau + alpha - alpha * beta
    return eta * size**e / e
