"""Your "future" leaves out row t + 1, the one that the transition itself achieved. Include it."""

import numpy as np


def sample_goals(achieved: np.ndarray, t: int, k: int, strategy: str, rng: np.random.Generator) -> np.ndarray:
    T = len(achieved) - 1
    if strategy == "final":
        rows = np.full(k, T)
    elif strategy == "future":
        rows = rng.integers(min(t + 2, T), T + 1, size=k)
    elif strategy == "episode":
        rows = rng.integers(1, T + 1, size=k)
    else:
        raise ValueError(f"unknown strategy {strategy!r}")
    return achieved[rows]
