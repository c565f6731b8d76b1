"""Your "future" draws from the whole episode, the past included. Draw from rows t + 1 to T."""

import numpy as np


def sample_goals(achieved: np.ndarray, t: int, k: int, strategy: str, rng: np.random.Generator) -> np.ndarray:
    T = len(achieved) - 1
    if strategy == "final":
        rows = np.full(k, T)
    elif strategy == "future":
        rows = rng.integers(1, T + 1, size=k)
    elif strategy == "episode":
        rows = rng.integers(1, T + 1, size=k)
    else:
        raise ValueError(f"unknown strategy {strategy!r}")
    return achieved[rows]
