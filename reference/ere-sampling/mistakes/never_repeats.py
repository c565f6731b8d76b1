"""You draw without replacement, which cannot fill a batch that is larger than the window. Independent draws
may repeat a slot.
"""

import numpy as np


def anneal_eta(eta_0: float, eta_T: float, t: int, T: int) -> float:
    progress = min(t / T, 1)
    return eta_0 + (eta_T - eta_0) * progress


def ere_sample(size: int, cursor: int, window: int, batch_size: int, rng: np.random.Generator) -> np.ndarray:
    ages = rng.choice(window, size=batch_size, replace=False)
    return (cursor - 1 - ages) % size
