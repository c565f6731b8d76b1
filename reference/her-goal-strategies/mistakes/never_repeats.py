"""You draw without replacement, which fails when k exceeds the number of rows. Independent draws may repeat
a row.
"""

import numpy as np


def sample_goals(achieved: np.ndarray, t: int, k: int, strategy: str, rng: np.random.Generator) -> np.ndarray:
    T = len(achieved) - 1
    if strategy == "final":
        rows = np.full(k, T)
    elif strategy == "future":
        rows = rng.choice(np.arange(t + 1, T + 1), size=k, replace=False)
    elif strategy == "episode":
        rows = rng.choice(np.arange(1, T + 1), size=k, replace=False)
    else:
        raise ValueError(f"unknown strategy {strategy!r}")
    return achieved[rows]
