"""You add a share of `eta_T` to the whole of `eta_0`. The distance to cover is `eta_T - eta_0`."""

import numpy as np


def anneal_eta(eta_0: float, eta_T: float, t: int, T: int) -> float:
    progress = min(t / T, 1)
    return eta_0 + eta_T * progress


def ere_sample(size: int, cursor: int, window: int, batch_size: int, rng: np.random.Generator) -> np.ndarray:
    ages = rng.integers(window, size=batch_size)
    return (cursor - 1 - ages) % size
