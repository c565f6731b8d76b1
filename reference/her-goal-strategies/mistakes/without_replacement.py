"""Your goals never repeat while there are enough rows. Independent draws are made with replacement."""

import numpy as np


def sample_goals(achieved: np.ndarray, t: int, k: int, strategy: str, rng: np.random.Generator) -> np.ndarray:
    T = len(achieved) - 1
    if strategy == "final":
        rows = np.full(k, T)
    elif strategy == "future":
        rows = t + 1 + rng.choice(T - t, size=k, replace=k > T - t)
    elif strategy == "episode":
        rows = 1 + rng.choice(T, size=k, replace=k > T)
    else:
        raise ValueError(f"unknown strategy {strategy!r}")
    return achieved[rows]
