"""Your exponent is τ + α + αβ. The weights undo part of the priority, so it is τ + α − αβ."""

import numpy as np


def per_huber_equivalent_loss(td_errors: np.ndarray, alpha: float, beta: float) -> np.ndarray:
    N, size = len(td_errors), np.abs(td_errors)
    eta = np.min(size) ** (alpha * beta) / np.sum(size**alpha)
    tau = np.where(size <= 1, 2, 1)
    e = tau + alpha + alpha * beta
    return eta * N * size**e / e
