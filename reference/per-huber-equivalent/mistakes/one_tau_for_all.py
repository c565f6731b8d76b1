"""You choose one τ for the whole batch. Choose it for each error by itself, for example with `np.where`."""

import numpy as np


def per_huber_equivalent_loss(td_errors: np.ndarray, alpha: float, beta: float) -> np.ndarray:
    N, size = len(td_errors), np.abs(td_errors)
    eta = np.min(size) ** (alpha * beta) / np.sum(size**alpha)
    tau = 2 if np.all(size <= 1) else 1
    e = tau + alpha - alpha * beta
    return eta * N * size**e / e
