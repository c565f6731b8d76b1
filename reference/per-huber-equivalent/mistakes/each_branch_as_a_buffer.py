"""You treat the small and the large errors as two batches, each with its own η and N. Both come from the
whole array: only τ differs.
"""

import numpy as np


def per_huber_equivalent_loss(td_errors: np.ndarray, alpha: float, beta: float) -> np.ndarray:
    loss = np.abs(td_errors)
    for branch, tau in [(loss <= 1, 2), (loss > 1, 1)]:
        size, e = loss[branch], tau + alpha - alpha * beta
        if len(size):
            eta = np.min(size) ** (alpha * beta) / np.sum(size**alpha)
            loss[branch] = eta * len(size) * size**e / e
    return loss
