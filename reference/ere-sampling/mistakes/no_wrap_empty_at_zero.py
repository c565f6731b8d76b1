"""Your window stops at slot 0, so it is too short when the cursor is near the start, and empty when the
cursor is 0. Carry on from the last slot, with `% size`.
"""

import numpy as np


def anneal_eta(eta_0: float, eta_T: float, t: int, T: int) -> float:
    progress = min(t / T, 1)
    return eta_0 + (eta_T - eta_0) * progress


def ere_sample(size: int, cursor: int, window: int, batch_size: int, rng: np.random.Generator) -> np.ndarray:
    return rng.integers(max(cursor - window, 0), cursor, size=batch_size)
