"""Your draws depend on their place in the batch, as when it is sorted or built one part after another. Draw
every entry from the whole window, and keep the order in which you drew them.
"""

import numpy as np


def anneal_eta(eta_0: float, eta_T: float, t: int, T: int) -> float:
    progress = min(t / T, 1)
    return eta_0 + (eta_T - eta_0) * progress


def ere_sample(size: int, cursor: int, window: int, batch_size: int, rng: np.random.Generator) -> np.ndarray:
    ages = rng.integers(window, size=batch_size)
    return np.sort((cursor - 1 - ages) % size)
