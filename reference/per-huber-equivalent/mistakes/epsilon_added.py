"""Your losses are off for tiny errors, as if a small ε were added to |δ|. Here ε = 0, and no error is 0."""

import numpy as np


def per_huber_equivalent_loss(td_errors: np.ndarray, alpha: float, beta: float) -> np.ndarray:
    N, size = len(td_errors), np.abs(td_errors) + 1e-8
    eta = np.min(size) ** (alpha * beta) / np.sum(size**alpha)
    tau = np.where(size <= 1, 2, 1)
    e = tau + alpha - alpha * beta
    return eta * N * size**e / e
