"""Your "final" goal is row T − 1. `achieved` has T + 1 rows, and the last one is row T."""

import numpy as np


def sample_goals(achieved: np.ndarray, t: int, k: int, strategy: str, rng: np.random.Generator) -> np.ndarray:
    T = len(achieved) - 1
    if strategy == "final":
        rows = np.full(k, T - 1)
    elif strategy == "future":
        rows = rng.integers(t + 1, T + 1, size=k)
    elif strategy == "episode":
        rows = rng.integers(1, T + 1, size=k)
    else:
        raise ValueError(f"unknown strategy {strategy!r}")
    return achieved[rows]
