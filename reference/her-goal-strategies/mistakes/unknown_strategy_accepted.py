"""You treat an unknown strategy as one of the three, so a typo would go unnoticed. Check all three names,
and raise ValueError for anything else.
"""

import numpy as np


def sample_goals(achieved: np.ndarray, t: int, k: int, strategy: str, rng: np.random.Generator) -> np.ndarray:
    T = len(achieved) - 1
    if strategy == "final":
        rows = np.full(k, T)
    elif strategy == "future":
        rows = rng.integers(t + 1, T + 1, size=k)
    else:
        rows = rng.integers(1, T + 1, size=k)
    return achieved[rows]
