"""Your "episode" draws from rows 0 to T − 1. The rows that actions achieved are 1 to T."""

import numpy as np


def sample_goals(achieved: np.ndarray, t: int, k: int, strategy: str, rng: np.random.Generator) -> np.ndarray:
    T = len(achieved) - 1
    if strategy == "final":
        rows = np.full(k, T)
    elif strategy == "future":
        rows = rng.integers(t + 1, T + 1, size=k)
    elif strategy == "episode":
        rows = rng.integers(0, T, size=k)
    else:
        raise ValueError(f"unknown strategy {strategy!r}")
    return achieved[rows]
