"""Your cap works only when η rises. `eta_T` may be below `eta_0`, so cap the fraction t/T at 1 instead of
capping the result.
"""

import numpy as np


def anneal_eta(eta_0: float, eta_T: float, t: int, T: int) -> float:
    progress = t / T
    return min(eta_0 + (eta_T - eta_0) * progress, eta_T)


def ere_sample(size: int, cursor: int, window: int, batch_size: int, rng: np.random.Generator) -> np.ndarray:
    ages = rng.integers(window, size=batch_size)
    return (cursor - 1 - ages) % size
