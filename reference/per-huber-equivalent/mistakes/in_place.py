"""Your code overwrites the caller's `td_errors`. Keep their absolute values in a new array."""

import numpy as np


def per_huber_equivalent_loss(td_errors: np.ndarray, alpha: float, beta: float) -> np.ndarray:
    N, size = len(td_errors), np.abs(td_errors, out=td_errors)
    eta = np.min(size) ** (alpha * beta) / np.sum(size**alpha)
    tau = np.where(size <= 1, 2, 1)
    e = tau + alpha - alpha * beta
    return eta * N * size**e / e
