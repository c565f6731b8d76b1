import numpy as np


def anneal_eta(eta_0: float, eta_T: float, t: int, T: int) -> float:
    """Return η at step t of a schedule that lasts T steps."""
    progress = min(t / T, 1)
    return eta_0 + (eta_T - eta_0) * progress


def ere_sample(size: int, cursor: int, window: int, batch_size: int, rng: np.random.Generator) -> np.ndarray:
    """Return `batch_size` slots, drawn from those of the `window` newest items."""
    ages = rng.integers(window, size=batch_size)  # The newest item has age 0.
    return (cursor - 1 - ages) % size
