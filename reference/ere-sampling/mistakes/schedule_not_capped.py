"""Your η keeps moving after step T. Cap the fraction t/T at 1."""

import numpy as np


def anneal_eta(eta_0: float, eta_T: float, t: int, T: int) -> float:
    progress = t / T
    return eta_0 + (eta_T - eta_0) * progress


def ere_sample(size: int, cursor: int, window: int, batch_size: int, rng: np.random.Generator) -> np.ndarray:
    ages = rng.integers(window, size=batch_size)
    return (cursor - 1 - ages) % size
