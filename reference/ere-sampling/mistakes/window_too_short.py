"""You never draw the oldest item of the window. `rng.integers` already leaves out its upper end, so do not
subtract 1 from it.
"""

import numpy as np


def anneal_eta(eta_0: float, eta_T: float, t: int, T: int) -> float:
    progress = min(t / T, 1)
    return eta_0 + (eta_T - eta_0) * progress


def ere_sample(size: int, cursor: int, window: int, batch_size: int, rng: np.random.Generator) -> np.ndarray:
    ages = rng.integers(max(window - 1, 1), size=batch_size)
    return (cursor - 1 - ages) % size
