"""You use τ = 1 for every error. Those with |δ| up to 1 have τ = 2."""

import numpy as np


def per_huber_equivalent_loss(td_errors: np.ndarray, alpha: float, beta: float) -> np.ndarray:
    N, size = len(td_errors), np.abs(td_errors)
    eta = np.min(size) ** (alpha * beta) / np.sum(size**alpha)
    tau = 1
    e = tau + alpha - alpha * beta
    return eta * N * size**e / e
