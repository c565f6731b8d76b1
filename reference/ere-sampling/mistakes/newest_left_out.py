"""You never draw the newest item, which is in slot `cursor - 1`. Its age is 0, so the ages run from 0 to
window − 1.
"""

import numpy as np


def anneal_eta(eta_0: float, eta_T: float, t: int, T: int) -> float:
    progress = min(t / T, 1)
    return eta_0 + (eta_T - eta_0) * progress


def ere_sample(size: int, cursor: int, window: int, batch_size: int, rng: np.random.Generator) -> np.ndarray:
    ages = rng.integers(window, size=batch_size)
    return (cursor - 2 - ages) % size
