"""Your schedule heads for 1, whatever `eta_T` is. The distance to cover is `eta_T - eta_0`."""

import numpy as np


def anneal_eta(eta_0: float, eta_T: float, t: int, T: int) -> float:
    progress = min(t / T, 1)
    return eta_0 + (1 - eta_0) * progress


def ere_sample(size: int, cursor: int, window: int, batch_size: int, rng: np.random.Generator) -> np.ndarray:
    ages = rng.integers(window, size=batch_size)
    return (cursor - 1 - ages) % size
