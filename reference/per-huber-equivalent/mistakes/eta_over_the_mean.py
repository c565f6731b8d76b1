"""Your losses are N times too large. The denominator of η is a sum, not a mean, and N is a factor only
once.
"""

import numpy as np


def per_huber_equivalent_loss(td_errors: np.ndarray, alpha: float, beta: float) -> np.ndarray:
    N, size = len(td_errors), np.abs(td_errors)
    eta = np.min(size) ** (alpha * beta) / np.mean(size**alpha)
    tau = np.where(size <= 1, 2, 1)
    e = tau + alpha - alpha * beta
    return eta * N * size**e / e
