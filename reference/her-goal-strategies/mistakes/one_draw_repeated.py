"""You draw one row and return it k times. Draw each of the k goals by itself, with `size=k`."""

import numpy as np


def sample_goals(achieved: np.ndarray, t: int, k: int, strategy: str, rng: np.random.Generator) -> np.ndarray:
    T = len(achieved) - 1
    if strategy == "final":
        rows = np.full(k, T)
    elif strategy == "future":
        rows = np.full(k, rng.integers(t + 1, T + 1))
    elif strategy == "episode":
        rows = np.full(k, rng.integers(1, T + 1))
    else:
        raise ValueError(f"unknown strategy {strategy!r}")
    return achieved[rows]
