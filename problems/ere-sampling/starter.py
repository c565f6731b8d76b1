import numpy as np


def anneal_eta(eta_0: float, eta_T: float, t: int, T: int) -> float:
    """Return η at step t of a schedule that lasts T steps."""
    raise NotImplementedError


def ere_sample(size: int, cursor: int, window: int, batch_size: int, rng: np.random.Generator) -> np.ndarray:
    """Return `batch_size` slots, drawn from those of the `window` newest items."""
    raise NotImplementedError
