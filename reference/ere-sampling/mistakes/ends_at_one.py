"""From step T on, your η is 1. It stays at `eta_T`, which need not be 1."""

import numpy as np


def anneal_eta(eta_0: float, eta_T: float, t: int, T: int) -> float:
    if t >= T:
        return 1.0
    progress = t / T
    return eta_0 + (eta_T - eta_0) * progress


def ere_sample(size: int, cursor: int, window: int, batch_size: int, rng: np.random.Generator) -> np.ndarray:
    ages = rng.integers(window, size=batch_size)
    return (cursor - 1 - ages) % size
