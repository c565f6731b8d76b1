"""Every draw that should wrap round lands on slot 0. Do not clip a negative slot: apply `% size`, so that
it counts back from the far end.
"""

import numpy as np


def anneal_eta(eta_0: float, eta_T: float, t: int, T: int) -> float:
    progress = min(t / T, 1)
    return eta_0 + (eta_T - eta_0) * progress


def ere_sample(size: int, cursor: int, window: int, batch_size: int, rng: np.random.Generator) -> np.ndarray:
    ages = rng.integers(window, size=batch_size)
    return np.maximum(cursor - 1 - ages, 0)
