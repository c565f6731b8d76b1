"""Your "future" draws from rows t to T − 1. Transition t leads to row t + 1, so shift the range on by one."""

import numpy as np


def sample_goals(achieved: np.ndarray, t: int, k: int, strategy: str, rng: np.random.Generator) -> np.ndarray:
    T = len(achieved) - 1
    if strategy == "final":
        rows = np.full(k, T)
    elif strategy == "future":
        rows = rng.integers(t, T, size=k)
    elif strategy == "episode":
        rows = rng.integers(1, T + 1, size=k)
    else:
        raise ValueError(f"unknown strategy {strategy!r}")
    return achieved[rows]
