"""You compute one η for the small errors and another for the large ones. Take the minimum and the sum over
all the errors together.
"""

import numpy as np


def per_huber_equivalent_loss(td_errors: np.ndarray, alpha: float, beta: float) -> np.ndarray:
    N, size = len(td_errors), np.abs(td_errors)
    eta = np.empty(N)
    for branch in (size <= 1, size > 1):
        if branch.any():
            eta[branch] = np.min(size[branch]) ** (alpha * beta) / np.sum(size[branch] ** alpha)
    tau = np.where(size <= 1, 2, 1)
    e = tau + alpha - alpha * beta
    return eta * N * size**e / e
